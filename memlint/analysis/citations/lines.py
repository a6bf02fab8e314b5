"""Where a cited line is now."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from typing import Literal

from msgspec import Struct

from memlint.analysis.history.timeline import Timeline
from memlint.system.commit_log import Change

# A reader who lands this close finds the line.
NEAR = 5
_CONTEXT = 6
_MOST_COPIES = 200
_FILES_KEPT = 32
# `edited` is a changed line in its old place. With `unknown`, nothing can be proved.
State = Literal["same", "near", "edited", "moved", "removed", "unknown"]
_IN_PLACE = ("same", "near", "edited")


class LineFate(Struct, frozen=True, array_like=True):
    state: State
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
                return at - distance if 0 <= at - distance < len(self.lines) else None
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


def _state(old: Lines, new: Lines, index: int) -> State:
    at = new.find(old, index)
    if at == index:
        return "same"
    if at is not None:
        return "near" if abs(at - index) <= NEAR and index < len(new.lines) else "moved"
    at = new.find_edited(old, index)
    if index < len(new.lines):
        around = new.lines[max(index - NEAR, 0) : index + NEAR + 1]
        if old.lines[index] in around:
            return "near"
        if at is not None and abs(at - index) <= NEAR:
            return "edited"
        if at is None and any(_alike(old.lines[index], line) for line in around):
            return "edited"
    return "removed" if _start(old, new, index) is None else "moved"


def _start(old: Lines, new: Lines, index: int) -> int | None:
    """Find a line by its text, or else by its neighbours if what stands there is like it."""
    if (at := new.find(old, index)) is not None:
        return at
    at = new.find_edited(old, index)
    return at if at is not None and _alike(old.lines[index], new.lines[at]) else None


def _alike(one: bytes, other: bytes) -> bool:
    words, other_words = (set(re.findall(rb"\w+", line)) for line in (one, other))
    return one == other or 2 * len(words & other_words) > len(words | other_words) - 1 > 0


def _renumbered(old: Lines, new: Lines, numbers: str) -> str | None:
    parts, last = re.split(r"(\d+)", numbers), 0
    for place in range(1, len(parts), 2):
        index = min(int(parts[place]), len(old.lines)) - 1
        is_end = parts[place - 1].startswith(("-", "–"))
        at = _start(old, new, index)
        if at is None and is_end:
            at = new.find_edited(old, index)
        if at is None or (is_end and at < last):
            return None
        parts[place], last = str(at + 1), at
    return "".join(parts)
