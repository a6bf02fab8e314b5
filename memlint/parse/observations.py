"""Observations: `- [category] content #tag (context)`. The syntax is in `grammar/observation.lark`."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from memlint.model.document import Observation
from memlint.model.syntax import Span
from memlint.parse.grammar import Parse, parser_of, span_of
from memlint.parse.units import Unit

if TYPE_CHECKING:
    from lark import Token

UNCATEGORISED = "note"
_BLANK = "\0\0"
# Text from the start of a word to the next bracket or `#`: the grammar makes nothing of it.
_PHRASE = re.compile(r"((?<![^\s\[(])[^\W\d]{2}[^\[\]()#]*(?<!\s)|\0)")


def read_observations(text: str, units: list[Unit]) -> list[Observation]:
    found = []
    for unit in units:
        if unit.quoted:
            continue
        # The Markdown parser leaves out the backslash of an opening escape.
        opening = unit.start - (text[unit.start - 1 : unit.start] == "\\")
        written = text[opening : unit.end]
        if "\n" not in written:
            if parts := _statement(written):
                found.append(Observation(parts[0], parts[1], opening, unit.end, parts[2]))
        elif "[" in written or "#" in written:
            for start, end in _parser()(written.rstrip(), "paragraph"):
                if parts := _statement(" ".join(written[start:end].split())):
                    found.append(Observation(parts[0], parts[1], opening + start, opening + end, parts[2]))
    return found


def tags_in(content: str) -> list[str]:
    """The names of the `#tags` in an observation's content."""
    return _parser()(content, "tags") if "#" in content else []


def _statement(written: str) -> tuple[str, str, str | None] | None:
    """The category, content and context, if the statement is an observation."""
    if not written.startswith("[") and "#" not in written:
        return None
    pieces = _PHRASE.split(written)
    template = _template(_BLANK.join(pieces[::2]))
    if template is None:
        return None
    category, content, context = (template % tuple(pieces[1::2])).split("\n")
    if not category and not tags_in(f"{content} ({context})"):
        return None
    return category or UNCATEGORISED, content, context or None


@lru_cache(maxsize=4096)
def _template(shape: str) -> str | None:
    """Parse a statement whose phrases are blanked, into its three parts, a line each, with `%s` for a phrase.

    A vault has few shapes, and parsing each once makes checking it twice as fast.
    """
    parts: list[str] | None = _parser()(shape, "statement")
    return "\n".join(parts).replace("%", "%%").replace(_BLANK, "%s") if parts else None


@cache
def _parser() -> Parse:
    return parser_of("observation", _Values(), "paragraph", "statement", "tags")


class _Values:
    """What each production is read as."""

    def paragraph(self, statements: list[Span]) -> list[Span]:
        return statements

    def lines(self, lines: list[Token]) -> Span:
        first, last = lines[0], lines[-1]
        return span_of(first)[1] - len(first.lstrip()), span_of(last)[0] + len(last.rstrip())

    labelled_lines = lines

    def observation(self, tokens: list[Token]) -> list[str]:
        category = tokens.pop(0).rstrip()[1:-1].strip() if tokens[0].type == "CATEGORY" else ""
        if tokens[0].type == "TIME_QUALIFIER":
            del tokens[0]
        context = tokens.pop().rstrip()[1:-1].strip() if tokens[-1].type == "CONTEXT" else ""
        return [category, "".join(tokens).rstrip(), context]

    def task(self, _: list[Token]) -> None:
        return None

    def tags(self, runs: list[Token]) -> list[str]:
        return [tag for run in runs for tag in run.split("#")[1:]]
