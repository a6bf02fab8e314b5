"""A workspace as an earlier commit had it, read from git without touching the work tree."""

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.store.workspace import Workspace
from memlint.system.git import Change, Git
from memlint.system.paths import relative, shown
from memlint.system.tree import Tree


class Past(Struct):
    workspace: Workspace
    # The present path of each file that has moved.
    moved: dict[str, str]


def at_commit(workspace: Workspace, ref: str) -> Past:
    """Also tells `workspace`'s stores what their changed files were."""
    files, changes = [], []
    for git in _repositories(workspace):
        commit = git.commit(ref)
        files += git.files_at(commit)
        changes += git.changes(commit)
    _remember(workspace, changes)
    overlay = {change.old_path: change.old_data for change in changes}
    moved = {change.old_path: change.path for change in changes if change.path not in (None, change.old_path)}
    moved_from = {new: old for old, new in moved.items() if new}
    then = workspace.seen_through(Tree(files, overlay), set(overlay), moved_from)
    return Past(then, {old: new for new, old in moved_from.items()})


def compare_with_head(workspace: Workspace) -> None:
    """Tell the stores what their changed files were at `HEAD`, if any rule could care."""
    if any(memory.version for view in workspace.views for memory in view.memories):
        for git in _repositories(workspace):
            if commit := git.find_commit("HEAD"):
                _remember(workspace, git.changes(commit))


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
