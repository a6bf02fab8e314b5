"""An index that is being edited: its sections, what each block leads to, and where a new entry belongs."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from memlint.analysis.indexing import line_for
from memlint.analysis.view import StoreView
from memlint.model.document import INDEX_NAME, Document
from memlint.model.settings import IndexLimits
from memlint.parse.edits import EditError, line_end
from memlint.parse.index import read_index, share_used
from memlint.parse.index_layout import Block, Section, joined, read_sections
from memlint.parse.markdown import read_body
from memlint.parse.names import words
from memlint.parse.quoting import markdown_text

_GENERAL = frozenset({"other", "misc", "miscellaneous", "general", "more", "unsorted"})
_PAST = frozenset({"archive", "archived", "old", "done", "completed", "retired", "deprecated", "past"})
_FILLERS = frozenset({"and", "the", "for", "memory", "memorie", "note", "file", "index", "about"})


class Layout:
    def __init__(self, view: StoreView, text: str) -> None:
        self.view = view
        self.newline = line_end(text)
        text += self.newline if text and not text.endswith("\n") else ""
        probe = read_body(f"{text}\n- [x](x.md)\n")[1].links
        if not probe or probe[-1].start < len(text):
            raise EditError(f"{INDEX_NAME} ends inside a code block or a comment")
        start, markdown = read_body(text)
        self.sections = read_sections(text, start, markdown)
        # By block, the memories and sub-indexes that it leads to.
        self.leads: dict[Block, list[Document]] = {}
        source, indexing = view.index or Document(INDEX_NAME), view.indexing
        starts, spans = [link.start for link in markdown.links], markdown.code_spans
        for block in (block for one in self.sections for block in one.blocks if block.kind != "comment"):
            links = markdown.links[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
            code = spans[bisect_left(spans, (block.start, 0)) : bisect_left(spans, (block.end, 0))]
            found = indexing.linked(view.resolve(source, link) for link in links)
            found |= indexing.mentioned(block.text, (text[slice(*span)].strip("` ") for span in code))
            self.leads[block] = list(found.values())
        # The headings with no blank line above them.
        self._unspaced = {
            below.head for above, below in pairwise(self.sections) if not [above.head, *above.blocks][-1].gap
        }
        levels = [section.level for section in self.sections[1:]]
        has_title = levels[:1] == [1] and levels.count(1) == 1
        # The sections that no heading gives a subject.
        self.general = self.sections[: 1 + has_title]

    def type_of(self, block: Block) -> str | None:
        """Give the type of the first memory that a block leads to: empty if that has none."""
        return next((one.type or "" for one in self.leads.get(block, ()) if one.role == "memory"), None)

    def add(self, documents: Iterable[Document]) -> list[Block]:
        """Put an entry for each under the heading that fits it, and give the entries."""
        filing = _Filing(self)
        added: dict[Section, list[Block]] = {}
        entries = []
        for document in documents:
            entries.append(entry := Block("item", line_for(document) + self.newline, -1))
            self.leads[entry] = [document]
            added.setdefault(filing.section_for(document), []).append(entry)
        for section, its_entries in added.items():
            at = self._place(section.blocks)
            if at and section.blocks[at - 1].kind == "item":
                its_entries[-1].gap = section.blocks[at - 1].gap
            section.blocks[at:at] = its_entries
        return entries

    def text(self, without: Container[Block] = (), links: dict[Section, list[Block]] | None = None) -> str:
        """Join the sections, leaving out some blocks, and with `links` at the ends of their sections."""
        return joined(self.blocks(without, links or {}))

    def blocks(self, without: Container[Block], links: dict[Section, list[Block]]) -> list[Block]:
        kept: list[Block] = []
        for section in self.sections:
            blocks = [section.head, *section.blocks, *links.get(section, ())]
            # A new heading stands only over something.
            if section.head.start >= 0 or any(block not in without for block in blocks[1:]):
                self.extend(kept, blocks, without)
        return kept

    def extend(self, kept: list[Block], blocks: Sequence[Block], without: Container[Block] = ()) -> None:
        """Append blocks, with the blank lines that Markdown needs where two become neighbours."""
        for block in blocks:
            if block in without:
                continue
            if kept and kept[-1].text:
                kept[-1] = replace(kept[-1], gap=self._gap(kept[-1], block))
            kept.append(block)

    def _gap(self, above: Block, below: Block) -> str:
        if min(above.start, below.start) >= 0 and above.end + len(above.gap) == below.start:
            return above.gap
        if below.kind == "item" and (above.kind == "item" or (above.kind == "heading" and self._is_tight)):
            return ""
        return above.gap if below in self._unspaced else above.gap or self.newline

    @cached_property
    def _is_tight(self) -> bool:
        """Whether the index starts its lists right below their headings."""
        gaps = [one.head.gap for one in self.sections[1:] if one.blocks and one.head.start >= 0]
        return 2 * gaps.count("") > len(gaps)

    def _place(self, blocks: list[Block]) -> int:
        """Go after the last entry, but not inside markers, between which a program may keep a list."""
        after = max(
            (at + 1 for at, one in enumerate(blocks) if one.kind == "item" and self.leads[one]), default=0
        )
        return len(blocks) if not after or any(one.kind == "comment" for one in blocks[after:]) else after


class _Filing:
    """Finds the heading for a memory: one that names its type, or its topic, or has only its like."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._types = {
            section: Counter(kind for block in section.blocks if (kind := layout.type_of(block)) is not None)
            for section in layout.sections
        }
        self._listing = [section for section, types in self._types.items() if types]
        # A section of prose is no place for an entry, whatever its heading.
        self._headed = {
            section: _stems(section.title)
            for section in layout.sections
            if section not in layout.general
            and (any(map(layout.leads.get, section.blocks)) or not section.blocks)
            and not _stems(section.title) & _PAST
        }
        self._in_use = {memory.type or "" for memory in layout.view.memories}
        self._type_words = _stems(" ".join(self._in_use))
        self._is_new = not any(section.blocks or section.level for section in layout.sections)
        self._by_type: dict[str, Section] = {}

    def section_for(self, document: Document) -> Section:
        kind = document.type or ""
        if self._headed:
            named = _stems(
                " ".join([document.path[:-3], document.label, *(one.text for one in document.domains)])
            )
            for section, heading in self._headed.items():
                topic = heading - self._type_words
                if topic and topic <= named and heading - topic <= _stems(kind):
                    return section
        if kind not in self._by_type:
            self._by_type[kind] = self._for_type(kind)
        return self._by_type[kind]

    def _for_type(self, kind: str) -> Section:
        layout, headed, own = self._layout, self._headed, _stems(kind)
        if self._is_new:
            return self._new_section(kind) if len(self._in_use) > 1 else layout.sections[0]
        holders = [section for section in self._listing if kind in self._types[section]]
        is_alone = len(holders) == 1 and len(self._types[holders[0]]) == 1
        fitting = [
            *sorted((one for one in headed if own and own <= headed[one]), key=lambda one: len(headed[one])),
            *(one for one in holders if is_alone and one in headed and self._types[one][kind] > 1),
            *(one for one in headed if headed[one] & _GENERAL),
            *(one for one in layout.general if self._types[one]),
            *(
                one
                for one in self._listing
                if len(self._listing) == 1
                and one in headed
                and (len(self._types[one]) > 1 or not headed[one])
            ),
        ]
        if fitting:
            return fitting[0]
        return layout.sections[-1] if layout.sections == layout.general else self._new_section(kind)

    def _new_section(self, kind: str) -> Section:
        layout = self._layout
        level = min((one.level for one in layout.sections if one not in layout.general), default=2)
        title = type_title(kind)
        head = Block("heading", f"{'#' * level} {title}{layout.newline}", -1)
        layout.sections.append(section := Section(head, [], level, title))
        return section


def share_of(text: str, limits: IndexLimits) -> float:
    """Give the share of its limits that an index with this text would take."""
    return share_used(read_index(text, *read_body(text), limits), limits)


def type_title(kind: str) -> str:
    return markdown_text(" ".join(words(kind)).capitalize()) or "Other"


def _stems(text: str) -> set[str]:
    """Give the words that say something, without a plural's `s`."""
    return {word if word in _GENERAL else word.removesuffix("s") for word in words(text)} - _FILLERS
