"""What needs verifying, worst first."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from memlint.analysis.drift import Drift, find_drift
from memlint.analysis.freshness import DUE_WITHIN, Freshness, Status
from memlint.analysis.view import StoreView
from memlint.model.document import Document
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


def stale_rows(
    workspace: Workspace,
    *,
    within: int = DUE_WITHIN,
    everything: bool = False,
    filters: Filters | None = None,
) -> list[StaleRow]:
    """Unless `everything` is asked for: the stale, due, unknown and drifted ones."""
    aged = [
        (view, memory, view.freshness(memory, True))
        for view, memory in workspace.memories()
        if filters is None or filters.admit(memory)
    ]
    drift = find_drift([(view, memory, found.age) for view, memory, found in aged if found.age is not None])
    rows = []
    for view, memory, found in aged:
        drifted = drift.get(view.store.path_of(memory), [])
        if everything or drifted or found.status(within) in _NEEDING_ATTENTION:
            rows.append(_row(view, memory, found, within, drifted))
    return sorted(rows, key=_urgency)


def owner_of(view: StoreView, memory: Document) -> str | None:
    """As the registry spells it."""
    registry = view.store.registries.get("owner")
    if memory.owner is None:
        return None
    return registry.spelling(memory.owner.text) if registry else memory.owner.text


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


def is_shallow(workspace: Workspace) -> bool:
    return any(view.history and view.history.is_shallow for view in workspace.views)


def _row(view: StoreView, memory: Document, found: Freshness, within: int, drift: list[Drift]) -> StaleRow:
    dependents = view.dependencies.nearest_dependents(memory.path, NEAREST_DEPENDENTS)
    return StaleRow(
        memory.label,
        shown(view.store.path_of(memory)),
        memory.type,
        owner_of(view, memory),
        found.status(within),
        found.basis,
        found.age,
        found.limit,
        found.overdue,
        [view.by_path[path].label for path in dependents],
        drift,
    )


def _urgency(row: StaleRow) -> tuple[int, int, str]:
    order = ("stale", "drifted", "due", "unknown", "fresh", "never")
    rank = order.index("drifted" if row.drift and row.status != "stale" else row.status)
    return rank, (row.staleness_days or 0) - (row.age_days or 0), row.path


def _shares(wanted: Collection[str], values: Iterable[str]) -> bool:
    return not wanted or not set(map(fold, wanted)).isdisjoint(map(fold, values))
