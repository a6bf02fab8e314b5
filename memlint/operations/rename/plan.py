"""Giving memories other paths and names, all at once, with their references."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.operations.draft import Draft
from memlint.operations.fields import put_fields
from memlint.operations.rename.rewrite import follow_references
from memlint.parse.edits import EditError
from memlint.parse.names import nfc
from memlint.parse.quoting import quoted
from memlint.system.paths import join, real, relative, shown
from memlint.workspace.workspace import Workspace


class Relocation(Struct):
    view: StoreView
    document: Document
    # Absolute, and within the same store.
    destination: str | None = None
    name: str | None = None


def relocate(draft: Draft, wanted: Mapping[str, Relocation]) -> tuple[Draft, dict[str, str]]:
    """A draft with as many of the relocations as can be made whole, and by path why the others cannot."""
    before = draft.workspace
    symlinked = set(_symlinked(before))
    refused: dict[str, str] = {}
    while True:
        trial = draft.copy()
        names: dict[tuple[str, str], str] = {}
        moved = {}
        for path, relocation in wanted.items():
            try:
                if path not in refused:
                    _check(trial, path, relocation, names, symlinked)
                    moved[path] = _apply(trial, path, relocation)
                    names[relocation.view.store.path, nfc(relocation.name or "")] = path
            except EditError as error:
                refused[path] = str(error)
        if not moved:
            return draft, refused
        failed = dict(_strays(trial.workspace, wanted, moved)) or follow_references(before, trial, moved)
        if not failed:
            trial.together = True
            return trial, refused
        refused |= failed


def _check(
    draft: Draft, path: str, relocation: Relocation, names: Mapping[tuple[str, str], str], symlinked: set[str]
) -> None:
    """`names` are those that this batch has given out, by store."""
    view, name, destination = relocation.view, relocation.name, relocation.destination
    if name is not None:
        holder = view.resolver.lookups.by_name.get(nfc(name))
        other = view.store.path_of(holder) if holder else names.get((view.store.path, nfc(name)), path)
        if other != path:
            raise EditError(f"the name {quoted(name)} belongs to {shown(other)}")
    if destination is not None:
        if not draft.is_vacant(destination, path):
            raise EditError(f"{shown(destination)} already exists")
        if path in symlinked:
            raise EditError("it is a symlink, or a symlink leads to it")


def _apply(draft: Draft, path: str, relocation: Relocation) -> str:
    view, document = relocation.view, relocation.document
    if relocation.name is None:
        draft.text(view, document)
    else:
        put_fields(draft, view, document, {view.store.policy.name_field: relocation.name})
    if relocation.destination:
        draft.move(path, relocation.destination)
    return relocation.destination or path


def _strays(
    after: Workspace, wanted: Mapping[str, Relocation], moved: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """The files that would not be what they were."""
    views = {view.store.path: view for view in after.all_views}
    for path, destination in moved.items():
        store = wanted[path].view.store.path
        arrived = views[store].by_path.get(relative(destination, store))
        if arrived is None:
            yield path, f"as {shown(destination)} it would be no part of its store"
        elif arrived.role != wanted[path].document.role:
            yield path, f"as {shown(destination)} it would be another kind of file"


def _symlinked(workspace: Workspace) -> Iterator[str]:
    """Both ends of each symlink in the stores."""
    for record in workspace.records:
        for folder in record.files.folders:
            for name in workspace.tree.listing(folder).symlinks:
                yield from (join(folder, name), real(join(folder, name)))
