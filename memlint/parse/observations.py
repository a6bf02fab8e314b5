"""Observations: `- [category] content #tag (context)`."""

import re

from memlint.model.document import Observation
from memlint.parse.grammar import terminal
from memlint.parse.units import Unit

UNCATEGORISED = "note"


def read_observations(text: str, units: list[Unit]) -> list[Observation]:
    found = []
    for unit in units:
        if unit.quoted:
            continue
        one_line = text.find("\n", unit.start, unit.end) < 0
        for start, end in [(unit.start, unit.end)] if one_line else _statements(text, unit):
            written = text[start:end] if one_line else " ".join(text[start:end].split())
            if text[start - 1 : start] != "\\" and (observation := _observation(written, start, end)):
                found.append(observation)
    return found


def tags_in(content: str) -> list[str]:
    if "#" not in content:
        return []
    prose = re.sub(r"`[^`]*`", "`", content)
    return [tag for run in terminal("observation", "TAGS").findall(prose) for tag in run.split("#")[1:]]


def _statements(text: str, unit: Unit) -> list[tuple[int, int]]:
    """A wrapped line continues the statement before it, unless it opens with a category of its own."""
    spans: list[tuple[int, int]] = []
    for line in re.compile(r"\S(?:.*\S)?").finditer(text, unit.start, unit.end):
        if spans and not terminal("observation", "CATEGORY").match(line[0]):
            spans[-1] = spans[-1][0], line.end()
        else:
            spans.append(line.span())
    return spans


def _observation(written: str, start: int, end: int) -> Observation | None:
    category = None
    if written.startswith("["):
        if terminal("observation", "TASK").match(written):
            return None
        label = terminal("observation", "CATEGORY").match(written)
        if label and not terminal("observation", "TIMESTAMP").match(written):
            category, written = label[0].strip()[1:-1].strip(), written[label.end() :]
    if category is None and not tags_in(written):
        return None
    content, context = _split_context(written) if written.endswith(")") else (written, None)
    return Observation(category or UNCATEGORISED, content, start, end, context)


def _split_context(written: str) -> tuple[str, str | None]:
    at = len(written)
    while (at := written.rfind(" (", 0, at)) > 0:
        if terminal("observation", "CONTEXT").fullmatch(written, at + 1):
            return written[:at].rstrip(), written[at + 2 : -1].strip()
    return written, None
