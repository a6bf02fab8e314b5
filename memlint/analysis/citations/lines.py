"""Where a cited line is now."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property

from msgspec import Struct

from memlint.analysis.history.timeline import Timeline
from memlint.system.commit_log import Change

# A reader who lands this close finds the line.
NEAR = 5
_CONTEXT = 6
_MOST_COPIES = 200
_FILES_KEPT = 32
_IN_PLACE = ("same", "near", "edited")


class LineFate(Struct, frozen=True, array_like=True):
    # `same`, `near`, `edited`, `moved`, `removed`, or `unknown` where nothing can be proved.
    state: str
    # The citation's line numbers as they should be now, such as `:34-40`, if all are known.
    to: str | None = None
    # Empty for a change that is not committed.
    commit: str = ""


class Lines:
    def __init__(self, data: bytes) -> None:
        self.lines = [
            line.strip() for line in data.removeprefix(b"\xef\xbb\xbf").removesuffix(b"\n").split(b"\n")
        ]

    @cached_property
    def places(self) -> dict[bytes, list[int]]:
        places = defaultdict(list)
        for index, line in enumerate(self.lines):
            places[line].append(index)
        return dict(places)

    def find(self, old: "Lines", index: int) -> int | None:
        """Find where a line of an older version is. Its neighbours decide between copies."""
        line = old.lines[index]
        copies = self.places.get(line, [])
        if len(copies) == len(old.places[line]) == 1 and len(line) > 8:
            return copies[0]
        nearest = sorted(copies, key=lambda at: abs(at - index))[:_MOST_COPIES]
        context = [
            (step, text)
            for step in range(-min(_CONTEXT, index), min(_CONTEXT + 1, len(old.lines) - index))
            if step and (text := old.lines[index + step])
        ]
        # Each neighbour's text votes for the copies that have it in the same place.
        votes = Counter(
            at - step for step, text in context for at in self.places.get(text, ())[:_MOST_COPIES]
        )
        ranked = sorted(((votes[at], at) for at in nearest), key=lambda one: -one[0])
        if not ranked:
            return None
        best, at = ranked[0]
        is_clear = best >= 2 and (len(ranked) == 1 or best > ranked[1][0])
        return at if is_clear or at == index else None

    def find_edited(self, old: "Lines", index: int) -> int | None:
        """Find the place of a line whose text has changed, from the nearest neighbour that has not."""
        for distance in (1, -1, 2, -2, 3, -3):
            beside = index + distance
            if (
                0 <= beside < len(old.lines)
                and old.lines[beside]
                and (at := self.find(old, beside)) is not None
            ):
                return at - distance
        return None


class LineFinder:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._read: dict[str, Lines | None] = {}

    def fate(self, commit: str, old_path: str, path: str, numbers: str) -> LineFate:
        """Follow lines such as `:12-20`, of `old_path` at `commit`, into today's `path`."""
        return self._timeline.memo.recall(
            f"line {commit} {old_path}{numbers}",
            self._timeline.stamp(path),
            LineFate,
            lambda: self._follow(commit, old_path, path, numbers),
        )

    def _follow(self, commit: str, old_path: str, path: str, numbers: str) -> LineFate:
        timeline = self._timeline
        old = self._lines(timeline.objects.find(commit, old_path) or "")
        new = self._lines(f"~ {path}")
        first = int(re.findall(r"\d+", numbers)[0]) - 1
        if not old or not new or not 0 <= first < len(old.lines):
            return LineFate("unknown")
        state = _state(old, new, first)
        if state == "same":
            return LineFate(state)
        in_place = ("same",) if state in ("near", "edited") else _IN_PLACE
        # Later commits to the file do not change which one took the line from its place.
        question = f"culprit {commit} {old_path}:{first}"
        culprit = timeline.memo.get(question, in_place[-1], str)
        if not culprit or culprit not in timeline.position_of:
            written = timeline.position_of[commit]
            changes = list(timeline.lineage(path))
            changes = [one for one in changes if one.position > written] or changes[:1]
            if not changes:
                return LineFate("unknown")

            def was_in_place(change: Change) -> bool:
                before = self._lines(change.old)
                return before is not None and _state(old, before, first) in in_place

            found = changes[bisect_left(changes, True, hi=len(changes) - 1, key=was_in_place)]
            culprit = timeline.commit(found.position) or ""
            timeline.memo.put(question, in_place[-1], culprit)
        return LineFate(state, _renumbered(old, new, numbers), culprit)

    def _lines(self, blob: str) -> Lines | None:
        if blob not in self._read:
            if len(self._read) > _FILES_KEPT:
                self._read.clear()
            data = self._timeline.read(blob)
            self._read[blob] = Lines(data) if data and b"\0" not in data else None
        return self._read[blob]


def _state(old: Lines, new: Lines, index: int) -> str:
    at = new.find(old, index)
    if at == index:
        return "same"
    if at is not None:
        return "near" if abs(at - index) <= NEAR and index < len(new.lines) else "moved"
    if index >= len(new.lines):
        return "removed" if new.find_edited(old, index) is None else "moved"
    if any(abs(copy - index) <= NEAR for copy in new.places.get(old.lines[index], ())):
        return "near"
    at = new.find_edited(old, index)
    if at is None:
        # With its neighbours gone too, a line that starts as it did was still only edited.
        start = old.lines[index][: max(len(old.lines[index]) // 2, 8)]
        around = new.lines[max(index - NEAR, 0) : index + NEAR + 1]
        return (
            "edited" if len(old.lines) == 1 or any(line.startswith(start) for line in around) else "removed"
        )
    return "edited" if abs(at - index) <= NEAR else "moved"


def _renumbered(old: Lines, new: Lines, numbers: str) -> str | None:
    parts, last = [], 0
    for part in re.split(r"(\d+)", numbers):
        if not part.isdigit():
            parts.append(part)
            continue
        index = min(int(part), len(old.lines)) - 1
        at = new.find(old, index)
        at = new.find_edited(old, index) if at is None else at
        is_end = parts[-1].startswith(("-", "–"))
        if at is None or not 0 <= at < len(new.lines) or (is_end and at < last):
            return None
        parts.append(str(at + 1))
        last = at
    return "".join(parts)
