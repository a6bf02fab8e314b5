"""JSON as `Node`s. A YAML parser would do, but for the escaped surrogate pairs that JSON writers emit."""

import json
import re
from typing import Any

from memlint.model.syntax import Node
from memlint.parse.yaml_tree import MAX_DEPTH, RepeatedKey, YamlError, YamlTree

_TOKEN = r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s,:\[\]{}]+'
# It may also match after an escaped backslash, which `json_tree` tells apart.
_LONE_SURROGATE = r"\\u[dD](?:[89abAB]..(?!\\u[dD][c-fC-F])|[c-fC-F](?<![^\\]\\u[dD][89abAB]..\\u..))"


def json_value(text: str) -> tuple[Any, bool]:
    """The value at the speed of `json`, and whether `json_tree` has a fault to locate in it."""
    suspect = False

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal suspect
        made = dict(pairs)
        suspect = suspect or len(made) < len(pairs)
        return made

    def constant(name: str) -> None:
        offset = next(token.start() for token in re.finditer(_TOKEN, text) if token[0] == name)
        raise YamlError(f"{name} is not a JSON number", offset)

    try:
        value = json.loads(text, object_pairs_hook=mapping, parse_constant=constant)
    except json.JSONDecodeError as error:
        raise YamlError(error.msg[0].lower() + error.msg[1:].removesuffix(" at"), error.pos) from None
    except RecursionError:
        raise _too_deep(0) from None
    except ValueError:
        raise YamlError("a number has too many digits", 0) from None
    return value, suspect or _is_too_deep(value) or bool(re.search(_LONE_SURROGATE, text))


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (level := [item for item in level if type(item) is dict or type(item) is list]):
            return False
        level = [item for outer in level for item in (outer.values() if type(outer) is dict else outer)]
    return True


def json_tree(text: str) -> YamlTree:
    """Parse JSON into nodes with positions. `text` must have passed `json_value`."""
    roots: list[Node] = []
    repeated: list[RepeatedKey] = []
    open_nodes = [Node(roots, 0, 0)]
    key: Node | None = None
    for token in re.finditer(_TOKEN, text):
        if token[0] in "]}":
            open_nodes.pop().end = token.end()
            continue
        node = _node(token[0], *token.span())
        container: Any = open_nodes[-1].value
        if isinstance(container, list):
            container.append(node)
        elif key is None:
            key = node
        else:
            node.key_start, node.key_end = key.start, key.end
            if key.value in container:
                repeated.append(RepeatedKey(str(key.value), key.span, container[key.value].key_span))
            container[key.value] = node
            key = None
        if token[0] in "[{":
            if len(open_nodes) > MAX_DEPTH:
                raise _too_deep(node.start)
            open_nodes.append(node)
    return YamlTree(roots[0], repeated)


def _node(token: str, start: int, end: int) -> Node:
    if token[0] != '"':
        if token in "[{":
            return Node([] if token == "[" else {}, start, end, token)
        return Node(None if token == "null" else token, start, end)
    if "\\" not in token:
        return Node(token[1:-1], start, end, '"')
    text = json.loads(token)
    if re.search("[\ud800-\udfff]", text):
        raise YamlError("an escape does not stand for Unicode text", start)
    return Node(text, start, end, '"')


def _too_deep(offset: int) -> YamlError:
    return YamlError(f"it is nested deeper than the limit of {MAX_DEPTH} levels", offset, over_limit=True)
