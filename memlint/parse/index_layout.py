"""An index as sections of blocks, which can be moved whole and joined again without losing a character."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from memlint.parse.source import holds

if TYPE_CHECKING:
    from memlint.parse.markdown import Markdown

# An `item` is a list item with all that is nested in it, or a line that opens with a link.
Kind = Literal["heading", "item", "comment", "text"]
_HEADING = r" {0,3}(#{1,6})[ \t]+(\S.*)"
_ITEM = r"([ \t]*)(?:(?:[-*+]|[0-9]+[.)])[ \t]|[*_]*\[\[|[*_]*\[[^\]\n]*\]\()"


class Block(Struct, eq=False):
    kind: Kind
    # Whole lines.
    text: str
    start: int = 0
    # The blank lines after it.
    gap: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Section(Struct, eq=False):
    # The heading's line. In the first section, which has none, the frontmatter.
    head: Block
    blocks: list[Block]
    level: int = 0
    title: str = ""


def read_sections(text: str, start: int, markdown: Markdown) -> list[Section]:
    """Split `text`, whose body begins at `start`, at every heading."""
    sections = [Section(Block("heading", text[:start]), [])]
    comments = [span for span in markdown.html_blocks if text.startswith("<!--", span[0])]
    last, indent = sections[0].head, 0
    # Each block's end, and the end of the blank lines after it.
    ends = {last: (start, start)}
    for found in re.compile(r"[^\n]+\n?|\n").finditer(text, start):
        line, at = found[0], found.start()
        margin = len(line) - len(line.lstrip())
        end, gap_end = ends[last]
        if not margin < len(line):
            ends[last] = end, found.end()
            continue
        kind: Kind | None = "text"
        if last.kind == "item" and margin > indent:
            kind = None
        elif holds(comments, at + margin):
            kind = (
                None
                if last.kind == "comment" and holds(comments, end - 2) and holds(comments, at - 1)
                else "comment"
            )
        elif holds(markdown.code_blocks, at + margin):
            kind = None if last.kind == "text" else "text"
        elif heading := re.match(_HEADING, line):
            last = Block("heading", "", at)
            sections.append(Section(last, [], len(heading[1]), heading[2].rstrip("# \t\r")))
            kind = None
        elif re.match(_ITEM, line):
            kind, indent = "item", margin
        elif last.kind == "text" and end == gap_end:
            kind = None
        if kind:
            sections[-1].blocks.append(last := Block(kind, "", at))
        ends[last] = found.end(), found.end()
    for block, (end, gap_end) in ends.items():
        block.text, block.gap = text[block.start : end], text[end:gap_end]
    return sections


def joined(blocks: list[Block]) -> str:
    return "".join(block.text + block.gap for block in blocks)
