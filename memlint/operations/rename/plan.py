"""Giving memories other paths and names, all at once, with their references."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.operations.draft import Draft
from memlint.operations.fields import put_fields
from memlint.operations.indexing import mention_edits
from memlint.operations.named import find_document
from memlint.operations.rename.mentions import Departure
from memlint.operations.rename.references import Mention, find_references
from memlint.operations.rename.rewrite import follow_references
from memlint.parse.edits import EditError
from memlint.parse.names import nfc
from memlint.parse.quoting import listing, quoted
from memlint.system.paths import join, real, relative, shown
from memlint.workspace.workspace import Workspace


class Relocation(Struct):
    view: StoreView
    document: Document
    # Absolute, and within the same store.
    destination: str | None = None
    name: str | None = None


class Relocated(Struct):
    draft: Draft
    # By path: why a relocation is not made.
    refused: dict[str, str]
    # Those that no longer hold, and that cannot be rewritten.
    mentions: list[Mention]
    # Where there may be more: `References.gaps`.
    gaps: list[str] = []


def relocate(draft: Draft, wanted: Mapping[str, Relocation], *, despite_mentions: bool = False) -> Relocated:
    """Make each relocation that can be made whole. A mention stops one, unless `despite_mentions`."""
    before = draft.workspace
    symlinked = set(symlink_ends(before))
    references = find_references(before, [_departure(path, one) for path, one in wanted.items()])
    mentions = list(_outside_indexes(before, wanted, references.mentions))
    refused = {} if despite_mentions else _mentioned(mentions)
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
            return Relocated(draft, refused, [])
        failed = dict(_strays(trial.workspace, wanted, moved)) or follow_references(
            before, trial, moved, references.links
        )
        if not failed:
            trial.together = True
            return Relocated(trial, refused, [one for one in mentions if one.of in moved], references.gaps)
        refused |= failed


def why_mentioned(workspace: Workspace, wanted: Mapping[str, Relocation]) -> dict[str, str]:
    """Say, by path, which relocations a mention would stop."""
    references = find_references(workspace, [_departure(path, one) for path, one in wanted.items()])
    return _mentioned(list(_outside_indexes(workspace, wanted, references.mentions)))


def _departure(path: str, relocation: Relocation) -> Departure:
    document, destination = relocation.document, relocation.destination or path
    stem = destination.rpartition("/")[2][:-3]
    kept = {stem, relocation.name or (document.name.text if document.name else stem)}
    return Departure(
        path, destination, frozenset({document.stem, document.label} - kept), relocation.view.store.root
    )


def _outside_indexes(
    workspace: Workspace, wanted: Mapping[str, Relocation], mentions: list[Mention]
) -> Iterator[Mention]:
    """Leave out the mentions by which an index lists a memory, since those are rewritten."""
    for path, of_file in groupby(mentions, key=attrgetter("path")):
        member = find_document(workspace, path)
        if member is None or member[1].index is None:
            yield from of_file
            continue
        documents = {path: one.document for path, one in wanted.items() if one.view is member[0]}
        names = {
            name: name
            for one in documents.values()
            for name in (one.stem, one.file_name, one.path, one.label)
        }
        listed = {
            at
            for edit in mention_edits(workspace.text(path), member[1], names)
            for at in range(edit.start, edit.end)
        }
        yield from (one for one in of_file if one.of not in documents or one.offset not in listed)


def _mentioned(mentions: list[Mention]) -> dict[str, str]:
    places: dict[str, dict[str, None]] = {}
    for mention in mentions:
        places.setdefault(mention.of, {})[str(mention)] = None
    return {
        path: f"it is mentioned at {listing(list(its_places), most=3)}, which memlint cannot rewrite"
        for path, its_places in places.items()
    }


def _check(
    draft: Draft, path: str, relocation: Relocation, names: Mapping[tuple[str, str], str], symlinked: set[str]
) -> None:
    """Refuse a move or a name that cannot be given.

    `names` are those that this batch has given out, by store.
    """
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


def symlink_ends(workspace: Workspace) -> Iterator[str]:
    """Both ends of each symlink in the stores."""
    for record in workspace.records:
        for folder in record.files.folders:
            for name in workspace.tree.listing(folder).symlinks:
                yield from (join(folder, name), real(join(folder, name)))
