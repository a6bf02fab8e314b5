"""A records file: its values, and on demand where each stands."""

import json
import re
from collections.abc import Iterator
from typing import Any, Protocol

from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE, Node, Span
from memlint.parse.yaml_tree import YamlError, YamlTree
from memlint.schema.json_tree import json_tree, json_value
from memlint.schema.source import (
    FaultySchemaError,
    parse_large_yaml,
    place,
    repeated_keys,
    spot,
    syntax_fault,
)
from memlint.system.reading import MIB
from memlint.validation.validator import Path
from memlint.validation.values import typed

MAX_RECORDS_SIZE = 64 * MIB
_BETWEEN = re.compile(r"[\s,:]*")


class RecordsFile(Protocol):
    value: Any
    # Of the keys that appear twice.
    repeated: list[Fault]

    def place(self, path: Path) -> Span: ...


def read_records(text: str, *, as_json: bool) -> RecordsFile:
    """Parse a records document. Raises `FaultySchemaError` if the text cannot be parsed."""
    try:
        if not as_json:
            return _Parsed(parse_large_yaml(text))
        value, suspect = json_value(text)
        return _Parsed(json_tree(text)) if suspect else _LazyPositions(text, value)
    except YamlError as error:
        raise FaultySchemaError(syntax_fault(error, text, as_json=as_json)) from None


class _Parsed:
    def __init__(self, tree: YamlTree) -> None:
        self._root = tree.root or Node(None, 0, 0)
        self.value = typed(self._root)
        self.repeated = repeated_keys(tree)

    def place(self, path: Path) -> Span:
        return place(self._root, path)


class _LazyPositions:
    """JSON whose positions are worked out only for a fault, since they cost several times what values do."""

    def __init__(self, text: str, value: Any) -> None:
        self.value = value
        self.repeated: list[Fault] = []
        self._text = text
        self._decode = json.JSONDecoder().raw_decode
        # By where a list or mapping starts.
        self._opened: dict[int, dict[str | int, Node]] = {}

    def place(self, path: Path) -> Span:
        node = None
        start = self._skip(0)
        for step in path:
            if start not in self._opened:
                self._opened[start] = dict(self._members(start))
            if step not in self._opened[start]:
                break
            node = self._opened[start][step]
            start = node.start
        return spot(node) if node else WHOLE_FILE

    def _members(self, opening: int) -> Iterator[tuple[str | int, Node]]:
        text, at, number = self._text, self._skip(opening + 1), 0
        while text[opening] in "[{" and text[at] not in "]}":
            key, key_end = self._decode(text, at) if text[opening] == "{" else (number, 0)
            start = self._skip(key_end or at)
            end = self._decode(text, start)[1]
            yield key, Node([] if text[start] in "[{" else "", start, end, "", key_end and at, key_end)
            at, number = self._skip(end), number + 1

    def _skip(self, at: int) -> int:
        between = _BETWEEN.match(self._text, at)
        return between.end() if between else at
