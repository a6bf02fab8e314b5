"""Which memories the index leads an agent to."""

import re
from collections.abc import Iterator

from memlint.analysis.links import Resolver
from memlint.model.document import Document, Index
from memlint.parse.names import nfc
from memlint.parse.quoting import link_destination, markdown_text
from memlint.parse.secrets import MASK

_MAX_HOOK = 200


def unindexed(memories: list[Document], indexes: list[Document], resolver: Resolver) -> list[Document]:
    """The memories that no index links, mentions by file name, or names in a code span."""
    linked = {found.path for index in indexes for found, _ in linked_from(index, resolver)}
    rest = [memory for memory in memories if memory.path not in linked]
    for index in indexes:
        if rest and index.index:
            rest = _unmentioned(rest, index.index)
    return rest


def linked_from(index: Document, resolver: Resolver) -> Iterator[tuple[Document, int]]:
    """Each document of the store that `index` links, and where the link starts."""
    for link in index.links:
        found = resolver.resolve(index, link)
        if found.store is resolver.store:
            if found.document:
                yield found.document, link.start
            for candidate in found.candidates:
                yield candidate, link.start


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


def entry_for(memory: Document) -> str:
    """The index line for a memory. A secret is already masked, and what held one is left out."""
    title = memory.stem if MASK in memory.label and memory.holds_secret else memory.label
    link = f"- [{markdown_text(title)}]({link_destination(memory.path)})"
    hook = "" if MASK in memory.description and memory.holds_secret else markdown_text(memory.description)
    if len(hook) > _MAX_HOOK:
        hook = markdown_text(" ".join(memory.description.split())[: _MAX_HOOK - 1].rstrip()) + "…"
    return f"{link} — {hook}" if hook else link
