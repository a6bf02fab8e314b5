"""Findings as an answer to a Claude Code hook."""

from collections.abc import Sequence
from typing import Any

from memlint.model.finding import Finding
from memlint.output.ci import worst_first
from memlint.output.terminal import Painter, visible
from memlint.output.text import headline

# Claude Code cuts a longer string.
_MAX_LENGTH = 10_000


def after_write(findings: Sequence[Finding]) -> dict[str, Any]:
    if any(finding.severity == "error" for finding in findings):
        return {
            "decision": "block",
            "reason": _listed("The file is saved, and memlint found faults. Mend them:", findings),
        }
    return context(_listed("The file is saved. memlint has warnings about it:", findings))


def before_stop(findings: Sequence[Finding]) -> dict[str, Any]:
    opening = (
        "memlint found faults in the memory that the last commit did not have. Mend them before you stop:"
    )
    return {"decision": "block", "reason": _listed(opening, findings)}


def context(text: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}


def _listed(opening: str, findings: Sequence[Finding]) -> str:
    text = opening
    for done, finding in enumerate(worst_first(findings)):
        line = f"\n{headline(finding, Painter(False))}" + (
            f" ({visible(finding.help)})" if finding.help else ""
        )
        rest = f"\n… and {len(findings) - done:,} more: run `memlint check` to see them."
        if len(text) + len(line) + len(rest) > _MAX_LENGTH:
            return text + rest
        text += line
    return text
