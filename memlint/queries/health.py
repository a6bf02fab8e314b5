"""The state of the memories as a whole: everything that the report shows."""

from datetime import date

from msgspec import Struct

from memlint.analysis.similarity import Match, near_duplicates, phrase_hashes
from memlint.analysis.view import StoreView
from memlint.api import lint
from memlint.model.document import Document
from memlint.model.finding import SEVERITIES, Finding, Result
from memlint.parse.fences import find_fences
from memlint.parse.names import fold
from memlint.parse.secrets import mask
from memlint.queries.graph import DEPENDS_ON, Graph, memory_graph
from memlint.queries.stale import StaleRow, stale_rows
from memlint.system.paths import shown
from memlint.system.pool import in_parallel
from memlint.workspace.workspace import Workspace

Edge = tuple[int, int]


class Memory(Struct, gc=False):
    name: str
    path: str
    # A `Status`, or `missing`.
    status: str
    description: str = ""
    type: str = ""
    owner: str = ""
    domains: list[str] = []
    basis: str | None = None
    age: int | None = None
    overdue: int | None = None
    # The paths that it cites, and that have changed since.
    drift: list[str] = []
    # The worst that can be said of it: `error`, `stale`, `warning` or `healthy`.
    condition: str = "healthy"


class IndexLoad(Struct, frozen=True):
    path: str
    lines: int
    max_lines: int
    size: int
    max_size: int


class Health(Struct, frozen=True):
    """A memory is referred to by its position in `memories` followed by `others`."""

    today: date
    result: Result
    # Those asked about, with what most needs verifying first.
    memories: list[Memory]
    # What they lead to that is missing, or was not asked about.
    others: list[Memory]
    # Worst first, each with its memory, if it is about one.
    findings: list[tuple[Finding, int | None]]
    dependencies: list[Edge]
    links: list[Edge]
    # Closest first.
    duplicates: list[Match]
    indexes: list[IndexLoad]


def memory_health(workspace: Workspace) -> Health:
    result = lint(workspace)
    sources = {shown(view.store.path_of(memory)): (view, memory) for view, memory in workspace.memories()}
    spellings = _Spellings()
    memories = [_memory(row, *sources[row.path], spellings) for row in stale_rows(workspace, everything=True)]
    positions = {memory.path: position for position, memory in enumerate(memories)}
    others, dependencies, links = _relations(memory_graph(workspace), positions)
    return Health(
        workspace.today,
        result,
        memories,
        others,
        _attributed(result, memories),
        dependencies,
        links,
        _duplicates(workspace, {positions[path]: source for path, source in sources.items()}),
        _indexes(workspace),
    )


class _Spellings:
    """One spelling for each owner, domain and type: the registry's, or else the first one met."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], str] = {}

    def of(self, view: StoreView, field: str, value: str) -> str:
        key = field, fold(value)
        if key not in self._known:
            registry = view.store.registries.get(field)
            self._known[key] = registry.spelling(value) if registry else value
        return self._known[key]


def _memory(row: StaleRow, view: StoreView, document: Document, spellings: _Spellings) -> Memory:
    return Memory(
        document.title.text if document.title else row.name,
        row.path,
        row.status,
        document.description,
        spellings.of(view, "type", row.type) if row.type else "",
        spellings.of(view, "owner", row.owner) if row.owner else "",
        list(dict.fromkeys(spellings.of(view, "domain", domain.text) for domain in document.domains)),
        row.basis,
        row.age_days,
        row.overdue_days or None,
        [drift.path for drift in row.drift],
        "stale" if row.status == "stale" else "healthy",
    )


def _attributed(result: Result, memories: list[Memory]) -> list[tuple[Finding, int | None]]:
    """Each finding with its memory, whose condition it may worsen."""
    positions = {mask(memory.path): position for position, memory in enumerate(memories)}
    findings = sorted(result.findings, key=lambda finding: SEVERITIES.index(finding.severity))
    attributed = [(finding, positions.get(finding.path)) for finding in findings]
    for finding, position in attributed:
        if position is not None and finding.severity != "info":
            memory = memories[position]
            if finding.severity == "error" or memory.condition == "healthy":
                memory.condition = finding.severity
    return attributed


def _relations(graph: Graph, positions: dict[str, int]) -> tuple[list[Memory], list[Edge], list[Edge]]:
    """The nodes that have no position yet, the dependencies, and every other edge."""
    beyond = [node for node in graph.nodes if node.id not in positions]
    positions = positions | {node.id: position for position, node in enumerate(beyond, len(positions))}
    dependencies: list[Edge] = []
    links: list[Edge] = []
    for edge in graph.edges:
        # A note says the same with a `depends_on` relation.
        edges = dependencies if edge.kind in (DEPENDS_ON, "depends_on") else links
        edges.append((positions[edge.source], positions[edge.target]))
    others = [
        Memory(node.name, "", "missing") if node.missing else Memory(node.name, node.id, node.status)
        for node in beyond
    ]
    return others, dependencies, links


def _duplicates(workspace: Workspace, sources: dict[int, tuple[StoreView, Document]]) -> list[Match]:
    paths = {at: view.store.path_of(memory) for at, (view, memory) in sources.items() if memory.substantial}
    positions = list(paths)

    def hashed(chunk: list[str]) -> list[bytes]:
        return [phrase_hashes(_body(workspace.text(path))) for path in chunk]

    matches = [
        Match(positions[match.earlier], positions[match.later], match.similarity)
        for match in near_duplicates(in_parallel(hashed, list(paths.values()), bytes))
    ]
    return sorted(matches, key=lambda match: -match.similarity)


def _body(text: str) -> str:
    fences = find_fences(text)
    return text[fences.body_start :] if fences and fences.closed else text


def _indexes(workspace: Workspace) -> list[IndexLoad]:
    """The fullest first."""
    loads = []
    for view in workspace.views:
        if view.index and (index := view.index.index):
            limits, path = view.store.config.index, shown(view.store.path_of(view.index))
            loads.append(IndexLoad(path, index.lines, limits.max_lines, index.size, limits.max_size))
    return sorted(loads, key=lambda load: -max(load.lines / load.max_lines, load.size / load.max_size))
