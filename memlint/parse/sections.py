"""The statement, Why and How to apply of a feedback or project memory."""

from memlint.parse.grammar import terminal
from memlint.parse.source import line_at

STATEMENT = "statement"
LABELS = {"WHY": "Why", "HOW": "How to apply"}


def missing_sections(prose: str) -> list[str]:
    """`prose` is a body without its code blocks and comments."""
    prose = prose.lower()
    found = {label: _find(prose, name, label.lower()) for name, label in LABELS.items()}
    missing = [label for label, at in found.items() if at is None]
    first = min([at for at in found.values() if at is not None], default=len(prose))
    return missing if any(map(str.isalnum, prose[:first])) else [STATEMENT, *missing]


def _find(prose: str, name: str, words: str) -> int | None:
    end = 0
    while (at := prose.find(words, end)) >= 0:
        start, end = line_at(prose, at)
        if terminal("sections", name).match(prose, start, end):
            return at
    return None
