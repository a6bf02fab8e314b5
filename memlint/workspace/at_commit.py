"""A workspace as an earlier commit had it, read from git without touching the work tree."""

from collections import Counter

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.system.paths import join, real, shown
from memlint.system.repository import Repository
from memlint.system.tree import Tree
from memlint.workspace.workspace import Workspace


class Past(Struct):
    workspace: Workspace
    # The present path of each file or store that has moved.
    moved: dict[str, str]


def at_commit(workspace: Workspace, ref: str) -> Past:
    """Load the stores as they were where `HEAD` forked from `ref`."""
    workspace.has_past = True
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
    for view, old_view in zip(workspace.all_views, past.all_views, strict=True):
        for memory in view.memories:
            path = view.store.path_of(memory)
            old = old_view.by_path.get(moved_from.get(path, path)[len(old_view.store.path) + 1 :])
            if old and old is not memory:
                view.store.previous[memory.path] = old
    return Past(past, {old: new for new, old in moved_from.items()})


def compare_with_head(workspace: Workspace) -> None:
    """Tell the stores what their changed files were at `HEAD`, if any rule could care."""
    workspace.has_past = True
    has_commits = all(one.head for one in _repositories(workspace).values())
    if has_commits and any(memory.version for view in workspace.views for memory in view.memories):
        at_commit(workspace, "HEAD")


def _changed(workspace: Workspace, versions: list[Repository]) -> set[str]:
    """List the files that may have other bytes in one version than in another."""
    everything = [one for top in versions for one in (top, *top.submodules())]
    changed = {join(one.root, path) for one in everything for path in one.not_on_disk}
    # git knows a file by its real path, and a store may know it by another.
    for folder in (folder for site in workspace.sites for folder in site.folders):
        listing = workspace.tree.listing(folder)
        aliases = (
            join(folder, name) for name in (listing.symlinks if real(folder) == folder else listing.files)
        )
        changed |= {path for path in aliases if real(path) in changed}
    return changed | workspace.tree.overlay.keys()


def _moved_stores(workspace: Workspace, moved_from: dict[str, str], then: Tree) -> dict[str, str]:
    """Find the old folder of each store that was not there, and whose files came from one place."""
    origins = {}
    for site in workspace.sites if moved_from else ():
        votes = Counter(
            old.removesuffix(f"/{member}")
            for member in site.members
            if (old := moved_from.get(f"{site.path}/{member}", "")).endswith(f"/{member}")
        )
        if votes and not (then.listing(site.path).files or then.listing(site.path).folders):
            origin = votes.most_common(1)[0][0]
            if all(other.path != origin for other in workspace.sites):
                origins[site.path] = origin
    return origins


def _repositories(workspace: Workspace) -> dict[str, Repository]:
    for project in workspace.projects:
        if project.repository is None:
            where = "this folder" if shown(project.root) == "." else shown(project.root)
            raise MemlintError(f"--since needs git, and {where} is in no repository: use --baseline instead")
    return {project.root: project.repository for project in workspace.projects if project.repository}
