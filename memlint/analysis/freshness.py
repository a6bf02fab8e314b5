"""How old is this memory? Every command asks here."""

import os
from datetime import date
from typing import Literal

from msgspec import Struct

from memlint.analysis.citations import UNKNOWN_DAY, CitedCode
from memlint.analysis.tiers import CORE
from memlint.model.document import Document
from memlint.model.settings import NEVER
from memlint.model.store import Store
from memlint.model.syntax import WHOLE_FILE, Span
from memlint.parse.names import fold

Status = Literal["stale", "due", "fresh", "never", "unknown"]
DUE_WITHIN = 7
_LAST_DAY = date.max.toordinal()


class Freshness(Struct, frozen=True, gc=False):
    # How many days a verification lasts. None where the type, or the field, does not say.
    limit: int | None
    # The field that the age comes from, or `git` or `mtime`.
    basis: str | None = None
    age: int | None = None
    # Where the date stands.
    span: Span = WHOLE_FILE

    @property
    def overdue(self) -> int:
        age, limit = self.age, self.limit
        return age - limit if age is not None and limit is not None and NEVER < limit < age else 0

    def status(self, within: int = DUE_WITHIN) -> Status:
        """Name a memory's state by its age. `due` means stale in `within` days or fewer."""
        if self.limit == NEVER:
            return "never"
        if self.age is None or self.limit is None:
            return "unknown"
        if self.age > self.limit:
            return "stale"
        return "due" if self.age + within > self.limit else "fresh"


class Ages:
    def __init__(self, store: Store, today: int, code: CitedCode | None) -> None:
        self._store = store
        self._today = today
        self._code = code
        defaults = {**store.policy.staleness_days, **store.config.staleness_days}
        self._defaults = {fold(kind): days for kind, days in defaults.items()}
        self._limits: dict[str | None, int | None] = {}

    def of(self, document: Document, thorough: bool = False) -> Freshness:
        """Work out how fresh a memory is.

        `thorough` goes on from the dates that vouch for a memory to those that only say it was written.
        """
        policy = self._store.policy
        limit = self._limit(document)
        dates = document.dates
        fields = policy.verified_by + policy.changed_by if thorough else policy.verified_by
        if policy.decays:
            # The latest counts, and an unreadable date might be the latest.
            present = (field for field in fields if field in dates)
            fields = tuple(sorted(present, key=lambda field: -(dates[field].day or _LAST_DAY)))
        for basis in fields:
            if dated := dates.get(basis):
                break
        else:
            return self._undated(document, limit) if thorough else Freshness(limit)
        if dated.day is None:
            return Freshness(limit)
        return Freshness(limit, basis, max(self._today - dated.day, 0), (dated.start, dated.end))

    def _limit(self, document: Document) -> int | None:
        if self._store.policy.decays:
            return NEVER if document.tier and document.tier.text == CORE else self._store.cards.tiers.warm
        if document.staleness_days is not None:
            return document.staleness_days if document.staleness_days >= NEVER else None
        if document.type not in self._limits:
            default = self._store.policy.default_staleness_days
            self._limits[document.type] = self._defaults.get(fold(document.type or ""), default)
        return self._limits[document.type]

    def _undated(self, document: Document, limit: int | None) -> Freshness:
        if document.opaque:  # it may have dates that cannot be read
            return Freshness(limit)
        path = self._store.path_of(document)
        decays = self._store.policy.decays
        if self._code and (not decays or self._store.cards.use_git_dates):
            day = self._code.day_rewritten(document)
            # A checkout sets every file's time to now, so that is no age for a file that git has.
            if day == UNKNOWN_DAY:
                return Freshness(limit)
            if day:
                return Freshness(limit, "git", max(self._today - day, 0))
        try:
            day = date.fromtimestamp(os.stat(path).st_mtime).toordinal()
        except (OSError, ValueError, OverflowError):
            return Freshness(limit)
        return Freshness(limit, "mtime", max(self._today - day, 0))
