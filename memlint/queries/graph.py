"""The graph of memories: what depends on, supersedes and links to what."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from msgspec import Struct

from memlint.analysis.freshness import Status
from memlint.analysis.suggest import unknown
from memlint.analysis.view import StoreView
from memlint.model.document import LINKS_TO, Document
from memlint.model.errors import MemlintError
from memlint.parse.secret_lines import without_secret_lines
from memlint.queries.find import find, no_match
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace

if TYPE_CHECKING:
    import networkx

DEPENDS_ON, SUPERSEDES = "depends-on", "supersedes"


class GraphNode(Struct, frozen=True, gc=False):
    # A memory's path. For a missing one: `missing:`, its store and its name.
    id: str
    name: str
    type: str | None
    status: Status
    missing: bool = False
    cyclic: bool = False


class GraphEdge(Struct, frozen=True, gc=False):
    source: str
    target: str
    kind: str
    # It is part of a cycle of dependencies, or of successions.
    cyclic: bool = False


class Graph(Struct, frozen=True):
    nodes: list[GraphNode]
    edges: list[GraphEdge]

    def to_networkx(self) -> networkx.MultiDiGraph[str]:
        import networkx

        graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
        for node in self.nodes:
            flags = {"missing": node.missing, "cyclic": node.cyclic}
            graph.add_node(node.id, name=node.name, type=node.type or "", status=node.status, **flags)
        for number, edge in enumerate(self.edges):
            graph.add_edge(edge.source, edge.target, key=f"e{number}", kind=edge.kind, cyclic=edge.cyclic)
        return graph


def memory_graph(
    workspace: Workspace,
    *,
    kinds: Collection[str] = (),
    focus: str | None = None,
    depth: int | None = None,
    dependents: bool = False,
) -> Graph:
    """The memories asked about, or what `focus` leads to, or with `dependents` what leads to it."""
    if focus is None:
        return _of_kinds(_Builder(workspace).build(workspace.memories()), kinds)
    # What depends on the part asked about may lie outside it.
    graph = _of_kinds(whole_graph(workspace), kinds)
    starts = {shown(view.store.path_of(memory)) for view, memory in find(workspace, focus)}
    if not starts:
        raise MemlintError(no_match(workspace, focus))
    return _around(graph, starts, depth, dependents)


def whole_graph(workspace: Workspace) -> Graph:
    """The graph of the stores, even where only a part of one was asked about."""
    return _Builder(workspace).build((view, memory) for view in workspace.views for memory in view.memories)


class _Builder:
    def __init__(self, workspace: Workspace) -> None:
        self._nodes: dict[str, GraphNode] = {}
        self._edges: dict[GraphEdge, None] = {}
        self._ids: dict[int, str] = {}
        self._views = {view.store.path: view for view in workspace.all_views}
        # By document and kind of edge: which cycle it is in.
        self._cycles = {
            (id(view.by_path[member]), kind): cycle
            for view in workspace.all_views
            for kind, cycles in (
                (DEPENDS_ON, view.dependencies.cycles),
                (SUPERSEDES, view.dependencies.succession_cycles),
            )
            for cycle in cycles
            for member in cycle.members
        }

    def build(self, sources: Iterable[tuple[StoreView, Document]]) -> Graph:
        for view, memory in sources:
            self._add(view, memory)
        return Graph(list(self._nodes.values()), list(self._edges))

    def _add(self, view: StoreView, memory: Document) -> None:
        source = self._node(view, memory)
        for kind, target, document in self._targets(view, without_secret_lines(memory)):
            cycle = self._cycles.get((id(memory), kind))
            cyclic = cycle is not None and cycle is self._cycles.get((id(document), kind))
            self._edges[GraphEdge(source, target, kind, cyclic)] = None

    def _node(self, view: StoreView, memory: Document) -> str:
        if id(memory) not in self._ids:
            path = self._ids[id(memory)] = shown(view.store.path_of(memory))
            cyclic = (id(memory), DEPENDS_ON) in self._cycles or (id(memory), SUPERSEDES) in self._cycles
            status = view.freshness(memory, True).status()
            self._nodes[path] = GraphNode(path, memory.label, memory.type, status, cyclic=cyclic)
        return self._ids[id(memory)]

    def _missing(self, view: StoreView, name: str) -> str:
        node = GraphNode(f"missing:{shown(view.store.path)}/{name}", name, None, "unknown", missing=True)
        return self._nodes.setdefault(node.id, node).id

    def _targets(self, view: StoreView, memory: Document) -> Iterator[tuple[str, str, Document | None]]:
        for name in memory.depends_on:
            target = view.resolver.dependency(name.text)
            yield DEPENDS_ON, self._node(view, target) if target else self._missing(view, name.text), target
        for name in memory.supersedes:
            # A superseded memory is meant to be gone, so it is not missing.
            if target := view.resolver.dependency(name.text):
                yield SUPERSEDES, self._node(view, target), target
        for link in memory.links:
            found = view.follow(memory, link)
            if found.dangles:
                yield link.kind, self._missing(view, link.target), None
            elif (
                found.store
                and (target := found.document)
                and target.role == "memory"
                and not (found.store is view.store and target.path == memory.path)
            ):
                yield link.kind, self._node(self._views[found.store.path], target), None


def _of_kinds(graph: Graph, kinds: Collection[str]) -> Graph:
    if not kinds:
        return graph
    known = dict.fromkeys([DEPENDS_ON, SUPERSEDES, LINKS_TO, *(edge.kind for edge in graph.edges)])
    for kind in kinds:
        if kind not in known:
            raise MemlintError(unknown("kind of edge", kind, known))
    edges = [edge for edge in graph.edges if edge.kind in kinds]
    targets = {edge.target for edge in edges}
    return Graph([node for node in graph.nodes if not node.missing or node.id in targets], edges)


def _around(graph: Graph, starts: set[str], depth: int | None, backwards: bool) -> Graph:
    import networkx

    pairs = ((edge.target, edge.source) if backwards else (edge.source, edge.target) for edge in graph.edges)
    directed: networkx.DiGraph[str] = networkx.DiGraph()
    directed.add_edges_from(pairs)
    directed.add_nodes_from(starts)
    layers = islice(networkx.bfs_layers(directed, list(starts)), None if depth is None else depth + 1)
    kept = {node for layer in layers for node in layer}
    edges = [edge for edge in graph.edges if edge.source in kept and edge.target in kept]
    return Graph([node for node in graph.nodes if node.id in kept], edges)
