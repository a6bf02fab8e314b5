"""`MEMORY.md` as an agent loads it: without frontmatter and block comments, and only up to a limit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from memlint.model.document import Index
from memlint.model.settings import IndexLimits
from memlint.model.syntax import Span
from memlint.parse.source import line_at, rest_of_line

if TYPE_CHECKING:
    from memlint.parse.markdown import Markdown

_ITEM_OPENING = re.compile(r"^([ \t]*+)(?:[-*+]|[0-9]+[.)])[ \t]++[*_]*+(?=\[)", re.MULTILINE)

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_NOT_A_LINE_END = re.compile(r"[^\r\n]")


def utf16_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def read_index(text: str, start: int, markdown: Markdown, limits: IndexLimits) -> Index:
    """Measure what loads of `text`, whose body begins at `start`, and find where it is cut."""
    edges = [start, *chain.from_iterable(_dropped(text, markdown)), len(text)]
    parts = list(zip(edges[::2], edges[1::2], strict=True))
    # Claude Code rebuilds a text that it takes a comment out of, and ends its lines in LF alone.
    line_end = "\n" if len(parts) > 1 else "\r\n"
    loaded = "".join(text[begin:end] for begin, end in parts).replace("\r\n", line_end).strip()
    lines, size = loaded.count("\n") + 1 if loaded else 0, utf16_length(loaded)
    over = lines > limits.max_lines or size > limits.max_size
    cut = _cut(text, parts, limits, line_end) if over else None
    code_spans = [text[begin:end].strip("` ") for begin, end in markdown.code_spans]
    stop = cut[0] if cut else len(text)
    before_cut = "".join(text[begin : min(end, stop)] for begin, end in parts).replace("\r\n", line_end)
    return Index(loaded, lines, size, cut, len(before_cut.strip()), _entries(text, start), code_spans)


def share_used(index: Index, limits: IndexLimits) -> float:
    """Give the share that the index takes of the limit that it is nearest to."""
    return max(index.lines / limits.max_lines, index.size / limits.max_size)


def _dropped(text: str, markdown: Markdown) -> Iterator[Span]:
    """The comments that open a top-level block. One that fills its block takes the empty lines after it."""
    for begin, end in markdown.html_blocks:
        if begin in markdown.nested_html or not text[begin:end].lstrip().startswith("<!--"):
            continue
        closed = max(text.rfind("-->", begin, end) + 3, begin)
        comments = [comment.span() for comment in _COMMENT.finditer(text, begin, closed)]
        if (_COMMENT.sub("", text[begin:closed]) + text[closed:end]).strip():
            yield from comments
        else:
            following = _NOT_A_LINE_END.search(text, end)
            yield line_at(text, begin)[0], following.start() if following else len(text)


def _cut(text: str, parts: list[Span], limits: IndexLimits, line_end: str) -> Span | None:
    """The first line that does not load whole. `line_end` is what a CRLF loads as."""
    lines, size = 1, 0
    for begin, end in parts:
        for line in re.compile(r"([^\n]*)(\n?)").finditer(text, begin, end):
            content = line[1].replace("\r", line_end[:-1])
            size += utf16_length(content if size else content.lstrip())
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
