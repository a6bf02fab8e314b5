"""Values that know where they stand in a file.

An offset counts characters from the top of the file, after any BOM. Lines and columns are worked out only
for a finding.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

Span = tuple[int, int]
WHOLE_FILE: Span = (0, 0)


class Text(Struct, array_like=True, gc=False):
    text: str
    start: int = 0
    end: int = 0

    @property
    def span(self) -> Span:
        return self.start, self.end


class Node(Struct, array_like=True, gc=False):
    """A YAML value. A scalar is its text as typed, or None for null: its reader decides the type."""

    value: str | list[Node] | dict[str, Node] | None
    start: int
    end: int
    # Empty for a plain scalar or a block collection; else the opening mark, one of " ' | > [ {
    style: str = ""
    # Where the key stands, for a mapping's value.
    key_start: int = 0
    key_end: int = 0

    @property
    def span(self) -> Span:
        """The value, or its key where nothing was typed."""
        return (self.start, self.end) if self.end > self.start else self.key_span

    @property
    def key_span(self) -> Span:
        return (self.key_start, self.key_end) if self.key_end else (self.start, self.end)

    def find(self, path: Iterable[str | int]) -> Node:
        """The node at `path`, or the deepest one on the way there."""
        node = self
        for step in path:
            inside: Any = node.value
            steps = range(len(inside)) if isinstance(inside, list) else inside
            if isinstance(inside, str | None) or step not in steps:
                break
            node = inside[step]
        return node

    def bare(self) -> Any:
        """The value without positions, with every scalar as text."""
        if isinstance(self.value, list):
            return [item.bare() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.bare() for key, item in self.value.items()}
        return self.value
