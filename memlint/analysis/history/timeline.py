"""The changes that led to one version of a repository. What is not committed counts as one last commit."""

from __future__ import annotations

import os
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from typing import Any

from memlint.analysis.history.renames import find_renames
from memlint.parse.secrets import mask
from memlint.system.commit_log import NO_PARENT, Change, CommitLog, by_last_component
from memlint.system.git import DEEPEN, GitError
from memlint.system.memo import Memo
from memlint.system.objects import Objects
from memlint.system.paths import printable, real, relative
from memlint.system.reading import UnreadableError, digest, read_bytes
from memlint.system.repository import STAGED, Repository

# Marks the id of a file on disk, which git has not hashed.
_ON_DISK = "~"


def timeline_of(repository: Repository, uses_cache: bool) -> Timeline:
    remembered = repository.history.remembered
    if repository.version not in remembered:
        remembered[repository.version] = Timeline(repository, uses_cache)
    timeline: Timeline = remembered[repository.version]
    return timeline


class Timeline:
    """Paths are relative to the repository's root. A position is a commit's place in the log."""

    def __init__(self, repository: Repository, uses_cache: bool) -> None:
        self.repository = repository
        self.objects = Objects(repository.git)
        # What others have worked out from this timeline, which never changes.
        self.remembered: dict[str, Any] = {}
        self.log = CommitLog()
        self.failure = None
        history = repository.history
        uncommitted = {}
        try:
            uncommitted = {} if repository.is_commit else history.uncommitted
            if repository.head:
                self.log = history.log(repository.head, uses_cache, mask)
        except GitError as error:
            self.failure = str(error).partition("\n")[0]
        # The position of what is not committed.
        self.now = len(self.log.ids)
        self.uncommitted = {
            path: Change(self.now, path, old, new)
            for path, (old, staged) in uncommitted.items()
            if (new := staged if repository.version == STAGED else self._id_on_disk(path)) != old
        }
        self._parsed = {self.now: self.uncommitted}
        # By position: renames from the old path to the new, and from the new to the old.
        self._renames: dict[int, dict[str, str]] = {}
        self._origins: dict[int, dict[str, str]] = {}
        # A shallow clone's answers change when it is deepened.
        self._uses_cache = uses_cache and not (self.log.is_shallow or self.failure)

    @cached_property
    def memo(self) -> Memo:
        history = self.repository.history
        if "memo" not in history.remembered:
            memo = history.remembered["memo"] = Memo(
                history.cache_name("memo") if self._uses_cache else None, mask
            )
            if (lacking := memo.get("lacking", "", list[str])) and self.repository.git.blobs(lacking[:1]):
                memo.clear()
        found: Memo = history.remembered["memo"]
        return found

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Enclose work that reads old files, so that git's process ends and the answers are saved."""
        try:
            yield
        finally:
            self.objects.close()
        if self.objects.lacking:
            self.memo.recall("lacking", "", list[str], lambda: [min(self.objects.lacking)])
        self.memo.save()

    @property
    def gap(self) -> str | None:
        """Say what part of the history cannot be seen."""
        if self.failure:
            return f"git's history cannot be read, so what changed in it is unknown: {self.failure}"
        if self.log.is_shallow:
            return f"this clone is shallow, so what changed before its first commit is unknown: {DEEPEN}"
        if self.memo.get("lacking", "", list[str]):
            return (
                "this partial clone lacks some old files, so what changed in them is unknown:"
                " fetch them with `git fetch --refetch --no-filter`"
            )
        return None

    def commit(self, position: int) -> str | None:
        return self.log.ids[position] if position < self.now else None

    def is_cut_off(self, position: int) -> bool:
        """Tell whether the history ends here before its real start.

        The commit at which a shallow clone ends seems to have added every file.
        """
        return self.log.is_shallow and position < self.now and self.log.first_parents[position] == NO_PARENT

    @cached_property
    def position_of(self) -> dict[str, int]:
        return dict(zip(self.log.ids, range(self.now), strict=True))

    @cached_property
    def mainline(self) -> list[int]:
        """The last commit and its first parents, oldest first."""
        found, position = [], self.position_of.get(self.log.head, NO_PARENT)
        while position != NO_PARENT:
            found.append(position)
            position = self.log.first_parents[position]
        return found[::-1]

    def commit_at(self, time: float) -> str | None:
        """Find the commit that was the last one at a time."""
        count = bisect_right(self._mainline_times, time)
        return self.log.ids[self.mainline[count - 1]] if count else None

    def positions(self, path: str) -> list[int]:
        committed = self.log.positions.get(path, [])
        return [*committed, self.now] if path in self.uncommitted else committed

    def tracked_path(self, absolute: str) -> str:
        """Give a file's path in the repository if it was ever committed, under this name or another."""
        root = self.repository.root
        path = relative(absolute, root)
        if path not in self.log.positions:
            path = relative(real(absolute), root)
        is_committed = path in self.log.positions or path in self._sources(self.now)
        return path if is_committed and self.exists(path) else ""

    def stamp(self, path: str) -> str:
        """Give a text that changes whenever the file does."""
        if path in self.uncommitted:
            return f"{self.log.head} {self.uncommitted[path].new}"
        ids = self.log.ids
        return digest(
            "".join([ids[position] for position in self.log.positions.get(path, ())]).encode()
        ).hex()

    def changed_since(self, commit: str) -> set[str]:
        """List the files that may differ between a commit and the last one."""
        last = self.now - 1
        if commit == self.log.head:
            return set()
        # After one plain commit, which is the usual case, git need not be asked.
        if self.log.ids[last - 1 :] == [commit, self.log.head] and self.log.first_parents[last] == last - 1:
            return set(self.changes_in(last))
        return set(self.repository.git.fields("diff-tree", "-r", "-z", "--name-only", commit, self.log.head))

    def changes_in(self, position: int) -> dict[str, Change]:
        if position not in self._parsed:
            self._parsed[position] = {change.path: change for change in self.log.changes_in(position)}
        return self._parsed[position]

    def changes_to(self, path: str) -> Iterator[Change]:
        """Newest first."""
        return (self.changes_in(position)[path] for position in reversed(self.positions(path)))

    def lineage(self, path: str) -> Iterator[Change]:
        """Yield the changes that made a file, newest first, through renames."""
        changes = self.changes_to(path)
        while change := next(changes, None):
            if not change.new:
                continue
            if not change.old and (source := self._sources(change.position).get(change.path)):
                position = change.position
                changes = iter([one for one in self.changes_to(source) if one.position < position])
                change = Change(position, change.path, self.changes_in(position)[source].old, change.new)
            yield change
            if not change.old:
                return

    def renames(self, position: int) -> dict[str, str]:
        """Map the old path of each file that a commit renamed to its new one."""
        if position not in self._renames:
            changes = [
                change for change in self.changes_in(position).values() if not (change.old and change.new)
            ]
            found: dict[str, str] = {}
            if any(change.old for change in changes) and any(change.new for change in changes):
                commit = self.commit(position)
                stamp = "" if commit else digest(repr(changes).encode()).hex()
                found = self.memo.recall(
                    f"renames {commit}", stamp, dict[str, str], lambda: find_renames(changes, self.read)
                )
            self._renames[position] = found
        return self._renames[position]

    @cached_property
    def deleted(self) -> dict[str, list[str]]:
        """By name, each file and folder from which something was ever deleted."""
        recent = by_last_component({path for path, change in self.uncommitted.items() if not change.new})
        known = self.log.deleted
        return known | {name: sorted({*paths, *known.get(name, ())}) for name, paths in recent.items()}

    @cached_property
    def present(self) -> dict[str, list[str]]:
        """By name, each file and folder of this version."""
        return by_last_component(set(map(printable, self.repository.paths)))

    def was_deleted(self, cited: str) -> bool:
        """Tell quickly whether anything of that name ever was."""
        return cited.rstrip("/").rpartition("/")[2] in self.deleted

    def exists(self, path: str) -> bool:
        if not path.endswith("/"):
            return path in self.repository.paths
        return path in self.present.get(path[:-1].rpartition("/")[2], ())

    def read(self, blob: str) -> bytes | None:
        """Read a `Change`'s content."""
        if blob.startswith(_ON_DISK):
            return self.read_now(blob.partition(" ")[2])
        return self.objects.read(blob) if blob else b""

    def read_at(self, commit: str, path: str) -> bytes | None:
        return self.read(blob) if (blob := self.objects.find(commit, path)) else None

    def read_now(self, path: str) -> bytes | None:
        repository = self.repository
        if path not in repository.not_on_disk:
            try:
                return read_bytes(f"{repository.root}/{path}")
            except UnreadableError:
                # A sparse checkout leaves files out.
                if path in self.uncommitted or os.path.lexists(f"{repository.root}/{path}"):
                    return None
        return self.read(repository.entries[path][1]) if path in repository.entries else None

    def _sources(self, position: int) -> dict[str, str]:
        if position not in self._origins:
            self._origins[position] = {new: old for old, new in self.renames(position).items()}
        return self._origins[position]

    @cached_property
    def _mainline_times(self) -> list[int]:
        """In order, even where a clock was wrong."""
        return list(accumulate((self.log.times[position] for position in reversed(self.mainline)), min))[::-1]

    def _id_on_disk(self, path: str) -> str:
        try:
            status = os.lstat(f"{self.repository.root}/{path}")
        except OSError:
            return ""
        return f"{_ON_DISK}{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns} {path}"
