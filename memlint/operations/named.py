"""From a file that the user names to its document."""

import os

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.parse.names import nfc
from memlint.parse.quoting import listing, quoted
from memlint.queries.find import find, no_match
from memlint.system.paths import real, relative, shown, within
from memlint.workspace.workspace import Workspace


def find_document(workspace: Workspace, path: str) -> tuple[StoreView, Document] | None:
    for view in workspace.all_views:
        if within(path, view.store.path):
            inside = nfc(relative(path, view.store.path))
            if document := view.resolver.lookups.by_path.get(inside):
                return view, document
    return None


def one_memory(workspace: Workspace, ref: str, view: StoreView | None = None) -> tuple[StoreView, Document]:
    """Find the one memory that `ref` means: in the part that was asked about, or in all of `view`."""
    found = find(workspace, ref, [(view, memory) for memory in view.memories] if view else None)
    if not found and view and (elsewhere := find(workspace, ref)):
        store = shown(elsewhere[0][0].store.path)
        raise MemlintError(f"{quoted(ref)} is in the store {store}, and must be in {shown(view.store.path)}")
    if not found:
        where = f"no memory of {shown(view.store.path)}" if view else "no memory"
        raise MemlintError(no_match(workspace, ref).replace("no memory", where, 1))
    if len(found) > 1:
        paths = listing([shown(its_view.store.path_of(memory)) for its_view, memory in found], "or", most=5)
        raise MemlintError(f"{quoted(ref)} could mean {paths}: give the file's path")
    return found[0]


def named_memories(workspace: Workspace) -> list[tuple[StoreView, Document]]:
    """The memories that were asked about, where each must have been named on its own."""
    found = {}
    for path in workspace.targets:
        if os.path.isdir(path):
            raise MemlintError(f"{shown(path)} is a folder: name each file")
        member = find_document(workspace, path) or find_document(workspace, real(path))
        if member is None or member[1].role != "memory":
            raise MemlintError(f"{shown(path)} is not a memory")
        found[member[0].store.path_of(member[1])] = member
    return list(found.values())
