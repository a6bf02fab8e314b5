"""Which memories the index leads an agent to."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from memlint.analysis.links import Resolution, Resolver
from memlint.model.document import INDEX_NAME, Document, Index
from memlint.parse.names import nfc
from memlint.parse.quoting import link_destination, markdown_text
from memlint.parse.secret_lines import touches
from memlint.parse.secrets import find_secrets

FULL = f"another line would take {INDEX_NAME} past its limit"
_MAX_HOOK = 200


class Indexing:
    def __init__(self, memories: list[Document], indexes: list[Document], resolver: Resolver) -> None:
        self._memories = memories
        self._indexes = indexes
        self._resolver = resolver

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

    def lost(self, index: Document) -> list[Document]:
        """The documents that the index links only past the line where it stops loading."""
        if index.index is None or index.index.cut is None:
            return []
        loaded = bisect_left(index.links, index.index.cut[0], key=lambda link: link.start)
        targets = self.targets[index.path]
        seen = self.linked(targets[:loaded])
        return [one for path, one in self.linked(targets[loaded:]).items() if path not in seen]

    @cached_property
    def unindexed(self) -> list[Document]:
        """The memories that no index links, mentions by file name, or names in a code span."""
        linked = self.linked(chain.from_iterable(self.targets.values()))
        rest = [memory for memory in self._memories if memory.path not in linked]
        for index in self._indexes:
            if rest and index.index:
                rest = _unmentioned(rest, index.index)
        return rest


def _unmentioned(memories: list[Document], index: Index) -> list[Document]:
    text = nfc(index.text)
    code = {nfc(span) for span in index.code_spans}
    # Whatever ends in `.md`, cut at each place where a file's name could start.
    mentions = {nfc(memory.stem) for memory in memories}.intersection(
        before[start.start() :]
        for before in (piece[-255:].rpartition("\n")[2] for piece in re.split(r"(?i)\.md(?!\w)", text)[:-1])
        for start in re.finditer(r"(?<![A-Za-z0-9_.-])", before)
    )
    return [
        memory
        for memory in memories
        if (stem := nfc(memory.stem)) not in mentions and stem not in code and nfc(memory.label) not in code
    ]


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
