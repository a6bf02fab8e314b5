"""Which commit changed which file: one walk over git's history, which later commits only add to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date

from msgspec import Struct

from memlint.system.git import Git

_FORMAT = "--format=%x00%m%H %ct %cs %P"
_OPTIONS = (
    "-z",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--left-right",
    "--topo-order",
    "--reverse",
    _FORMAT,
)
_SUBMODULE = "160000"
NO_PARENT = -1


class Change(Struct, frozen=True, gc=False):
    # The commit's place in the log.
    position: int
    path: str
    # The ids of the file's content before and after. Empty where there is no file.
    old: str
    new: str


class CommitLog(Struct, array_like=True):
    """Commits by position, oldest first. Those of a merged branch stand just before the merge."""

    head: str = ""
    is_shallow: bool = False
    # Empty for a commit that `head` no longer reaches, as after an amend.
    ids: list[str] = []
    times: list[int] = []
    days: list[int] = []
    first_parents: list[int] = []
    # For each commit, NUL and "PATH NUL OLD:NEW" for each file. Text is far quicker to load than objects.
    files: list[str] = []
    # By path, the commits that changed it.
    positions: dict[str, list[int]] = {}
    # By its last component, each file and folder from which something was ever deleted.
    deleted: dict[str, list[str]] = {}

    def changes_in(self, position: int) -> list[Change]:
        fields = self.files[position].split("\0")
        return [
            Change(position, path, *ids.split(":"))
            for path, ids in zip(fields[1::2], fields[2::2], strict=True)
        ]

    def moved_to(self, git: Git, head: str, is_shallow: bool, mask: Callable[[str], str]) -> CommitLog:
        """Make the log of another commit, asking git only for the commits in which the two differ."""
        log = CommitLog(
            head,
            is_shallow,
            *(list(column) for column in (self.ids, self.times, self.days, self.first_parents, self.files)),  # type: ignore[arg-type]
        )
        log.positions, log.deleted = dict(self.positions), dict(self.deleted)
        output = git.run("log", *_OPTIONS, f"{self.head}...{head}" if self.head else head, "--")
        known = dict(zip(log.ids, range(len(log.ids)), strict=True))
        added: dict[str, list[int]] = {}
        dropped: dict[str, set[int]] = {}
        deleted = set()
        commits = list(_commits(output))
        # A file's name may be a secret too, and the log is cached.
        paths = list({path for _, files in commits for path, _, _ in files})
        masked = {path: mask(path) for path in paths} if mask(listed := "\n".join(paths)) != listed else {}
        for header, written in commits:
            files = [(masked.get(path, path), old, new) for path, old, new in written]
            commit, time, day, *parents = header[1:].split()
            if header[0] == "<":
                log.ids[known[commit]] = log.files[known[commit]] = ""
                for path, _, _ in files:
                    dropped.setdefault(path, set()).add(known[commit])
                continue
            position = known[commit] = len(log.ids)
            log.ids.append(commit)
            log.times.append(int(time))
            log.days.append(date.fromisoformat(day).toordinal() if len(day) == 10 else 1)
            log.first_parents.append(known.get(parents[0], NO_PARENT) if parents else NO_PARENT)
            log.files.append("".join(f"\0{path}\0{old}:{new}" for path, old, new in files))
            for path, _, new in files:
                added.setdefault(path, []).append(position)
                if not new:
                    deleted.add(path)
        for path, positions in dropped.items():
            log.positions[path] = [position for position in log.positions[path] if position not in positions]
        for path, more in added.items():
            log.positions[path] = log.positions.get(path, []) + more
        for name, paths in by_last_component(deleted).items():
            log.deleted[name] = sorted({*log.deleted.get(name, ()), *paths})
        return log


def by_last_component(files: set[str] | frozenset[str]) -> dict[str, list[str]]:
    """Index files, and the folders that hold them, by name. A folder's path ends in `/`."""
    named: dict[str, list[str]] = {}
    folders = {""}
    for path in files:
        folder, _, name = path.rpartition("/")
        named.setdefault(name, []).append(path)
        while folder not in folders:
            folders.add(folder)
            above, _, name = folder.rpartition("/")
            named.setdefault(name, []).append(f"{folder}/")
            folder = above
    return named


def _commits(output: bytes) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """Yield each commit's header, with the path and the old and new id of each file."""
    fields = iter(output.decode(errors="replace").split("\0"))
    header = ""
    files: list[tuple[str, str, str]] = []
    for field in fields:
        if field.startswith((":", "\n:")):
            path, (*modes, old, new, status) = next(fields), field.strip("\n:").split()
            if _SUBMODULE not in modes:
                files.append((path, "" if status == "A" else old, "" if status == "D" else new))
        elif field.strip():
            if header:
                yield header, files
            header, files = field, []
    if header:
        yield header, files
