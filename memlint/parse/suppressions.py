"""Comments that silence rules. The syntax is in `grammar/suppression.lark`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from memlint.model.document import Suppression
from memlint.model.syntax import Node, Span, Text
from memlint.parse.grammar import Parse, parser_of, span_of
from memlint.parse.source import holds, line_at

if TYPE_CHECKING:
    from lark import Token

    from memlint.parse.frontmatter import Frontmatter
    from memlint.parse.markdown import Markdown

    # Whether it covers the whole file, the rules, and the reason.
    _Parts = tuple[bool, list[Token], Token | None]


def read_suppressions(text: str, frontmatter: Frontmatter | None, markdown: Markdown) -> list[Suppression]:
    comments: list[re.Match[str]] = []
    if frontmatter:
        values = sorted(_literal_values(text, frontmatter.root)) if frontmatter.root else []
        hashes = re.compile(r"(?<!\S)#[ \t]*(?=(memlint:[^\r\n]{0,1000}))").finditer(
            text, frontmatter.start, frontmatter.end
        )
        comments += [found for found in hashes if not holds(values, found.start())]
    tags = re.compile(r"<!--\s*+(memlint:(?:(?!<!--).){0,1000}?)-->", re.DOTALL)
    body = tags.finditer(text, frontmatter.body_start if frontmatter else 0)
    comments += [found for found in body if not markdown.in_code(found.start())]

    # A key's line stands for its whole value, and a fence for its whole block.
    blocks = markdown.code_blocks + (
        list(_entries(frontmatter.root)) if frontmatter and frontmatter.root else []
    )
    ends = {line_at(text, start)[1]: end for start, end in blocks} if comments else {}

    suppressions = []
    lines = (0, 0)
    for comment in comments:
        start, end = comment.start(), max(comment.end(), comment.end(1))
        # Looking for the ends of one long line again for each comment on it would take quadratic time.
        if end >= lines[1]:
            lines = line_at(text, start)[0], line_at(text, end)[1]
        if suppression := _suppression(text, comment, (start, end), lines):
            if covers := suppression.covers:
                suppression.covers = covers[0], max(covers[1], ends.get(covers[1], 0))
            suppressions.append(suppression)
    return suppressions


def _entries(mapping: Node) -> Iterator[Span]:
    for node in mapping.value.values() if isinstance(mapping.value, dict) and not mapping.style else ():
        yield node.key_start, node.end
        yield from _entries(node)


def _literal_values(text: str, node: Node) -> list[Span]:
    """Where a `#` is text: in quotes, and below the first line of a block scalar."""
    if isinstance(node.value, dict | list):
        items = node.value.values() if isinstance(node.value, dict) else node.value
        return [span for item in items for span in _literal_values(text, item)]
    if node.style in ("|", ">"):
        return [(min(line_at(text, node.start)[1], node.end), node.end)]
    return [node.span] if node.style else []


def _suppression(text: str, comment: re.Match[str], span: Span, lines: Span) -> Suppression | None:
    """Read one suppression comment. `lines` are those that the comment stands on."""
    parts: _Parts | None = _parser()(comment[1].rstrip(), "suppression")
    if parts is None:
        return None
    whole_file, names, words = parts
    rules = [Text(name.lower(), *span_of(name, comment.start(1))) for name in names]

    start, end = span
    while start > lines[0] and text[start - 1].isspace():
        start -= 1
    if start > lines[0]:
        covers, extent = lines, (start, end)
    elif re.compile(r"\S").search(text, end, lines[1]):
        covers, extent = lines, span
    else:
        covers, extent = (lines[0], _end_of_next(text, lines[1])), lines
    if words and (reason := re.search(r"[^\s:,–—-]", words)):
        extent = comment.start(1), span_of(words, comment.start(1))[0] + reason.start()
    return Suppression(rules, None if whole_file else covers, extent)


def _end_of_next(text: str, at: int) -> int:
    """Formatters put a blank line after a comment, and comments may be stacked: look past both."""
    skipped = re.compile(r"(?:\s*+(?:#|<!--)\s*memlint:[^\n]*+(?<![^>\r])\n){0,20}\s*").match(text, at)
    return line_at(text, skipped.end() if skipped else at)[1]


@cache
def _parser() -> Parse:
    return parser_of("suppression", _Values(), "suppression")


class _Values:
    """What each production is read as."""

    def suppression(self, parts: list[Any]) -> _Parts:
        scope, rules, reason = parts
        return "-" in scope, rules, reason

    def rules(self, names: list[Token]) -> list[Token]:
        return names
