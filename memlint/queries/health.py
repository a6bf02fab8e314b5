"""The state of the memories as a whole: everything that the report shows."""

from datetime import date

from msgspec import Struct

from memlint.analysis.similarity import Match, near_duplicates
from memlint.analysis.view import StoreView
from memlint.api import lint
from memlint.model.document import Document
from memlint.model.finding import Finding, Result, worst_first
from memlint.parse.secrets import mask
from memlint.queries.duplicates import hashes_of
from memlint.queries.graph import DEPENDS_ON, SUPERSEDES, Graph, whole_graph
from memlint.queries.stale import Spellings, history_gaps, stale_rows
from memlint.system.paths import shown
from memlint.system.pool import in_parallel
from memlint.workspace.workspace import Workspace

Edge = tuple[int, int]
# Worst first. Evidence from the code counts for more than age.
CONDITIONS = ("error", "drifted", "stale", "warning", "healthy")


class Memory(Struct, gc=False):
    name: str
    # For a missing one, its id in the graph.
    path: str
    # A `Status`.
    status: str
    # The worst of `CONDITIONS` that is true of it, or `missing`, or `unchecked` if it was not asked about.
    condition: str = "unchecked"
    description: str = ""
    type: str = ""
    owner: str = ""
    domains: list[str] = []
    basis: str | None = None
    age: int | None = None
    overdue: int | None = None
    # In characters. Only a near-duplicate is measured.
    size: int | None = None
    # What happened to each thing that it cites, with the line that cites it.
    drift: list[tuple[int, str]] = []

    def worsen(self, condition: str) -> None:
        self.condition = min(self.condition, condition, key=CONDITIONS.index)


class IndexLoad(Struct, frozen=True):
    path: str
    lines: int
    max_lines: int
    size: int
    max_size: int
    # The name of each file that is listed only past the limit, with its position if it is a memory.
    lost: list[tuple[str, int | None]]

    @property
    def fullness(self) -> float:
        """Above 1, it is over a limit."""
        return max(self.lines / self.max_lines, self.size / self.max_size)


class Edges(Struct, frozen=True):
    dependencies: list[Edge] = []
    # Every other edge.
    links: list[Edge] = []
    # By kind, the edges that are part of a cycle.
    cyclic: dict[str, list[Edge]] = {}


class Health(Struct, frozen=True):
    """A memory is referred to by its position in `memories` followed by `others`."""

    today: date
    result: Result
    # Those asked about: the worst condition first, and within one what most needs verifying.
    memories: list[Memory]
    # The rest of their stores, and what they lead to that is missing or elsewhere.
    others: list[Memory]
    # How many memories their stores have.
    total: int
    # Worst first, each with its memory, if it is about one.
    findings: list[tuple[Finding, int | None]]
    edges: Edges
    # Closest first.
    duplicates: list[Match]
    indexes: list[IndexLoad]
    # What could not be looked at, a line each.
    notes: list[str]


def memory_health(workspace: Workspace) -> Health:
    result = lint(workspace)
    sources = {
        shown(view.store.path_of(one)): (view, one) for view in workspace.views for one in view.memories
    }
    spellings = Spellings()
    known = {path: _memory(path, *source, spellings) for path, source in sources.items()}
    memories = _checked(workspace, result, known)
    graph = whole_graph(workspace)
    for node in graph.nodes:
        if node.id not in known:
            known[node.id] = Memory(
                node.name, node.id, node.status, "missing" if node.missing else "unchecked"
            )
    others = [memory for memory in known.values() if memory.condition not in CONDITIONS]
    everything = memories + others
    positions = {memory.path: position for position, memory in enumerate(everything)}
    # A finding's path has its secrets masked.
    masked = {mask(memory.path): position for position, memory in enumerate(memories)}
    findings = worst_first(result.findings)

    files = {
        positions[path]: view.store.path_of(one) for path, (view, one) in sources.items() if one.substantial
    }
    duplicates = [one for one in _duplicates(workspace, files) if min(one.earlier, one.later) < len(memories)]
    for position in {position for one in duplicates for position in (one.earlier, one.later)}:
        everything[position].size = len(workspace.text(files[position]).replace("\r\n", "\n"))
    return Health(
        workspace.today,
        result,
        memories,
        others,
        len(sources),
        [(finding, masked.get(finding.path)) for finding in findings],
        _edges(graph, positions),
        duplicates,
        _indexes(workspace, positions),
        list(dict.fromkeys([*result.notes, *history_gaps(workspace)])),
    )


def _memory(path: str, view: StoreView, document: Document, spellings: Spellings) -> Memory:
    freshness = view.freshness(document, True)
    return Memory(
        document.title.text if document.title else document.label,
        path,
        freshness.status(),
        description=document.description,
        type=spellings.of(view, "type", document.type) if document.type else "",
        owner=spellings.of(view, "owner", document.owner.text) if document.owner else "",
        domains=list(dict.fromkeys(spellings.of(view, "domain", domain.text) for domain in document.domains)),
        basis=freshness.basis,
        age=freshness.age,
        overdue=freshness.overdue or None,
    )


def _checked(workspace: Workspace, result: Result, known: dict[str, Memory]) -> list[Memory]:
    """The memories that were asked about, each given its drift and its condition."""
    memories = []
    for row in stale_rows(workspace, everything=True):
        memory = known[row.path]
        memory.drift = [(one.line, one.message) for one in row.drift]
        memory.condition = "drifted" if row.drift else "stale" if row.status == "stale" else "healthy"
        memories.append(memory)
    by_path = {mask(memory.path): memory for memory in memories}
    for finding in result.findings:
        if finding.severity != "info" and finding.path in by_path:
            by_path[finding.path].worsen(finding.severity)
    return sorted(memories, key=lambda memory: CONDITIONS.index(memory.condition))


def _edges(graph: Graph, positions: dict[str, int]) -> Edges:
    edges = Edges(cyclic={DEPENDS_ON: [], SUPERSEDES: []})
    for edge in graph.edges:
        pair = positions[edge.source], positions[edge.target]
        # A note says the same with a `depends_on` relation.
        (edges.dependencies if edge.kind in (DEPENDS_ON, "depends_on") else edges.links).append(pair)
        if edge.cyclic:
            edges.cyclic[edge.kind].append(pair)
    return edges


def _duplicates(workspace: Workspace, files: dict[int, str]) -> list[Match]:
    positions = list(files)

    def hashed(chunk: list[str]) -> list[bytes]:
        return [hashes_of(workspace, path) for path in chunk]

    matches = [
        Match(positions[match.earlier], positions[match.later], match.similarity)
        for match in near_duplicates(in_parallel(hashed, list(files.values()), bytes))
    ]
    return sorted(matches, key=lambda match: -match.similarity)


def _indexes(workspace: Workspace, positions: dict[str, int]) -> list[IndexLoad]:
    """Each store's index against its limits, the fullest first."""
    loads = []
    for view in workspace.views:
        if view.index and (index := view.index.index):
            limits, path_of = view.store.config.index, view.store.path_of
            lost = [(one.label, positions.get(shown(path_of(one)))) for one in view.indexing.lost(view.index)]
            path = shown(path_of(view.index))
            loads.append(IndexLoad(path, index.lines, limits.max_lines, index.size, limits.max_size, lost))
    return sorted(loads, key=lambda load: -load.fullness)
