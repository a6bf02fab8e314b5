"""Check a store's citations against its repository."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec import msgpack

from memlint.analysis.citations.describe import describe
from memlint.analysis.citations.lines import LineFinder
from memlint.analysis.citations.origins import Origin, Suspects, find_origins
from memlint.analysis.citations.paths import Target, target_of
from memlint.analysis.citations.symbols import Symbols
from memlint.analysis.history.timeline import Timeline
from memlint.model.document import INDEX_NAME, Document
from memlint.model.evidence import Evidence
from memlint.parse.citations import split_lines
from memlint.parse.dates import read_time
from memlint.parse.source import source_text
from memlint.system.paths import join, parent, printable, upward
from memlint.system.reading import UnreadableError, digest

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView

# Code that a memory cites is often committed within a day after it.
_DAY = 86_400
# A name that more files have says too little.
_MOST_MEANINGS = 8


def find_evidence(view: StoreView, timeline: Timeline, citing: list[Document]) -> dict[str, list[Evidence]]:
    """By path in the store, list what each memory cites that has moved or gone."""
    # By a memory's absolute path: the digest of its text, and the answer for it.
    answers: dict[str, tuple[bytes, list[Evidence]]] = timeline.remembered.setdefault("evidence", {})
    paths = [view.store.path_of(memory) for memory in citing]
    changed = {
        path: memory
        for path, memory in zip(paths, citing, strict=True)
        if answers.get(path, [b""])[0] != memory.digest
    }
    if changed and timeline.now:
        with timeline.reading():
            found = _check(view, timeline, changed)
        answers |= {path: (memory.digest, found.get(path, [])) for path, memory in changed.items()}
    return {
        memory.path: answers[path][1]
        for path, memory in zip(paths, citing, strict=True)
        if path in answers and answers[path][1]
    }


def text_of(view: StoreView, path: str) -> str:
    try:
        return source_text(view.tree.read(path))[0]
    except UnreadableError:
        return ""


def _check(view: StoreView, timeline: Timeline, memories: dict[str, Document]) -> dict[str, list[Evidence]]:
    symbols: Symbols = timeline.remembered.setdefault("symbols", Symbols(timeline))
    names = {name for memory in memories.values() if memory.citations for name in memory.citations.symbols}
    missing = symbols.missing(names) if names else set()
    origins: dict[str, list[Origin]] = {}
    unknown = {}
    for path, suspects in _suspects(view, timeline, memories, missing):
        stamp = digest(msgpack.encode(suspects)).hex()
        known = timeline.memo.get(f"origins {printable(path)}", stamp, list[Origin])
        if known is None or any(one.commit not in timeline.position_of for one in known):
            unknown[path] = suspects, stamp
        else:
            origins[path] = known
    if unknown:
        asked = [(suspects, partial(text_of, view, path)) for path, (suspects, _) in unknown.items()]
        for path, found in zip(unknown, find_origins(timeline, symbols, asked, view.progress), strict=True):
            timeline.memo.put(f"origins {printable(path)}", unknown[path][1], found)
            origins[path] = found
    unseen = _out_of_sight(view, timeline, {one.path for found in origins.values() for one in found})
    lines = LineFinder(timeline)
    return {
        path: describe(
            timeline, symbols, lines, parent(path), [one for one in found if one.path not in unseen]
        )
        for path, found in origins.items()
        if found
    }


def _out_of_sight(view: StoreView, timeline: Timeline, paths: set[str]) -> set[str]:
    """Pick the paths that git no longer has, and that may well be there for whoever reads the memory.

    They are ignored now, or lie behind a symlink or in a submodule.
    """
    known: dict[str, bool] = timeline.remembered.setdefault("out of sight", {})
    unknown = sorted(path for path in paths - known.keys() if not timeline.exists(path))
    # git has a symlink or a submodule as a file, and will not say what it ignores behind one.
    behind = {path for path in unknown if any(map(timeline.exists, upward(parent(path))))}
    ignored = timeline.repository.would_ignore([path for path in unknown if path not in behind])
    for path in unknown:
        known[path] = view.files.exists(path.rstrip("/")) if path in behind else path in ignored
    return {path for path in paths if known.get(path)}


def _suspects(
    view: StoreView, timeline: Timeline, memories: dict[str, Document], missing: set[str]
) -> Iterator[tuple[str, Suspects]]:
    root, deleted = timeline.repository.root, timeline.deleted
    own_files = {memory.file_name for memory in view.store.documents if "/" not in memory.path}

    @cache
    def present(target: Target) -> list[str]:
        return sorted(target.among(timeline.present))

    for path, memory in memories.items():
        if not (citations := memory.citations):
            continue
        folder = parent(path)
        paths, lines = {}, {}
        for cited in citations.paths:
            if timeline.was_deleted(cited) and cited not in own_files:
                target = target_of(cited, folder, root)
                if not present(target) and (were := target.among(deleted)):
                    paths[cited] = were[:_MOST_MEANINGS]
        for cited in citations.lines:
            file = split_lines(cited)[0]
            target = target_of(file, folder, root)
            meanings = paths.get(file) or present(target)
            meanings = [target.path] if target.path in meanings else meanings
            if len(meanings) <= _MOST_MEANINGS and any(len(timeline.positions(one)) > 1 for one in meanings):
                lines[cited] = meanings
        symbols = [name for name in citations.symbols if name in missing]
        if paths or lines or symbols:
            tracked = timeline.tracked_path(path)
            times, lines_at = [*filter(None, map(read_time, citations.dates))], None
            if not tracked:
                saved = _saved(path)
                times = times or [saved]
                # Only the file's time is sure to be that of its line numbers.
                lines_at = timeline.commit_at(saved + _DAY) if saved + _DAY < time.time() else None
            moments = sorted({moment for start in times for moment in (start, start + _DAY)}, reverse=True)
            dated = list(dict.fromkeys(filter(None, map(timeline.commit_at, moments))))
            is_part = memory.role == "sub-index" and view.index
            index = timeline.tracked_path(join(view.store.path, INDEX_NAME)) if is_part else ""
            stamp = f"{memory.digest.hex()} {timeline.stamp(tracked)} {index and timeline.stamp(index)}"
            yield path, Suspects(tracked, stamp, paths, lines, symbols, dated, lines_at, index)


def _saved(path: str) -> int:
    with suppress(OSError):
        return int(os.stat(path).st_mtime)
    return int(time.time())
