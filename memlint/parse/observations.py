"""Observations: `- [category] content #tag (context)`."""

import re

from memlint.model.document import Observation
from memlint.parse.grammar import terminal
from memlint.parse.units import Unit

UNCATEGORISED = "note"
_LINE = re.compile(r"\S(?:.*\S)?")


def read_observations(text: str, units: list[Unit]) -> list[Observation]:
    found = []
    for unit in units:
        if unit.quoted:
            continue
        # The Markdown parser leaves out the backslash of an opening escape.
        opening = unit.start - (text[unit.start - 1 : unit.start] == "\\")
        one_line = text.find("\n", opening, unit.end) < 0
        for start, end in [(opening, unit.end)] if one_line else _statements(text, opening, unit.end):
            written = text[start:end] if one_line else " ".join(text[start:end].split())
            if observation := _observation(written, start, end):
                found.append(observation)
    return found


def tags_in(content: str) -> list[str]:
    if "#" not in content:
        return []
    if "`" in content or "[[" in content:
        content = terminal("observation", "LITERAL").sub("`", content)
    return [tag for run in terminal("observation", "TAGS").findall(content) for tag in run.split("#")[1:]]


def _statements(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """A wrapped line continues the statement before it, unless it opens with a category of its own."""
    spans: list[tuple[int, int]] = []
    for line in _LINE.finditer(text, start, end):
        if spans and not terminal("observation", "CATEGORY").match(line[0]):
            spans[-1] = spans[-1][0], line.end()
        else:
            spans.append(line.span())
    return spans


def _observation(written: str, start: int, end: int) -> Observation | None:
    category = None
    if "#bm:" in written:
        written = terminal("observation", "DIRECTIVE").sub("", written).rstrip()
    if written.startswith("["):
        if terminal("observation", "TASK").match(written):
            return None
        label = terminal("observation", "CATEGORY").match(written)
        if label and not terminal("observation", "TIMESTAMP").match(written):
            category, written = label[0].strip()[1:-1].strip(), written[label.end() :]
    if category is None and not tags_in(written):
        return None
    if written.startswith("@") and (qualifier := terminal("observation", "TIME_QUALIFIER").match(written)):
        written = written[qualifier.end() :]
    content, context = _split_context(written) if written.endswith(")") else (written, None)
    return Observation(category or UNCATEGORISED, content, start, end, context)


def _split_context(written: str) -> tuple[str, str | None]:
    """A context follows a space, so `call f(x)` has none."""
    at = len(written)
    while (at := written.rfind("(", 0, at)) > 0:
        if written[at - 1].isspace() and terminal("observation", "CONTEXT").fullmatch(written, at):
            return written[:at].rstrip(), written[at + 1 : -1].strip() or None
    return written, None
