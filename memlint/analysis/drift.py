"""Drift: the code that a memory cites has changed since the memory was verified."""

import posixpath
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.system.paths import relative


class Drift(Struct, frozen=True):
    # Relative to the root of the repository.
    path: str
    change: Literal["modified", "deleted"]


def find_drift(aged: list[tuple[StoreView, Document, int]]) -> dict[str, list[Drift]]:
    """By absolute path, for memories given with their ages."""
    citing = [
        (view, memory, view.today - age, cited)
        for view, memory, age in aged
        if (cited := _cited(view, memory))
    ]
    first_day = min((day for _, _, day, _ in citing), default=0)
    histories = {view.history for view, _, _, _ in citing if view.history}
    changes = {
        path: change for history in histories for path, change in history.changes_after(first_day).items()
    }
    found: dict[str, list[Drift]] = {}
    for view, memory, day, cited in citing:
        for path in sorted(cited & changes.keys()):
            changed_on, gone = changes[path]
            if changed_on > day:
                drift = Drift(relative(path, view.store.root), "deleted" if gone else "modified")
                found.setdefault(view.store.path_of(memory), []).append(drift)
    return found


def _cited(view: StoreView, memory: Document) -> set[str]:
    """The absolute paths that a memory's citations could mean. Other memories are not code."""
    if view.history is None:
        return set()
    folders = (view.store.root, posixpath.dirname(view.store.path_of(memory)))
    paths = {posixpath.normpath(f"{folder}/{path}") for path in _paths(view, memory) for folder in folders}
    return {path for path in paths if relative(path, view.store.path) not in view.by_path}


def _paths(view: StoreView, memory: Document) -> Iterator[str]:
    yield from memory.citations
    for link in memory.links:
        if not link.wiki and view.resolve(memory, link).document is None:
            yield link.target
