"""YAML as `Node`s, built from libyaml's events.

PyYAML's own loaders guess types (`no` is false, `010` is 8), keep the last of two equal keys without a
word, and expand aliases without bound. Events leave all three to us.
"""

from typing import Any

from msgspec import Struct
from yaml import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    MarkedYAMLError,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)
from yaml._yaml import CParser
from yaml.reader import ReaderError

from memlint.model.syntax import Node, Span

MAX_DEPTH = 64
MAX_VALUES = 100_000
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_CORE_TAG = "tag:yaml.org,2002:"
# In these the parser notices the fault late, and the place to fix is where the construct opened.
_OPENED_EARLIER = ("flow sequence", "flow mapping", "quoted scalar", "simple key")


class YamlError(Exception):
    def __init__(self, message: str, offset: int, *, over_limit: bool = False) -> None:
        super().__init__(message)
        self.message = message
        self.offset = offset
        self.over_limit = over_limit


class RepeatedKey(Struct):
    key: str
    span: Span
    first: Span


class YamlTree(Struct, gc=False):
    # None for an empty document. Of two equal keys the last counts, as it does for other readers.
    root: Node | None
    repeated: list[RepeatedKey]


def parse_yaml(text: str, offset: int = 0, max_values: int = MAX_VALUES) -> YamlTree:
    """Parse one document. `offset` is where `text` starts in its file."""
    if text.startswith("\ufeff"):  # libyaml would skip it without counting it
        return parse_yaml(text.lstrip("\ufeff"), offset + len(text) - len(text.lstrip("\ufeff")), max_values)
    try:
        return _build(CParser(text), offset, max_values)
    except MarkedYAMLError as error:
        opened = error.context_mark and (error.context or "").endswith(_OPENED_EARLIER)
        mark = error.context_mark if opened else error.problem_mark
        message = f"{error.problem} {error.context}" if opened else str(error.problem)
        raise YamlError(message, offset + (mark.index if mark else 0)) from None
    except ReaderError as error:
        position = len(text.encode()[: error.position].decode(errors="ignore"))
        raise YamlError(f"the character U+{error.character:04X} is not allowed", offset + position) from None
    except UnicodeError:
        raise YamlError("an escape or a tag does not stand for Unicode text", offset) from None


def _build(parser: Any, offset: int, max_values: int) -> YamlTree:
    # This loop is a third of an uncached run, hence one flat function and local variables.
    documents: list[Node] = []
    repeated: list[RepeatedKey] = []
    anchors: dict[str, _Anchored] = {}
    open_nodes: list[tuple[Node, Any, str | None]] = []
    container: Any = documents
    in_mapping = False
    key: str | None = None
    key_start = key_end = values = 0

    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind is ScalarEvent:
            if in_mapping and key is None:
                key = event.value
                key_start = event.start_mark.index + offset
                key_end = event.end_mark.index + offset
                if event.anchor:
                    anchors[event.anchor] = _Anchored(Node(key, key_start, key_end), 1, 0)
                continue
            value = event.value
            style = event.style
            node = Node(value, event.start_mark.index + offset, event.end_mark.index + offset, style)
            if event.tag:
                node.style = _tagged_style(event.tag, node)
            if value in _NULLS and not node.style:
                node.value = None
            if event.anchor:
                anchors[event.anchor] = _Anchored(node, 1, 0)
        elif kind is SequenceStartEvent or kind is MappingStartEvent:
            start = event.start_mark.index + offset
            if kind is SequenceStartEvent:
                node = Node([], start, start, "[" if event.flow_style else "")
            else:
                node = Node({}, start, start, "{" if event.flow_style else "")
            if event.tag:
                _tagged_style(event.tag, node)
        elif kind is SequenceEndEvent or kind is MappingEndEvent:
            node, outer, anchor = open_nodes.pop()
            if node.style:
                node.end = event.end_mark.index + offset
            else:
                node.end = (next(reversed(container.values())) if in_mapping else container[-1]).end
            if in_mapping and anchors and "<<" in container:
                _merge(container)
            if anchor:
                anchors[anchor] = _Anchored(node, *_measure(node))
            container = outer
            in_mapping = type(outer) is dict
            continue
        elif kind is AliasEvent:
            start = event.start_mark.index + offset
            anchored = anchors.get(event.anchor)
            if anchored is None:
                raise YamlError(f"the alias *{event.anchor} has no anchor before it", start)
            if len(open_nodes) + anchored.depth > MAX_DEPTH:
                raise _too_deep(start)
            values += anchored.values - 1
            node = Node(anchored.node.value, start, event.end_mark.index + offset, anchored.node.style)
        else:
            if kind is DocumentStartEvent and documents:
                raise YamlError("a second YAML document starts here", event.start_mark.index + offset)
            continue

        values += 1
        if values > max_values:
            message = f"it holds more than the limit of {max_values:,} values once aliases are expanded"
            raise YamlError(message, node.start, over_limit=True)
        if not in_mapping:
            container.append(node)
        elif key is None:
            raise YamlError("a key must be text", node.start)
        else:
            node.key_start = key_start
            node.key_end = key_end
            if key in container:
                repeated.append(RepeatedKey(key, node.key_span, container.pop(key).key_span))
            container[key] = node
            key = None
        if kind is not ScalarEvent and kind is not AliasEvent:
            if len(open_nodes) >= MAX_DEPTH:
                raise _too_deep(node.start)
            open_nodes.append((node, container, event.anchor))
            container = node.value
            in_mapping = kind is MappingStartEvent

    return YamlTree(documents[0] if documents else None, repeated)


class _Anchored(Struct):
    node: Node
    values: int
    depth: int


def _measure(node: Node) -> tuple[int, int]:
    """How many values and levels an alias to `node` stands for."""
    if node.value is None or isinstance(node.value, str):
        return 1, 0
    sizes = [_measure(item) for item in (node.value.values() if isinstance(node.value, dict) else node.value)]
    return 1 + sum(values for values, _ in sizes), 1 + max((depth for _, depth in sizes), default=0)


def _merge(mapping: dict[str, Node]) -> None:
    """Apply a `<<` key: the mapping's own keys win, then the earlier source."""
    merged = mapping["<<"]
    sources = merged.value if isinstance(merged.value, list) else [merged]
    inherited = [source.value for source in sources if isinstance(source.value, dict)]
    if len(inherited) == len(sources):
        del mapping["<<"]
        for source in inherited:
            for key, node in source.items():
                mapping.setdefault(key, node)


def _tagged_style(tag: str, node: Node) -> str:
    if not tag.startswith(_CORE_TAG):
        raise YamlError(f"the tag {tag} means nothing here", node.start)
    return node.style or ('"' if tag == f"{_CORE_TAG}str" else "")


def _too_deep(offset: int) -> YamlError:
    return YamlError(f"it is nested deeper than the limit of {MAX_DEPTH} levels", offset, over_limit=True)
