"""Which memories the index leads an agent to."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from memlint.analysis.links import Resolution, Resolver
from memlint.model.document import INDEX_NAME, Document
from memlint.parse.names import nfc
from memlint.parse.quoting import link_destination, markdown_text
from memlint.parse.secret_lines import touches
from memlint.parse.secrets import find_secrets

# Past this share of a limit, an index is nearly full.
NEARLY_FULL = 0.9
FULL = f"{INDEX_NAME} has no room: `memlint index --split` makes some"
_MAX_HOOK = 200
_LISTED = ("memory", "index", "sub-index")
_NAME_START = re.compile(r"(?<![A-Za-z0-9_.-])")


class Indexing:
    def __init__(self, memories: list[Document], indexes: list[Document], resolver: Resolver) -> None:
        self._memories = memories
        self._indexes = indexes
        self._resolver = resolver
        self._mentions: dict[str, dict[str, Document]] = {}

    @cached_property
    def targets(self) -> dict[str, list[Resolution]]:
        """By index, where each of its links leads."""
        resolve = self._resolver.resolve
        return {index.path: [resolve(index, link) for link in index.links] for index in self._indexes}

    def linked(self, targets: Iterable[Resolution]) -> dict[str, Document]:
        """By path, the documents of the store that these lead to, or may."""
        own = [found for found in targets if found.store is self._resolver.store]
        ambiguous = {one.path: one for found in own for one in found.candidates}
        return {found.document.path: found.document for found in own if found.document} | ambiguous

    def mentioned(self, text: str, code_spans: Iterable[str]) -> dict[str, Document]:
        """By path, the memories and sub-indexes that a text names by file name, or in a code span."""
        by_stem = self._resolver.lookups.by_stem
        spans = map(nfc, code_spans)
        found = [one for span in spans for one in (*by_stem.get(span, ()), *self._by_label.get(span, ()))]
        # Whatever ends in `.md`, cut at each place where a file's name could start.
        for piece in re.split(r"(?i)\.md(?!\w)", nfc(text))[:-1]:
            before = piece[-255:].rpartition("\n")[2]
            for start in _NAME_START.finditer(before):
                if named := by_stem.get(before[start.start() :]):
                    found += named if len(named) == 1 else _in_that_folder(named, f"{before}.md")
        return {one.path: one for one in found if one.role in ("memory", "sub-index")}

    @cached_property
    def reached(self) -> dict[str, Document]:
        """By path, all that the index leads to, by links and mentions and through sub-indexes."""
        return self._reach(one for one in self._indexes if one.role == "index")

    def lost(self, index: Document) -> list[Document]:
        """List the memories that the index leads to only past the line where it stops loading."""
        if index.index is None or index.index.cut is None:
            return []
        links = bisect_left(index.links, index.index.cut[0], key=lambda link: link.start)
        text = index.index.text[: index.index.loaded]
        code_spans = [span for span in index.index.code_spans if f"`{span}`" in text]
        first = self.linked(self.targets[index.path][:links]) | self.mentioned(text, code_spans)
        seen = self._reach(first.values(), {index.path: index})
        return [one for path, one in self.reached.items() if one.role == "memory" and path not in seen]

    @cached_property
    def unindexed(self) -> list[Document]:
        """The memories that the index does not lead to."""
        return [memory for memory in self._memories if memory.path not in self.reached]

    @cached_property
    def detached(self) -> list[tuple[Document, list[Document]]]:
        """The sub-indexes that the index should link and does not, each with the memories that it hides."""
        apart = [one for one in self._indexes if one.path not in self.reached and one.role != "index"]
        inner = {path for one in apart for path in self._leads(one) if path != one.path}
        seen, found = dict(self.reached), []
        # One that another leads to needs no link of its own.
        for index in sorted(apart, key=lambda one: one.path in inner) if self.unindexed else ():
            known = len(seen)
            beyond = list(self._reach([index], seen).values())[known:]
            if hidden := [one for one in beyond if one.role == "memory"]:
                found.append((index, hidden))
        return found

    @cached_property
    def unlisted(self) -> list[Document]:
        """The memories that not even a detached sub-index has."""
        hidden = {memory.path for _, memories in self.detached for memory in memories}
        return [memory for memory in self.unindexed if memory.path not in hidden]

    @property
    def to_add(self) -> list[Document]:
        """What the index must link to lead to every memory that can be linked."""
        return list(filter(can_be_listed, [*(index for index, _ in self.detached), *self.unlisted]))

    def _reach(
        self, starts: Iterable[Document], seen: dict[str, Document] | None = None
    ) -> dict[str, Document]:
        """Add these documents, and all that they lead to, to those already `seen`."""
        seen = {} if seen is None else seen
        to_link: list[Document] = []
        to_search: list[Document] = []

        def visit(documents: Iterable[Document]) -> None:
            for one in documents:
                if one.path not in seen and one.role in _LISTED:
                    seen[one.path] = one
                    if one.index:
                        to_link.append(one)

        visit(starts)
        # Links are cheap and nearly always enough, so mentions are looked for last.
        while to_link or (to_search and len(seen) < len(self._memories) + len(self._indexes)):
            if to_link:
                to_search.append(index := to_link.pop())
                visit(self.linked(self.targets[index.path]).values())
            else:
                visit(self._mentioned_by(to_search.pop()).values())
        return seen

    def _leads(self, index: Document) -> dict[str, Document]:
        return self.linked(self.targets[index.path]) | self._mentioned_by(index)

    def _mentioned_by(self, index: Document) -> dict[str, Document]:
        if index.path not in self._mentions:
            self._mentions[index.path] = (
                self.mentioned(index.index.text, index.index.code_spans) if index.index else {}
            )
        return self._mentions[index.path]

    @cached_property
    def _by_label(self) -> dict[str, list[Document]]:
        return _grouped((memory.label, memory) for memory in self._memories)


def _grouped(pairs: Iterable[tuple[str, Document]]) -> dict[str, list[Document]]:
    groups: dict[str, list[Document]] = {}
    for name, document in pairs:
        groups.setdefault(nfc(name), []).append(document)
    return groups


def _in_that_folder(namesakes: list[Document], mention: str) -> list[Document]:
    """Pick the file whose folder a mention gives. With no folder, it may mean any of them."""
    fitting = [one for one in namesakes if "/" in one.path and mention.endswith(nfc(one.path))]
    return [max(fitting, key=lambda one: len(one.path))] if fitting else namesakes


def can_be_listed(memory: Document) -> bool:
    """Whether the index can link a memory: its path can be typed, and holds no secret."""
    return memory.path.isprintable() and not find_secrets(memory.path)


def entry_for(memory: Document) -> str:
    """The index line for a memory, with nothing from a line that holds a secret."""
    title = memory.stem if memory.name and touches(memory.secret_lines, memory.name.span) else memory.label
    link = f"- [{markdown_text(title)}]({link_destination(memory.path)})"
    hook = markdown_text(memory.description)
    if len(hook) > _MAX_HOOK:
        hook = markdown_text(" ".join(memory.description.split())[: _MAX_HOOK - 1].rstrip()) + "…"
    return f"{link} — {hook}" if hook else link


def line_for(document: Document) -> str:
    """Write the index line for a memory, or for a sub-index, which its first heading describes."""
    heading = document.index and re.match(r"#+ +(.*\S)", document.index.text)
    return entry_for(
        replace(document, description=heading[1]) if heading and not document.secret_lines else document
    )
