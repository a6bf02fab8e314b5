"""The statement, Why and How to apply of a feedback or project memory."""

import re

from memlint.parse.grammar import terminal
from memlint.parse.source import line_at

STATEMENT = "statement"
LABELS = {"WHY": "Why", "HOW": "How to apply"}
_A_WORD = re.compile(r"[^\W\d_]").search


def missing_sections(prose: str) -> list[str]:
    """List the sections that a memory lacks. `prose` is a body without its code blocks and comments."""
    prose = prose.lower()
    missing = []
    first = len(prose)
    for name, label in LABELS.items():
        at = _find(prose, name, label.lower())
        if at is None:
            missing.append(label)
        elif at < first:
            first = at
    return missing if _A_WORD(prose, 0, first) else [STATEMENT, *missing]


def _find(prose: str, name: str, words: str) -> int | None:
    end = 0
    while (at := prose.find(words, end)) >= 0:
        start, end = line_at(prose, at)
        if terminal("sections", name).match(prose, start, end):
            return at
    return None
