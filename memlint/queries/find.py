"""The memories that a name, title, path or `memory://` URL means."""

import os

from memlint.analysis.suggest import did_you_mean
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.parse.memory_url import Reference, read_reference
from memlint.parse.names import nfc
from memlint.parse.quoting import quoted
from memlint.system.paths import absolute, shown
from memlint.workspace.workspace import Workspace

Match = tuple[StoreView, Document]


def find(workspace: Workspace, ref: str, among: list[Match] | None = None) -> list[Match]:
    """Search the memories that were asked about, or else those `among`."""
    memories = list(workspace.memories()) if among is None else among
    if os.path.isfile(ref):
        path = absolute(ref)
        if at_path := [(view, memory) for view, memory in memories if view.store.path_of(memory) == path]:
            return at_path
    reference = read_reference(nfc(ref))
    if reference.is_pattern:
        return [(view, memory) for view, memory in memories if _matches(reference, view, memory)]
    name = reference.pieces[0]
    meant = {id(document) for view in workspace.views for document in _meant(view, name)}
    return [(view, memory) for view, memory in memories if id(memory) in meant or _is_named(memory, name)]


def no_match(workspace: Workspace, ref: str) -> str:
    hint = did_you_mean(ref.removeprefix("memory://"), (memory.label for _, memory in workspace.memories()))
    return f"no memory matches {quoted(ref, 200)}" + (f": {hint}" if hint else "")


def _meant(view: StoreView, name: str) -> list[Document]:
    found = view.resolver.named(name)
    if found.store is not view.store:
        return []
    return [found.document] if found.document else list(found.candidates)


def _is_named(memory: Document, name: str) -> bool:
    return memory.name is not None and nfc(memory.name.text) == name


def _matches(reference: Reference, view: StoreView, memory: Document) -> bool:
    names = [memory.label, memory.path, memory.path[:-3], memory.title.text if memory.title else ""]
    if "/" in reference.pieces[0]:
        names.append(shown(view.store.path_of(memory)))
    return any(name and reference.matches(nfc(name)) for name in names)
