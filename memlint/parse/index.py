"""`MEMORY.md` as an agent loads it: without frontmatter and block comments, and only up to a limit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint.model.document import Index
from memlint.model.settings import IndexLimits
from memlint.model.syntax import Span
from memlint.parse.source import line_at, rest_of_line

if TYPE_CHECKING:
    from memlint.parse.markdown import Markdown

_ITEM_OPENING = re.compile(r"^([ \t]*+)(?:[-*+]|[0-9]+[.)])[ \t]++[*_]*+(?=\[)", re.MULTILINE)


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def read_index(text: str, start: int, markdown: Markdown, limits: IndexLimits) -> Index:
    """`start` is where the body starts."""
    parts = list(_outside_comments(text, start, markdown))
    loaded = "".join(text[begin:end] for begin, end in parts).replace("\r\n", "\n").strip()
    lines, size = loaded.count("\n") + 1 if loaded else 0, utf16_length(loaded)
    over = lines > limits.max_lines or size > limits.max_size
    code_spans = [text[begin:end].strip("` ") for begin, end in markdown.code_spans]
    return Index(
        loaded, lines, size, _cut(text, parts, limits) if over else None, _entries(text, start), code_spans
    )


def _outside_comments(text: str, start: int, markdown: Markdown) -> Iterator[Span]:
    for begin, end in markdown.html_blocks:
        closing = text.find("-->", begin, end) + 3
        if closing > begin and text[begin:closing].lstrip().startswith("<!--"):
            line_start = line_at(text, begin)[0]
            alone = not text[closing:end].strip() and not text[line_start:begin].strip()
            yield start, line_start if alone else begin
            start = end if alone else closing
    yield start, len(text)


def _cut(text: str, parts: list[Span], limits: IndexLimits) -> Span | None:
    """The first line that does not load whole."""
    lines, size = 1, 0
    for begin, end in parts:
        for line in re.compile(r"([^\n]*)(\n?)").finditer(text, begin, end):
            content = line[1].removesuffix("\r") if size else line[1].strip()
            size += utf16_length(content)
            if line[0] and (lines > limits.max_lines or size > limits.max_size):
                return rest_of_line(text, line.start())
            if size and line[2]:
                lines, size = lines + 1, size + 1
    return None


def _entries(text: str, start: int) -> dict[int, Span | None]:
    entries: dict[int, Span | None] = {}
    for item in _ITEM_OPENING.finditer(text, start):
        end = text.find("\n", item.end()) + 1 or len(text)
        continued = text.startswith((item[1] + " ", item[1] + "\t"), end)
        entries[item.end()] = None if continued else (item.start(), end)
    return entries
