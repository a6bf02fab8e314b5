"""Answers to Claude Code's hook events. None is silence."""

import os
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from memlint.model.finding import Finding, worst_first
from memlint.output.terminal import Painter, visible
from memlint.output.text import headline
from memlint.parse.quoting import counted, listing
from memlint.queries.agent import Briefing
from memlint.system.paths import printable, shown

Answer = dict[str, Any] | None

# Claude Code cuts a longer string.
_MAX_LENGTH = 10_000
# At the start: the lines about single memories, and the characters of a list of names and of a line.
_MOST_DETAILS = 3
_NAMES_LENGTH = 400
_LONGEST_LINE = _MAX_LENGTH // 6


def at_start(briefing: Briefing) -> Answer:
    """Say in five lines at most what is out of date, and what the index loses."""
    lines = [*_outdated(briefing.outdated), *_unreachable(briefing)]
    text = "\n".join(visible(line)[:_LONGEST_LINE] for line in lines)
    return _context("SessionStart", text) if text else None


def after_write(findings: Sequence[Finding]) -> Answer:
    if not findings:
        return None
    if any(finding.severity == "error" for finding in findings):
        return _block(_listed("The file is saved, and memlint found errors in it. Fix them:", findings))
    return _context("PostToolUse", _listed("The file is saved. memlint has warnings about it:", findings))


def before_stop(findings: Sequence[Finding]) -> Answer:
    opening = "memlint found new problems in the memory. Fix them before you stop:"
    return _block(_listed(opening, findings)) if findings else None


def failure(event: str, error: Exception) -> Answer:
    """Tell the agent after its write, and the user otherwise."""
    message = printable(f"memlint could not check the memory: {error}")
    return _context(event, message) if event == "PostToolUse" else {"systemMessage": message}


def _outdated(findings: list[Finding]) -> list[str]:
    by_file: dict[str, list[Finding]] = {}
    for finding in findings:
        by_file.setdefault(finding.file, []).append(finding)
    if not by_file:
        return []
    worst = sorted(by_file.values(), key=len, reverse=True)
    detailed = len(worst) if len(worst) <= _MOST_DETAILS else _MOST_DETAILS - 1
    citing = counted(len(worst), "memory cites", "memories cite")
    lines = [
        f"memlint: git shows that {citing} code that has moved or gone."
        f" Trust the code over the memory ({_check_command(findings)} has the details):"
    ]
    for first, *others in worst[:detailed]:
        more = f"; {counted(len(others), 'more citation')} out of date" if others else ""
        lines.append(f"- {_place(first.file)}:{first.line}: {first.message}{more}")
    if rest := [found[0].file for found in worst[detailed:]]:
        lines.append(f"- Also {_names(rest)}")
    return lines


def _unreachable(briefing: Briefing) -> list[str]:
    parts = []
    if cut := list(map(_place, briefing.cut_indexes)):
        parts.append(f"{listing(cut, most=2)} {'is' if len(cut) == 1 else 'are'} too long to load whole")
    if lost := briefing.lost:
        parts.append(
            f"the index does not lead you to {counted(len(lost), 'memory', 'memories')}: {_names(lost)}"
        )
    return [f"memlint: {', and '.join(parts)}."] if parts else []


def _names(paths: list[str]) -> str:
    """List as many files as fit in a line. One outside the working folder goes by its name."""
    names = [os.path.basename(place) if os.path.isabs(place) else place for place in map(_place, paths)]
    fitting = sum(length <= _NAMES_LENGTH for length in accumulate(map(len, names)))
    return listing(names, most=max(fitting, 1))


def _listed(opening: str, findings: Sequence[Finding]) -> str:
    text, command = opening, _check_command(findings)
    for done, finding in enumerate(worst_first(findings)):
        help = f" ({visible(finding.help)})" if finding.help else ""
        line = f"\n{headline(replace(finding, path=_place(finding.file)), Painter(False))}{help}"
        rest = f"\n… and {len(findings) - done:,} more: run {command} to see them."
        if len(text) + len(line) + len(rest) > _MAX_LENGTH:
            return text + rest
        text += line
    return text


def _check_command(findings: Sequence[Finding]) -> str:
    is_at_home = any(finding.root_path.startswith("../") for finding in findings)
    has_infos = any(finding.severity == "info" for finding in findings)
    return f"`memlint check{' --home' * is_at_home}{' -v' * has_infos}`"


def _place(path: str) -> str:
    """Give a file's path from the working folder, or whole if it lies outside."""
    return printable(path) if shown(path).startswith("../") else shown(path)


def _block(reason: str) -> Answer:
    return {"decision": "block", "reason": reason}


def _context(event: str, text: str) -> Answer:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
