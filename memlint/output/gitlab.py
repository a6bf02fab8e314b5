"""GitLab's Code Quality report."""

import json

from memlint.model.finding import Result

_SEVERITIES = {"error": "major", "warning": "minor", "info": "info"}


def render(result: Result) -> str:
    issues = [
        {
            "description": f"{finding.message} ({finding.help})" if finding.help else finding.message,
            "check_name": finding.rule,
            "fingerprint": finding.fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {
                "path": finding.root_path,
                "lines": {"begin": finding.line, "end": finding.end_line},
            },
        }
        for finding in result.findings
    ]
    return json.dumps(issues, indent=2) + "\n"
