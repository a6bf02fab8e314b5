"""Which cited names stand nowhere in the code, where they were defined, and what removed them."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct

from memlint.analysis.history.timeline import Timeline
from memlint.parse.definitions import definition_line, is_code, names_in
from memlint.system.commit_log import NO_PARENT, Change
from memlint.system.git import GitError
from memlint.system.paths import printable

# `git grep` takes time for each pattern, so more names than this are looked up in an index of all words.
_FEW = 12
_MOST_SEARCHES = 3
_MOST_NAMES = 50_000


class _Sightings(Struct, array_like=True):
    """A file in which each name stood, or nothing, as of a commit and the uncommitted files' ids."""

    head: str = ""
    uncommitted: dict[str, str] = {}
    files: dict[str, str] = {}


class Symbols:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._sightings: _Sightings | None = None
        self._index: dict[bytes, str] | None = None
        self._searches = 0

    def missing(self, names: set[str]) -> set[str]:
        """Pick the names that no file of code has now."""
        timeline = self._timeline
        side = "past" if timeline.repository.is_commit else timeline.repository.version
        known = self._sightings or timeline.memo.get("sightings", side, _Sightings) or _Sightings()
        sightings = self._sightings = self._sightings or self._updated(known)
        if unknown := names - sightings.files.keys():
            if len(sightings.files) > _MOST_NAMES:
                sightings.files = {name: file for name, file in sightings.files.items() if name in names}
            sightings.files |= self._search(unknown)
        if unknown or sightings is not known:
            timeline.memo.put("sightings", side, sightings)
        return {name for name in names if not sightings.files[name]}

    def definers(
        self, wanted: set[tuple[str, str]], progress: Callable[[int, int], None] | None
    ) -> dict[tuple[str, str], str]:
        """For pairs of a commit and a missing name, find a file that defined it there, or nothing."""
        timeline = self._timeline
        known = {pair: timeline.memo.get(f"defined {pair}", "", str) for pair in wanted}
        unknown = [pair for pair, path in known.items() if path is None]
        names = {name.encode() for _, name in unknown}
        files: dict[str, set[str]] = {}
        changes = self._replaced({commit for commit, _ in unknown})
        seen: set[bytes] = set()
        for done, change in enumerate(changes):
            if not done or change.path != changes[done - 1].path:
                seen = set()
            # Most lines are those of the file's version before.
            lines = set((timeline.read(change.old) or b"").split(b"\n")) - seen
            seen |= lines
            data = b"\n".join(lines)
            for name in map(bytes.decode, names & names_in(change.path, data)):
                if definition_line(change.path, data, name) is not None:
                    files.setdefault(name, set()).add(change.path)
            if progress:
                progress(done + 1, len(changes))
        for commit, name in unknown:
            paths = sorted(files.get(name, ()))
            known[commit, name] = next(
                (one for one in paths if _defines(one, timeline.read_at(commit, one), name)), ""
            )
            if commit != timeline.log.head:
                timeline.memo.put(f"defined {commit, name}", "", known[commit, name])
        return {pair: path for pair, path in known.items() if path}

    def removal(self, name: str, path: str) -> tuple[str, int] | None:
        """Follow a definition from file to file. Give its last file, and the commit that removed it."""
        timeline = self._timeline
        trail = set()
        while path not in trail:
            trail.add(path)
            step = timeline.memo.recall(
                f"removed {name} {path}",
                timeline.stamp(path),
                list[str],
                lambda: self._step(name, path),  # noqa: B023
            )
            if not step:
                return None
            commit, successor = step
            if not successor or successor in trail:
                break
            path = successor
        return path, timeline.position_of[commit] if commit else timeline.now

    def _step(self, name: str, path: str) -> list[str]:
        """Find the last commit that took a definition out of a file, and the file that it put it in."""
        timeline = self._timeline
        for change in timeline.changes_to(path):
            if _defines(path, timeline.read(change.old), name):
                after = timeline.read(change.new)
                # Then the name only seems to be missing, because its file cannot be read.
                if after is None or _defines(path, after, name):
                    break
                others = (one for one in timeline.changes_in(change.position).values() if is_code(one.path))
                moved = (one.path for one in others if _defines(one.path, timeline.read(one.new), name))
                commit = timeline.commit(change.position)
                return [commit or "", next(moved, "") if commit else ""]
        return []

    def _replaced(self, commits: set[str]) -> list[Change]:
        """List the changes that replaced a file of code as one of these commits had it, by path."""
        timeline = self._timeline
        if not commits:
            return []
        mainline = set(timeline.mainline)
        moments = set()
        for commit in commits:
            position = timeline.position_of[commit]
            moments.add(position)
            # A commit on a branch has the files of the commit that it forked from.
            while position not in mainline and position != NO_PARENT:
                position = timeline.log.first_parents[position]
            moments.add(position)
        ordered = sorted(moments)
        found = []
        committed = timeline.log.positions if ordered[0] < timeline.now - 1 else ()
        for path in filter(is_code, sorted({*committed, *timeline.uncommitted})):
            positions = timeline.positions(path)
            for before, position in zip([NO_PARENT, *positions], positions, strict=False):
                if bisect_left(ordered, before) < bisect_left(ordered, position):
                    found.append(timeline.changes_in(position)[path])
        return [change for change in found if change.old]

    def _updated(self, known: _Sightings) -> _Sightings:
        """Bring sightings up to date by reading only the files that have changed."""
        timeline = self._timeline
        head, uncommitted = timeline.log.head, {path: one.new for path, one in timeline.uncommitted.items()}
        if (known.head, known.uncommitted) == (head, uncommitted):
            return known
        changed = {path for path, _ in known.uncommitted.items() ^ uncommitted.items()}
        try:
            changed |= timeline.changed_since(known.head) if known.files else set()
        except GitError:  # that commit has been pruned
            return _Sightings(head, uncommitted)
        files = {name: file for name, file in known.files.items() if file not in changed}
        doubtful = {name.encode() for name in known.files if not files.get(name)}
        for path, names in self._names(changed if doubtful else ()):
            files |= dict.fromkeys(map(bytes.decode, doubtful & names), path)
        return _Sightings(head, uncommitted, files)

    def _search(self, names: set[str]) -> dict[str, str]:
        repository = self._timeline.repository
        self._searches += 1
        index = self._index
        if index is None:
            index = {}
            paths: Iterable[str] = repository.paths
            if len(names) <= _FEW and self._searches <= _MOST_SEARCHES and not repository.is_commit:
                paths = repository.files_with(name.rpartition(" ")[2] for name in names)
            else:
                self._index = index
            for path, found in self._names(paths):
                index |= dict.fromkeys(found, path)
        return {name: index.get(name.encode(), "") for name in names}

    def _names(self, paths: Iterable[str]) -> Iterator[tuple[str, set[bytes]]]:
        timeline = self._timeline
        for path in sorted(paths):
            if is_code(path) and path in timeline.repository.paths:
                yield printable(path), names_in(path, timeline.read_now(path) or b"")


def _defines(path: str, data: bytes | None, name: str) -> bool:
    return bool(data) and definition_line(path, data or b"", name) is not None
