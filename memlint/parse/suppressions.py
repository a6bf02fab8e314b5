"""Comments that silence rules."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.model.document import Suppression
from memlint.model.syntax import Node, Span, Text
from memlint.parse.grammar import terminal
from memlint.parse.source import line_at

if TYPE_CHECKING:
    from memlint.parse.frontmatter import Frontmatter
    from memlint.parse.markdown import Markdown


def read_suppressions(text: str, frontmatter: Frontmatter | None, markdown: Markdown) -> list[Suppression]:
    comments: list[re.Match[str]] = []
    if frontmatter:
        values = _quoted_values(frontmatter.root) if frontmatter.root else []
        hashes = re.compile(r"(?<!\S)#[ \t]*(?=(memlint:[^\r\n]*))").finditer(
            text, frontmatter.start, frontmatter.end
        )
        comments += [
            found for found in hashes if not any(start <= found.start() < end for start, end in values)
        ]
    tags = re.compile(r"<!--\s*+(memlint:(?:(?!<!--).){0,1000}?)-->", re.DOTALL)
    body = tags.finditer(text, frontmatter.body_start if frontmatter else 0)
    comments += [found for found in body if not markdown.in_code(found.start())]
    return [suppression for comment in comments if (suppression := _suppression(text, comment))]


def _quoted_values(node: Node) -> list[Span]:
    """The values inside which a `#` is text."""
    if isinstance(node.value, dict | list):
        items = node.value.values() if isinstance(node.value, dict) else node.value
        return [span for item in items for span in _quoted_values(item)]
    return [node.span] if node.style in ("'", '"') else []


def _suppression(text: str, comment: re.Match[str]) -> Suppression | None:
    directive = terminal("suppression", "DIRECTIVE").match(text, *comment.span(1))
    if directive is None:
        return None
    listed = terminal("suppression", "RULES").match(text, directive.end(), comment.end(1))
    names = terminal("suppression", "RULE").finditer(text, *listed.span()) if listed else ()
    rules = [Text(name[0].lower(), *name.span()) for name in names]

    start, end = comment.start(), max(comment.end(), comment.end(1))
    line_start, line_end = line_at(text, start)[0], line_at(text, end)[1]
    before = text[line_start:start].rstrip()
    if before or text[end:line_end].strip():
        covers, extent = (line_start, line_end), (line_start + len(before) if before else start, end)
    else:
        covers, extent = (line_start, _end_of_next(text, line_end)), (line_start, line_end)
    return Suppression(rules, None if directive[0].lower().endswith("-file") else covers, extent)


def _end_of_next(text: str, at: int) -> int:
    """Formatters put a blank line after a comment, and comments may be stacked: look past both."""
    skipped = re.compile(r"(?:\s*+(?:#|<!--)\s*memlint:[^\n]*+(?<![^>\r])\n){0,20}\s*").match(text, at)
    return line_at(text, skipped.end() if skipped else at)[1]
