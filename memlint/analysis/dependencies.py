"""The `depends-on` and `supersedes` graphs of one store. A node is a memory's path in the store.

networkx takes longer to import than most stores take to check, so it is imported once there is a question,
and what `check` asks of it is remembered between runs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct, msgpack

from memlint.analysis.links import Resolver
from memlint.model.document import Document
from memlint.model.syntax import Text
from memlint.parse.names import nfc
from memlint.parse.secrets import mask
from memlint.system.cache_folder import cache_name
from memlint.system.memo import Memo
from memlint.system.reading import digest

if TYPE_CHECKING:
    from networkx import DiGraph

T = TypeVar("T")
Edges = dict[str, list[str]]
# An extra node, which no memory's path equals.
_EXTRA = ""
DEPENDING = ("depends_on", "depends-on", "depends on")


class Reference(Struct, gc=False):
    """One entry of `depends-on` or `supersedes`."""

    source: Document
    written: Text
    target: Document | None

    @property
    def name(self) -> str:
        """The name that it means, however it is written."""
        return nfc(self.target.label if self.target else self.written.text)


class Cycle(Struct, frozen=True):
    """Memories that all reach each other."""

    members: set[str]
    # A shortest loop from the first member in path order, which is not repeated at the end.
    loop: list[str]


class Dependencies:
    def __init__(self, memories: list[Document], resolver: Resolver, uses_cache: bool) -> None:
        self._memories = memories
        self._resolver = resolver
        self._uses_cache = uses_cache

    @cached_property
    def depends_on(self) -> list[Reference]:
        find = self._resolver.dependency
        return [Reference(one, name, find(name.text)) for one in self._memories for name in one.depends_on]

    @cached_property
    def supersedes(self) -> list[Reference]:
        find = self._resolver.dependency
        return [Reference(one, name, find(name.text)) for one in self._memories for name in one.supersedes]

    @cached_property
    def successors(self) -> dict[str, list[Reference]]:
        """By replaced name, the memories that claim to replace it: each once, in path order."""
        claims: dict[str, list[Reference]] = {}
        for reference in self.supersedes:
            others = claims.setdefault(reference.name, [])
            if reference.target is not reference.source and not (
                others and others[-1].source is reference.source
            ):
                others.append(reference)
        return {name: references for name, references in claims.items() if references}

    @cached_property
    def dependents(self) -> Edges:
        """By memory, those that depend on it directly."""
        found: Edges = {}
        for reference in self.depends_on:
            if reference.target:
                found.setdefault(reference.target.path, []).append(reference.source.path)
        return found

    @cached_property
    def cycles(self) -> list[Cycle]:
        return self._cycles("cycles", self.depends_on)

    @cached_property
    def succession_cycles(self) -> list[Cycle]:
        return self._cycles("succession", (one for one in self.supersedes if one.target is not one.source))

    @cached_property
    def cycles_through_successors(self) -> list[Cycle]:
        """The cycles that there would be if each dependency also led to what supersedes it."""
        redirected = (
            Reference(one.source, one.written, claim.source)
            for one in self.depends_on
            for claim in self.successors.get(one.name, ())
        )
        return self._cycles("successors", [*self.depends_on, *redirected])

    def all_dependents(self, paths: Collection[str]) -> list[tuple[str, str]]:
        """List each other memory that depends on one of `paths`, nearest first, with the step before it."""
        if not (needed := [path for path in paths if path in self.dependents]):
            return []
        steps = self._recall("dependents", self.dependents | {_EXTRA: needed}, list[tuple[str, str]], _steps)
        return [(path, through) for through, path in steps if path not in paths]

    def nearest_dependents(self, path: str, most: int) -> list[str]:
        if path not in self._dependents_and_relations:
            return []
        import networkx

        # The search is lazy, so the first few cost little however large the graph is.
        return [dependent for _, dependent in islice(networkx.bfs_edges(self._graph, path), most)]

    @cached_property
    def _graph(self) -> DiGraph[str]:
        import networkx

        return networkx.DiGraph(self._dependents_and_relations)

    @cached_property
    def _dependents_and_relations(self) -> Edges:
        """`dependents`, with the notes that say so by a `depends_on` relation."""
        found = {path: list(dependents) for path, dependents in self.dependents.items()}
        for memory in self._memories:
            for link in memory.links:
                if link.kind in DEPENDING:
                    target = self._resolver.resolve(memory, link)
                    if target.document and target.store is self._resolver.store:
                        found.setdefault(target.document.path, []).append(memory.path)
        return found

    def _cycles(self, question: str, references: Iterable[Reference]) -> list[Cycle]:
        edges: Edges = {}
        for reference in references:
            if reference.target:
                edges.setdefault(reference.source.path, []).append(reference.target.path)
        return self._recall(question, edges, list[Cycle], _find_cycles) if edges else []

    def _recall(self, question: str, edges: Edges, kind: type[T], work_out: Callable[[Edges], T]) -> T:
        try:
            stamp = digest(msgpack.encode(edges)).hex()
        except UnicodeError:  # a file's name need not be UTF-8, and what is cached must be
            return work_out(edges)
        answer = self._memo.recall(question, stamp, kind, lambda: work_out(edges))
        self._memo.save()
        return answer

    @cached_property
    def _memo(self) -> Memo:
        name = f"{cache_name(self._resolver.store.path)}.graph"
        return Memo(name if self._uses_cache else None, mask)


def _steps(edges: Edges) -> list[tuple[str, str]]:
    """List the edges of a breadth-first search from the extra node."""
    import networkx

    return list(networkx.bfs_edges(networkx.DiGraph(edges), _EXTRA))


def _find_cycles(edges: Edges) -> list[Cycle]:
    if not _has_cycle(edges):
        return []
    import networkx

    graph: DiGraph[str] = networkx.DiGraph(edges)
    cycles = [
        Cycle(members, _shortest_loop(members, edges))
        for members in networkx.strongly_connected_components(graph)
        if len(members) > 1 or graph.has_edge(min(members), min(members))
    ]
    return sorted(cycles, key=lambda cycle: cycle.loop[0])


def _has_cycle(edges: Edges) -> bool:
    # Only a memory that both depends and is depended on can be in one.
    inner = edges.keys() & chain.from_iterable(edges.values())
    try:
        TopologicalSorter({node: inner.intersection(edges[node]) for node in inner}).prepare()
    except CycleError:
        return True
    return False


def _shortest_loop(members: set[str], edges: Edges) -> list[str]:
    import networkx

    # With the edges back to the first member led to an extra node, a loop is a path between the two.
    first = min(members)
    opened: DiGraph[str] = networkx.DiGraph()
    opened.add_edges_from(
        (node, _EXTRA if target == first else target)
        for node in sorted(members)
        for target in edges[node]
        if target in members
    )
    # Of several equally short loops, the tree keeps the one whose steps are written first.
    return networkx.shortest_path(networkx.bfs_tree(opened, first), first, _EXTRA)[:-1]
