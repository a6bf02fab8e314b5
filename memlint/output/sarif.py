"""SARIF 2.1.0, as GitHub code scanning takes it."""

import json
import posixpath
import re
from typing import Any
from urllib.parse import quote

from memlint.model.finding import Finding, Related, Result, RuleText, worst_first
from memlint.model.version import VERSION
from memlint.output.ci import described

# GitHub refuses a file that is past either.
MAX_RESULTS = 25_000
MAX_DESCRIPTION = 1024

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}

Json = dict[str, Any]


def render(result: Result) -> str:
    findings = result.findings
    invocation: Json = {"executionSuccessful": True}
    if len(findings) > MAX_RESULTS:
        notice = f"Only the worst {MAX_RESULTS:,} of {len(findings):,} findings are listed."
        invocation["toolExecutionNotifications"] = [{"level": "warning", "message": {"text": notice}}]
        findings = worst_first(findings)[:MAX_RESULTS]
    rule_ids = sorted({finding.rule for finding in findings})
    driver = {
        "name": "memlint",
        "version": VERSION,
        "rules": [_rule(result.rules[name]) for name in rule_ids],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, rule_ids.index(finding.rule)) for finding in findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2) + "\n"


def _rule(rule: RuleText) -> Json:
    manual = "\n\n".join([rule.summary, *rule.explanation])
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join([rule.summary, *rule.explanation[:1]])[:MAX_DESCRIPTION]},
        "help": {"text": manual, "markdown": manual},
    }


def _result(finding: Finding, rule_index: int) -> Json:
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
    }
    entry = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(described(finding)),
        "locations": [_location(finding.root_path, region)],
        "partialFingerprints": {"memlint/v1": finding.fingerprint},
    }
    if finding.related:
        entry["relatedLocations"] = [
            {"id": number, **_related(finding, related)} for number, related in enumerate(finding.related, 1)
        ]
    return entry


def _related(finding: Finding, related: Related) -> Json:
    # Its path starts at the working folder, so it gets to the root by way of the finding's file.
    route = posixpath.relpath(related.path, finding.path)
    path = posixpath.normpath(posixpath.join(finding.root_path, route))
    region = {"startLine": related.line, "startColumn": related.column}
    return {**_location(path, region), "message": _message(related.message)}


def _location(path: str, region: dict[str, int]) -> Json:
    uri = quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(text: str) -> Json:
    """Even in plain text, SARIF reads `[a](b)` as a link and a single brace as part of a placeholder."""
    if "](" in text:
        text = re.sub(r"[\[\]\\]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
