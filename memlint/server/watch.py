"""Noticing what has changed on disk since a workspace was loaded.

The server looks for itself, since many editors watch no files and none watches git.
"""

import os
import time
from collections.abc import Iterable

from memlint.config.files import CARDS_CONFIG_NAME, CONFIG_NAME
from memlint.system.git import GitError
from memlint.system.history import History
from memlint.system.paths import join, upward
from memlint.system.tree import Tree
from memlint.workspace.workspace import Workspace

CONFIG_NAMES = (CONFIG_NAME, "pyproject.toml")
# A file's times come from a clock that may lag by a tick.
_TICK_NS = 20_000_000


class Watch:
    def __init__(self, tree: Tree, folder: str) -> None:
        """Make it before anything is read through `tree`. A configuration may lie in or above `folder`."""
        self._tree = tree
        self._since = time.time_ns() - _TICK_NS
        self._stamps: dict[str, int | None] = {}
        self._configs = [join(above, name) for above in upward(folder) for name in CONFIG_NAMES]

    def touched(self, paths: Iterable[str]) -> list[str]:
        """Pick the paths that were written, made or deleted since the last look."""
        found = []
        for path in paths:
            stamp: int | None
            try:
                status = os.stat(path)
            except (OSError, ValueError):
                stamp, is_recent = None, False
            else:
                stamp = hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
                is_recent = status.st_ctime_ns >= self._since
            if self._stamps[path] != stamp if path in self._stamps else is_recent:
                found.append(path)
            self._stamps[path] = stamp
        return found

    def is_outdated(self, workspace: Workspace | None, members: set[str], also: Iterable[str]) -> bool:
        """Tell whether anything has changed besides the text of `members`. `also` are more files to watch."""
        # Saving a file often touches its folder, and leaves the same names there.
        listed = self._tree.listed
        if any(Tree().listing(folder) != listed[folder] for folder in self.touched(listed)):
            return True
        others = {*self._configs, *also}
        for project in workspace.projects if workspace else ():
            if project.repository is None:
                continue
            try:
                then = _state(project.repository.history, members)
                if _state(History(project.repository.git), members) != then:
                    return True
            except GitError:
                continue  # the rules that need git say so
            others.update(then[1])
        return bool(self.touched(others.union(_settings(workspace) if workspace else ()) - members))


def _state(history: History, members: set[str]) -> tuple[str | None, set[str]]:
    """Give the last commit, and the other files that differ from it, which may be cited code."""
    uncommitted = {join(history.git.root, path) for path in history.uncommitted}
    return history.head, uncommitted - members


def _settings(workspace: Workspace) -> Iterable[str]:
    for project in workspace.projects:
        yield from filter(None, (project.config_file.path, project.config.baseline))
    for record in workspace.records:
        store = record.store
        yield join(store.path, CARDS_CONFIG_NAME)
        yield from (one.path for one in (*store.registries.values(), store.schema) if one)
