"""Prove from git's history that what a memory cites has moved or gone.

A citation is reported only if it was there when the memory cited it, and is not now. `check` starts from
what is absent now, `origins` looks at the time of writing, and `paths`, `symbols` and `lines` say what
happened since. They are imported late, so that a store which cites nothing does not pay for them.
"""

from __future__ import annotations

import posixpath
from functools import cached_property
from typing import TYPE_CHECKING

from memlint.system.paths import parent, relative

if TYPE_CHECKING:
    from memlint.analysis.history.timeline import Timeline
    from memlint.analysis.view import StoreView
    from memlint.model.document import Document, Link
    from memlint.model.evidence import Drift, Evidence
    from memlint.system.repository import Repository

UNKNOWN_DAY = -1


class CitedCode:
    """What a repository's history says of one store."""

    def __init__(self, view: StoreView, repository: Repository) -> None:
        self._view = view
        self._repository = repository
        self.root = repository.root

    def prepare(self) -> None:
        """Set git to work on what `evidence` will ask."""
        if not self._repository.is_commit and any(one.citations for one in self._view.store.documents):
            self._repository.history.prepare()

    @cached_property
    def timeline(self) -> Timeline:
        from memlint.analysis.history.timeline import timeline_of

        return timeline_of(self._repository, self._view.uses_cache)

    @cached_property
    def evidence(self) -> dict[str, list[Evidence]]:
        """By path in the store, what each memory cites that has moved, gone or changed."""
        citing = [document for document in self._view.store.documents if document.citations]
        if not citing:
            return {}
        found = {}
        if citing := self._doubtful(citing):
            from memlint.analysis.citations.check import find_evidence

            found = find_evidence(self._view, self.timeline, citing)
        self._say_gap()
        return found

    def _doubtful(self, citing: list[Document]) -> list[Document]:
        """Leave out the memories that cite only paths, and none whose name was ever deleted."""
        cited = (
            {path for memory in citing if memory.citations for path in memory.citations.paths}
            if self.timeline.deleted
            else ()
        )
        deleted = set(filter(self.timeline.was_deleted, cited))
        return [
            memory
            for memory in citing
            if (its := memory.citations) and (its.lines or its.symbols or not deleted.isdisjoint(its.paths))
        ]

    def dead_links(self, links: list[tuple[Document, Link]]) -> list[Drift | None]:
        """For each link that leads nowhere, say what happened to its file, if git ever had it."""
        if not links:
            return []
        from memlint.analysis.citations.describe import link_drift

        found = []
        with self.timeline.reading():
            for document, link in links:
                near = posixpath.normpath(
                    posixpath.join(parent(self._view.store.path_of(document)), link.target)
                )
                found.append(
                    link_drift(
                        self.timeline, link.target, [relative(near, self.root), link.target.lstrip("/")]
                    )
                )
        return found

    def day_rewritten(self, memory: Document) -> int | None:
        """Give the day of the last commit that changed what a memory says. None if it was never committed."""
        return self._days_rewritten.get(memory.path)

    @cached_property
    def _days_rewritten(self) -> dict[str, int]:
        from memlint.analysis.history.ages import last_rewritten

        timeline, store, days = self.timeline, self._view.store, {}
        fields = store.policy.verified_by + store.policy.changed_by
        with timeline.reading():
            for memory in (one for one in self._view.memories if one.dates.keys().isdisjoint(fields)):
                path = timeline.tracked_path(store.path_of(memory))
                if timeline.failure:
                    days[memory.path] = UNKNOWN_DAY
                elif path and (position := last_rewritten(timeline, path)) is not None:
                    days[memory.path] = (
                        UNKNOWN_DAY if timeline.is_cut_off(position) else timeline.log.days[position]
                    )
        self._say_gap()
        return days

    def _say_gap(self) -> None:
        if gap := self.timeline.gap:
            self._view.say(gap)
