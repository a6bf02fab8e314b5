"""What needs verifying, worst first."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from memlint.analysis.drift import find_drift
from memlint.analysis.freshness import DUE_WITHIN, Freshness, Status
from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.model.evidence import Drift
from memlint.model.settings import NEVER
from memlint.parse.names import fold
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace

NEAREST_DEPENDENTS = 20
_NEEDING_ATTENTION = ("stale", "due", "unknown")


class StaleRow(Struct, frozen=True, gc=False):
    name: str
    path: str
    type: str | None
    owner: str | None
    status: Status
    basis: str | None
    age_days: int | None
    staleness_days: int | None
    overdue_days: int
    # Whether the memory or the configuration gives the limit, and not a default.
    has_own_limit: bool
    # Direct ones first.
    dependents: list[str]
    drift: list[Drift]


class Filters(Struct, frozen=True):
    """A memory passes if it has one of the values in each list that is not empty."""

    owners: Collection[str] = ()
    domains: Collection[str] = ()
    types: Collection[str] = ()

    def admit(self, memory: Document) -> bool:
        return (
            _shares(self.owners, [memory.owner.text] if memory.owner else [])
            and _shares(self.domains, (domain.text for domain in memory.domains))
            and _shares(self.types, [memory.type] if memory.type else [])
        )


class Spellings:
    """One spelling for each owner, domain and type: the registry's, or else the first one met."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], str] = {}

    def of(self, view: StoreView, field: str, value: str) -> str:
        key = field, fold(value)
        if key not in self._known:
            registry = view.store.registries.get(field)
            self._known[key] = registry.spelling(value) if registry else value
        return self._known[key]


def stale_rows(
    workspace: Workspace,
    *,
    within: int = DUE_WITHIN,
    everything: bool = False,
    filters: Filters | None = None,
) -> list[StaleRow]:
    """List the drifted, stale, due and unknown memories, or with `everything`, all."""
    aged: dict[StoreView, list[tuple[Document, Freshness]]] = {}
    for view, memory in workspace.memories():
        if filters is None or filters.admit(memory):
            aged.setdefault(view, []).append((memory, view.freshness(memory, True)))
    rows, spellings = [], Spellings()
    for view, memories in aged.items():
        drift = find_drift(view, [(memory, found.age) for memory, found in memories])
        for memory, found in memories:
            if everything or memory.path in drift or found.status(within) in _NEEDING_ATTENTION:
                rows.append(_row(view, memory, found, within, drift.get(memory.path, []), spellings))
    return sorted(rows, key=_urgency)


def owners_handles(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    """By folded name, the GitHub users and teams on each owner's row of its registry."""
    registries = (view.store.registries.get("owner") for view in workspace.views)
    return {fold(owner): handles for one in registries if one for owner, handles in one.handles.items()}


def doubtful_dates(workspace: Workspace, filters: Filters) -> Iterator[tuple[str, str, bool]]:
    """Each file and field whose date should give an age and cannot, and whether it lies in the future."""
    for view, memory in workspace.memories():
        if not filters.admit(memory):
            continue
        found, policy = view.freshness(memory, True), view.store.policy
        if not found.age and found.limit != NEVER:
            for field in policy.verified_by + policy.changed_by:
                dated = memory.dates.get(field)
                # Tomorrow may be today in the writer's time zone.
                if dated and (dated.day > view.today + 1 if dated.day else found.age is None):
                    yield shown(view.store.path_of(memory)), field, dated.day is not None
                    break


def history_gaps(workspace: Workspace) -> list[str]:
    """Say what part of git's history could not be seen, in one line for each repository."""
    notes = (note for view in workspace.views for note in view.notes)
    return list(dict.fromkeys(notes))


def _row(
    view: StoreView, memory: Document, found: Freshness, within: int, drift: list[Drift], spellings: Spellings
) -> StaleRow:
    dependents = view.dependencies.nearest_dependents(memory.path, NEAREST_DEPENDENTS)
    return StaleRow(
        memory.label,
        shown(view.store.path_of(memory)),
        memory.type,
        spellings.of(view, "owner", memory.owner.text) if memory.owner else None,
        found.status(within),
        found.basis,
        found.age,
        found.limit,
        found.overdue,
        view.has_own_limit(memory),
        [view.by_path[path].label for path in dependents],
        drift,
    )


def _urgency(row: StaleRow) -> tuple[bool, int, int, int, str]:
    """Evidence comes before the clock, and what has gone before what has only changed."""
    gone = sum(one.is_wrong for one in row.drift)
    rank = ("stale", "due", "unknown", "fresh", "never").index(row.status)
    return not row.drift, -gone, rank, (row.staleness_days or 0) - (row.age_days or 0), row.path


def _shares(wanted: Collection[str], values: Iterable[str]) -> bool:
    return not wanted or not set(map(fold, wanted)).isdisjoint(map(fold, values))
