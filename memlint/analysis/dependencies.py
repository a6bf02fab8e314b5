"""The `depends-on` and `supersedes` graphs of one store. A node is a memory's path in the store."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct

from memlint.analysis.links import Resolver
from memlint.model.document import Document
from memlint.model.syntax import Text
from memlint.parse.names import nfc

Edges = Mapping[str, Iterable[str]]
_DEPENDING = ("depends_on", "depends-on", "depends on")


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
    def __init__(self, memories: list[Document], resolver: Resolver) -> None:
        self._memories = memories
        self._resolver = resolver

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
    def dependents(self) -> dict[str, list[str]]:
        """By memory, those that depend on it directly."""
        found: dict[str, list[str]] = {}
        for reference in self.depends_on:
            if reference.target:
                found.setdefault(reference.target.path, []).append(reference.source.path)
        return found

    @cached_property
    def cycles(self) -> list[Cycle]:
        return knots(self.depends_on)

    @cached_property
    def succession_cycles(self) -> list[Cycle]:
        return knots([reference for reference in self.supersedes if reference.target is not reference.source])

    def nearest_dependents(self, path: str, most: int) -> list[str]:
        return [dependent for dependent, _ in islice(spread([path], self._resting_on), most)]

    @cached_property
    def _resting_on(self) -> dict[str, list[str]]:
        """`dependents`, with the notes that say so by a `depends_on` relation."""
        found = {path: list(dependents) for path, dependents in self.dependents.items()}
        for memory in self._memories:
            for link in memory.links:
                if link.kind in _DEPENDING:
                    target = self._resolver.resolve(memory, link)
                    if target.document and target.store is self._resolver.store:
                        found.setdefault(target.document.path, []).append(memory.path)
        return found


def spread(starts: Iterable[str], edges: Edges) -> Iterator[tuple[str, str]]:
    """Each node that can be reached from `starts`, nearest first, with the node that it was reached from.

    It is lazy, so that taking the first few costs little however large the graph is.
    """
    waiting = deque(starts)
    seen = set(waiting)
    while waiting:
        node = waiting.popleft()
        for following in edges.get(node, ()):
            if following not in seen:
                seen.add(following)
                waiting.append(following)
                yield following, node


def knots(references: list[Reference]) -> list[Cycle]:
    edges: dict[str, list[str]] = {}
    for reference in references:
        if reference.target:
            edges.setdefault(reference.source.path, []).append(reference.target.path)
    # Most stores have no cycle, and saying so takes less time than importing networkx.
    tangled = _without_loose_ends(edges)
    return _knots(tangled) if tangled else []


def _without_loose_ends(edges: dict[str, list[str]]) -> dict[str, list[str]]:
    """What is left once every node that nothing leads to is taken away, again and again."""
    incoming = Counter(chain.from_iterable(edges.values()))
    left = dict(edges)
    loose = [node for node in edges if node not in incoming]
    for node in loose:
        for target in left.pop(node, ()):
            incoming[target] -= 1
            if not incoming[target]:
                loose.append(target)
    return left


def _knots(edges: dict[str, list[str]]) -> list[Cycle]:
    import networkx

    found = []
    graph: networkx.DiGraph[str] = networkx.DiGraph(edges)
    for members in networkx.strongly_connected_components(graph):
        first = min(members)
        if len(members) > 1 or first in edges.get(first, ()):
            inside = {node: [target for target in edges[node] if target in members] for node in members}
            found.append(Cycle(members, _shortest_loop(first, inside)))
    return sorted(found, key=lambda knot: knot.loop[0])


def _shortest_loop(first: str, edges: dict[str, list[str]]) -> list[str]:
    came_from = dict(spread([first], edges))
    loop = [next(node for node in [first, *came_from] if first in edges[node])]
    while loop[-1] != first:
        loop.append(came_from[loop[-1]])
    return loop[::-1]
