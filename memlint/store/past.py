"""A workspace as an earlier commit had it, read from git without touching the work tree."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.store.workspace import Workspace
from memlint.system.git import Change, Git, git_root
from memlint.system.paths import join, real, relative, shown, within
from memlint.system.tree import Tree


class Past(Struct):
    workspace: Workspace
    # The present path of each file or store that has moved.
    moved: dict[str, str]


def at_commit(workspace: Workspace, ref: str) -> Past:
    """Also tells `workspace`'s stores what their changed files were."""
    workspace.has_past = True
    files, changes = [], []
    for git, commit in _commits(workspace, ref):
        files += git.files_at(commit)
        changes += git.changes(commit)
    changes += _behind_symlinks(workspace, changes)
    _remember(workspace, changes)
    overlay = {change.old_path: change.old_data for change in changes}
    moved = {change.old_path: change.path for change in changes if change.path not in (None, change.old_path)}
    moved_from = {new: old for old, new in moved.items() if new}
    moved_from |= _moved_stores(workspace, moved_from, files)
    then = workspace.seen_through(Tree(files, overlay), {*overlay, *moved_from}, moved_from)
    return Past(then, {old: new for new, old in moved_from.items()})


def compare_with_head(workspace: Workspace) -> None:
    """Tell the stores what their changed files were at `HEAD`, if any rule could care."""
    workspace.has_past = True
    if any(memory.version for view in workspace.views for memory in view.memories):
        for git in _repositories(workspace):
            if commit := git.find_commit("HEAD"):
                _remember(workspace, git.changes(commit))


def _commits(workspace: Workspace, ref: str) -> Iterator[tuple[Git, str]]:
    """Each repository's commit, and that of each submodule that holds a store."""
    holders = {git_root(site.path) for site in workspace.sites}
    for git in _repositories(workspace):
        commit = git.commit(ref)
        yield git, commit
        for root in holders:
            if root and root != git.root and within(root, git.root) and (pinned := git.pinned(commit, root)):
                yield Git(root), Git(root).commit(pinned)


def _behind_symlinks(workspace: Workspace, changes: list[Change]) -> list[Change]:
    """git reports a change by the file's real path, and a store may know that file by another."""
    old_data = {change.old_path: change.old_data for change in changes}
    aliases = []
    for folder in (folder for site in workspace.sites for folder in site.folders):
        listing = workspace.tree.listing(folder)
        for name in listing.symlinks if real(folder) == folder else listing.files:
            if (data := old_data.get(real(path := join(folder, name)))) is not None:
                aliases.append(Change(path, path, data))
    return aliases


def _moved_stores(workspace: Workspace, moved_from: dict[str, str], files: list[str]) -> dict[str, str]:
    """The old folder of each store that was not there, and whose files came from one place."""
    origins = {}
    for site in workspace.sites if moved_from else ():
        votes = Counter(
            old.removesuffix(f"/{member}")
            for member in site.members
            if (old := moved_from.get(f"{site.path}/{member}", "")).endswith(f"/{member}")
        )
        if votes and not any(within(file, site.path) for file in files):
            origin = votes.most_common(1)[0][0]
            if all(other.path != origin for other in workspace.sites):
                origins[site.path] = origin
    return origins


def _repositories(workspace: Workspace) -> list[Git]:
    for area in workspace.areas:
        if area.git is None:
            where = "this folder" if shown(area.root) == "." else shown(area.root)
            raise MemlintError(f"--since needs git, and {where} is in no repository: use --baseline instead")
    return list({area.root: area.git for area in workspace.areas if area.git}.values())


def _remember(workspace: Workspace, changes: list[Change]) -> None:
    for view, loaded in zip(workspace.all_views, workspace.loaded, strict=True):
        inside = f"{view.store.path}/"
        for change in changes:
            path = relative(change.path, inside) if change.path and change.path.startswith(inside) else None
            if path in view.by_path and view.by_path[path].version:
                from memlint.store.examine import examine

                old = {path: change.old_data}
                view.store.previous[path] = examine([path], old.__getitem__, loaded.profile)[0]
