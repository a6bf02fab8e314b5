"""Findings as JSON, and the one way in which memlint writes JSON."""

import re
from json import dumps
from typing import Any

import msgspec

from memlint.model.finding import SEVERITIES, Result
from memlint.output.terminal import UNSAFE

_FINDING_KEYS = (
    *("rule", "severity", "path", "line", "column", "end_line", "end_column"),
    *("message", "help", "related", "fix", "fingerprint"),
)


def render(result: Result) -> str:
    summary = {f"{severity}s": result.count(severity) for severity in SEVERITIES}
    stores = [
        {key: value for key, value in msgspec.structs.asdict(store).items() if value is not None}
        for store in result.stores
    ]
    findings = [{key: getattr(finding, key) for key in _FINDING_KEYS} for finding in result.findings]
    return to_json({"stores": stores, "findings": findings, "summary": summary | {"known": result.known}})


def to_json(value: Any) -> str:
    """Indented UTF-8, with whatever is unsafe on a terminal escaped."""
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n"
    if text.isascii():
        return text.replace("\x7f", "\\u007f")
    return re.sub(f"[{UNSAFE}]", lambda unsafe: dumps(unsafe[0])[1:-1].replace("\x7f", "\\u007f"), text)
