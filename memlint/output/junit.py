"""JUnit XML: a suite for each file with findings, and a failed case for each finding."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from memlint.model.finding import Finding, Result
from memlint.output.ci import described

# XML cannot hold most of these at all, even as references.
_NOT_XML = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"


def render(result: Result) -> str:
    by_file: dict[str, list[Finding]] = {}
    for finding in result.findings:
        by_file.setdefault(finding.root_path, []).append(finding)
    failures = len(result.findings)
    root = Element("testsuites", _totals("memlint", failures))
    for path, findings in by_file.items():
        suite = SubElement(root, "testsuite", _totals(path, len(findings)))
        suite.extend(map(_failed_case, findings))
    if not failures:
        # Jenkins fails a build whose report has no test in it.
        suite = SubElement(root, "testsuite", _totals("memlint", 0))
        SubElement(suite, "testcase", classname="memlint", name="no findings")
    indent(root)
    xml = re.sub(_NOT_XML, "\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'


def _totals(name: str, failures: int) -> dict[str, str]:
    return {"name": name, "tests": str(failures or 1), "failures": str(failures), "errors": "0"}


def _failed_case(finding: Finding) -> Element:
    path = finding.root_path
    # CI systems follow a test by its name, and merge tests that share one.
    name = f"{finding.rule} {finding.fingerprint[:8]}"
    case = Element("testcase", classname=path, name=name, file=path, line=str(finding.line))
    failure = SubElement(case, "failure", type=finding.severity, message=finding.message)
    failure.text = f"{path}:{finding.line}:{finding.column}: {finding.severity}: {described(finding)}"
    return case
