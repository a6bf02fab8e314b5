"""A workspace as an earlier commit had it, read from git without touching the work tree."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.store import Store
from memlint.system.git import is_installed
from memlint.system.paths import join, real, shown
from memlint.system.repository import Repository
from memlint.system.tree import Tree
from memlint.workspace.workspace import Workspace


class Past(Struct):
    # The stores as they were, and as they are with `Store.previous` filled in.
    then: Workspace
    now: Workspace
    # The present path of each file or store that has moved, and the present name of each renamed memory.
    moved: dict[str, str]
    renamed: dict[str, str]


def at_commit(workspace: Workspace, ref: str) -> Past:
    """Load the stores as they were where `HEAD` forked from `ref`."""
    now = _repositories(workspace)
    then = {root: one.at(one.fork_point(ref)) for root, one in now.items()}
    tree = Tree(list(then.values()))
    moved_from = {
        join(root, new): join(root, old)
        for root, one in now.items()
        for old, new in one.renames_since(then[root].version).items()
    }
    moved_from |= _moved_stores(workspace, moved_from, tree)
    changed = _changed(workspace, [*now.values(), *then.values()])
    past = workspace.seen_through(tree, changed | moved_from.keys(), moved_from, then)
    moved = {old: new for new, old in moved_from.items()}
    previous = []
    renamed: dict[str, str] = {}
    for record, old_record in zip(workspace.records, past.records, strict=True):
        pairs = list(_counterparts(record.store, old_record.store, moved_from))
        previous.append({new.path: old for new, old in pairs})
        moved |= {old_record.store.path_of(old): record.store.path_of(new) for new, old in pairs}
        renamed |= {old.label: new.label for new, old in pairs}
    return Past(past, workspace.compared_with(previous), moved, renamed)


def compared_with_head(workspace: Workspace) -> Workspace:
    """Tell the stores what their changed memories were at `HEAD`, if any of them has a version."""
    has_versions = any(memory.version for store in workspace.stores for memory in store.documents)
    if has_versions and all(one.head for one in _repositories(workspace).values()):
        return at_commit(workspace, "HEAD").now
    return workspace.compared_with({} for _ in workspace.records)


def _counterparts(now: Store, then: Store, moved_from: dict[str, str]) -> Iterator[tuple[Document, Document]]:
    """Pair each memory that has changed or moved with what it was."""
    unchanged = set(map(id, now.documents)).intersection(map(id, then.documents))
    old = {then.path_of(one): one for one in then.memories if id(one) not in unchanged}
    added = []
    for memory in now.memories:
        path = now.path_of(memory)
        if before := old.pop(moved_from.get(path, path), None):
            yield memory, before
        elif id(memory) not in unchanged:
            added.append(memory)
    # git sees no rename until the new file is added.
    by_name = {one.name.text: one for one in old.values() if one.name}
    by_body = {one.body_digest: one for one in old.values() if one.body_digest}
    for memory in added:
        before = by_name.get(memory.label) or by_body.get(memory.body_digest)
        if before and old.pop(then.path_of(before), None):
            yield memory, before


def _changed(workspace: Workspace, versions: list[Repository]) -> set[str]:
    """List the files that may have other bytes in one version than in another."""
    everything = [one for top in versions for one in (top, *top.submodules())]
    changed = {join(one.root, path) for one in everything for path in one.not_on_disk}
    # git knows a file by its real path, and a store may know it by another.
    for folder in (folder for record in workspace.records for folder in record.files.folders):
        listing = workspace.tree.listing(folder)
        aliases = (
            join(folder, name) for name in (listing.symlinks if real(folder) == folder else listing.files)
        )
        changed |= {path for path in aliases if real(path) in changed}
    return changed | workspace.tree.overlay.keys()


def _moved_stores(workspace: Workspace, moved_from: dict[str, str], then: Tree) -> dict[str, str]:
    """Find the old folder of each store that was not there, and whose files came from one place."""
    origins = {}
    stores = [record.files for record in workspace.records if not record.is_scattered]
    for store in stores if moved_from else ():
        votes = Counter(
            old.removesuffix(f"/{member}")
            for member in store.members
            if (old := moved_from.get(f"{store.path}/{member}", "")).endswith(f"/{member}")
        )
        if votes and not (then.listing(store.path).files or then.listing(store.path).folders):
            origin = votes.most_common(1)[0][0]
            if all(other.path != origin for other in stores):
                origins[store.path] = origin
    return origins


def _repositories(workspace: Workspace) -> dict[str, Repository]:
    for project in workspace.projects:
        if project.repository is None:
            where = "this folder" if shown(project.root) == "." else shown(project.root)
            lack = f"{where} is in no repository" if is_installed() else "it is not installed"
            raise MemlintError(f"--since needs git, and {lack}: use --baseline instead")
    return {project.root: project.repository for project in workspace.projects if project.repository}
