"""GitHub Actions workflow commands, which become annotations on a pull request."""

from memlint.model.finding import Finding, Result, worst_first
from memlint.output.ci import described

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def render(result: Result) -> str:
    return "".join(_annotation(finding) for finding in worst_first(result.findings))


def _annotation(finding: Finding) -> str:
    properties = {"file": finding.root_path, "line": finding.line, "endLine": finding.end_line}
    # GitHub takes columns only within one line.
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = f"memlint ({finding.rule})"
    listed = ",".join(f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items())
    # The job's log shows the message alone, so it says where.
    message = f"{finding.root_path}:{finding.line}:{finding.column}: {finding.rule}: {described(finding)}"
    return f"::{_COMMANDS[finding.severity]} {listed}::{message.translate(_MESSAGE_ESCAPES)}\n"
