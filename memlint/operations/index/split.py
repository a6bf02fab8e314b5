"""Making room in an index by moving its lines, unchanged, to sub-indexes that it links."""

import math
import os
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import count

from msgspec import Struct

from memlint.analysis.indexing import NEARLY_FULL
from memlint.analysis.view import StoreView
from memlint.model.document import INDEX_NAME
from memlint.operations.draft import Draft
from memlint.operations.index.layout import Layout, share_of
from memlint.operations.index.moves import Moves
from memlint.parse.edits import EditError
from memlint.parse.index import utf16_length
from memlint.parse.index_layout import Block, Section, joined
from memlint.parse.names import words
from memlint.parse.quoting import markdown_text
from memlint.parse.secrets import mask
from memlint.system.paths import join

# A split leaves this share of the limits in use, so that the next few memories need no other.
_AFTER_SPLIT = 0.8
_HINTS = 8
_NO_HINTS = frozenset(
    {
        "with",
        "from",
        "that",
        "this",
        "into",
        "when",
        "over",
        "than",
        "then",
        "under",
        "only",
        "before",
        "after",
    }
)


class SubIndex(Struct):
    # Relative to the store.
    path: str
    # The lines that it takes from the index, and the entries that are new.
    moved: int
    added: int


class Split(Struct):
    # How many entries are new, wherever they went.
    added: int
    sub_indexes: list[SubIndex]
    # Lines were moved from between a pair of markers, where a program may write them again.
    from_markers: bool


class _Page(Struct):
    path: str
    title: str
    # The file's text before these blocks.
    opening: str
    blocks: list[Block]
    is_new: bool


def split_index(draft: Draft, view: StoreView) -> Split:
    """Index every memory, and move lines out of the index until it has room. A missing index is made."""
    if any(one.index is None for one in view.indexes):
        raise EditError("it, or one of its sub-indexes, cannot be read")
    before = draft.text(view, view.index) if view.index else ""
    layout = Layout(view, before)
    added = layout.add(view.indexing.to_add)
    text, pages = layout.text() if added else before, list[_Page]()
    if share_of(text, view.store.config.index) > NEARLY_FULL:
        text, pages = _Splitter(draft, layout).split()
    sub_indexes = []
    for page in pages:
        blocks: list[Block] = []
        layout.extend(blocks, page.blocks)
        body = joined(blocks).rstrip("\r\n") + layout.newline
        (draft.create if page.is_new else draft.put)(join(view.store.path, page.path), page.opening + body)
        moved = sum(one.text.count("\n") for one in page.blocks if one.start >= 0)
        new = sum(one.start < 0 and one in layout.leads for one in page.blocks)
        sub_indexes.append(SubIndex(page.path, moved, new))
    (draft.put if view.index else draft.create)(join(view.store.path, INDEX_NAME), text)
    draft.together |= bool(pages)
    return Split(len(added), sub_indexes, _between_markers(before) not in text)


def _between_markers(text: str) -> str:
    """Give the text from the first comment that begins a list to the last that ends one."""
    begin = re.search(r"(?i)<!--[^>]{0,80}\b(?:begin|start)\b", text)
    ends = [found.end() for found in re.finditer(r"(?i)<!--[^>]{0,80}\bend\b", text)]
    return text[begin.start() : ends[-1]] if begin and ends else ""


class _Splitter:
    def __init__(self, draft: Draft, layout: Layout) -> None:
        self._draft, self._layout, self._view = draft, layout, layout.view
        self._limits = layout.view.store.config.index
        self._words = {memory.path: set(words(mask(memory.stem))) for memory in self._view.memories}
        self._commonness = Counter(word for own in self._words.values() for word in own)
        self._linked = {one.path: one for leads in layout.leads.values() for one in leads if one.index}
        self._taken = {name.casefold() for name in os.listdir(self._view.store.path)}
        self._moves = Moves(layout)

    def split(self) -> tuple[str, list[_Page]]:
        """Make the fewest moves that leave room."""
        moves = self._moves.in_order

        def outcome(number: int) -> tuple[list[Block], list[_Page]]:
            return self._arranged({block for move in moves[:number] for block in move})

        def fits(number: int) -> bool:
            return share_of(joined(outcome(number)[0]), self._limits) <= _AFTER_SPLIT

        kept, pages = outcome(bisect_left(range(len(moves)), True, key=fits))
        if share_of(joined(kept), self._limits) > NEARLY_FULL:
            kept = self._without_tail(kept, pages)
        return joined(kept).rstrip("\r\n") + self._layout.newline, pages

    def _arranged(self, moving: set[Block]) -> tuple[list[Block], list[_Page]]:
        """Give the index without these blocks, and the sub-indexes that take them."""
        pages: dict[str, _Page] = {}
        links: dict[Section, list[Block]] = {}
        for group in self._moves.groups:
            blocks = [block for block in group.blocks if block in moving]
            blank_pages = self._pages(group.title, pages)
            while blocks:
                page = next(blank_pages)
                room = self._room(page.opening, blocks) or page.is_new
                page.blocks, blocks = blocks[:room], blocks[room:]
                if page.blocks:
                    pages[page.path] = page
                if page.is_new:
                    links.setdefault(group.section, []).append(self._link(page))
        return self._layout.blocks(moving, links), list(pages.values())

    def _pages(self, title: str, used: Container[str]) -> Iterator[_Page]:
        """Yield the files for a title: those from an earlier split, which may have room, and new ones."""
        stem, newline = "-".join(words(title))[:50].strip("-") or "more", self._layout.newline
        for number in count(1):
            path = f"INDEX-{stem}-{number}.md" if number > 1 else f"INDEX-{stem}.md"
            numbered = f"{title}, part {number}" if number > 1 else title
            if path in used:
                continue
            if path in self._linked:
                with suppress(EditError):
                    text = Layout(self._view, self._draft.text(self._view, self._linked[path])).text()
                    yield _Page(path, numbered, text, [], is_new=False)
            elif path.casefold() not in self._taken:
                yield _Page(path, numbered, f"# {numbered}{newline}{newline}", [], is_new=True)

    def _room(self, opening: str, blocks: Sequence[Block], share: float = 1) -> int:
        """Count the blocks that fit after `opening`. A sub-index has the index's limits, to be read whole."""
        lines, size = opening.count("\n"), utf16_length(opening)
        for number, block in enumerate(blocks):
            text = block.text + block.gap
            lines, size = lines + text.count("\n"), size + utf16_length(text)
            if lines > self._limits.max_lines * share or size > self._limits.max_size * share:
                return number
        return len(blocks)

    def _link(self, page: _Page) -> Block:
        """Write the line for a sub-index, with the words that set its memories apart."""
        leads = (one.path for block in page.blocks for one in self._layout.leads.get(block, ()))
        paths = self._words.keys() & leads
        counts = Counter(word for path in paths for word in self._words[path])
        for word in (*words(page.title), *self._view.store.policy.staleness_days, *_NO_HINTS):
            del counts[word]
        weights = {
            word: times * math.log(times / len(paths) * len(self._words) / self._commonness[word])
            for word, times in counts.items()
            if times > 1 and len(word) > 3 and word.isalpha()
        }
        hints = sorted(
            (word for word in weights if weights[word] > 1), key=lambda word: (-weights[word], word)
        )
        hook = f"more entries, on {', '.join(hints[:_HINTS])}" if hints else "more entries"
        label = markdown_text(re.sub(r"\]\([^)]*\)|[\[\]]", "", page.title))
        return Block("item", f"- [{label}]({page.path}) — {hook}{self._layout.newline}", -1)

    def _without_tail(self, kept: list[Block], pages: list[_Page]) -> list[Block]:
        """Move the end of the index as it is, where no sections or types are large enough to make room."""
        page = next(one for one in self._pages("More", {one.path for one in pages}) if one.is_new)
        link = self._link(page)
        # The first block is the frontmatter, which does not count.
        cut = 1 + self._room(link.text + self._layout.newline, kept[1:], _AFTER_SPLIT)
        while cut > 1 and kept[cut - 1].kind in ("heading", "comment"):
            cut -= 1
        head, page.blocks = kept[:cut], kept[cut:]
        self._layout.extend(head, [link])
        if share_of(joined(head), self._limits) > 1 or any(self._needs_the_rest(one) for one in kept):
            raise EditError("its lines cannot be moved so that it fits; shorten it by hand")
        pages.append(page)
        return head

    def _needs_the_rest(self, block: Block) -> bool:
        return re.match(r" {0,3}\[[^\]]+\]:", block.text) is not None
