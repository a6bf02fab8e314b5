"""From YAML nodes to the values that a schema wants.

Where it wants text, `no` and `1.10` stay as typed; where it wants a number, `"14"` is 14; where it wants
a list, one value or a comma-separated string is a list. What cannot be read as wanted stays as it is, for
the validator to refuse.
"""

import re
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

from memlint.model.syntax import Node
from memlint.parse.dates import read_date
from memlint.validation.pointers import referenced

Reader = Callable[[Node], Any]
_BOOLEANS = {"true": True, "false": False}
_INTEGER = r"[-+]?[0-9]{1,30}"
_NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def typed(node: Node) -> Any:
    """The value by YAML 1.2's own types, for where no schema says what it should be."""
    value = node.value
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if value is None or node.style:
        return value
    return _BOOLEANS.get(value.lower(), value) if value[:1].isalpha() else _number(node)


def items(node: Node) -> list[Node]:
    """The members of what should be a list, without the empty ones."""
    value = node.value
    if isinstance(value, list):
        return [item for item in value if item.value is not None and item.value != ""]
    if not isinstance(value, str):
        return [] if value is None else [node]
    if "," not in value:
        return [node] if value.strip() else []
    margin = len(node.style)
    as_typed = node.end - node.start == len(value) + 2 * margin
    at = node.start + margin
    return [
        Node(part[0], *((at + part.start(), at + part.end()) if as_typed else node.span), style=",")
        for part in re.finditer(r"[^,\s](?:[^,]*[^,\s])?", value)
    ]


def reader_for(schema: Any, *, keep_empty: bool = False) -> Reader:
    """A function that reads a node as `schema` wants it. `keep_empty` keeps a list's empty members."""
    return _reader(schema, schema, 0, keep_empty)


def _reader(schema: Any, root: Mapping[str, Any], depth: int, keep_empty: bool) -> Reader:
    if not isinstance(schema, dict) or depth > 8:
        return typed
    parts = _parts(schema, root, set())
    wanted = {kind for part in parts for kind in _kinds(part)} - {"null"}
    if "array" in wanted or "object" in wanted:
        collection = _collection_reader(parts, wanted, root, depth, keep_empty)
        if len(wanted) == 1:
            return collection
        scalar = _scalar_reader(parts, wanted)
        return lambda node: scalar(node) if isinstance(node.value, str) else collection(node)
    return _scalar_reader(parts, wanted)


def declared_keys(schema: Mapping[str, Any]) -> set[str]:
    """The properties that `schema` names for the value itself, in any branch."""
    parts = _parts(schema, schema, set())
    return {key for part in parts for keyword in ("properties", "required") for key in part.get(keyword, ())}


def _scalar_reader(parts: list[Mapping[str, Any]], wanted: set[str]) -> Reader:
    scalars = wanted - {"array", "object"}
    if scalars == {"string"}:
        return _date if any(part.get("format") == "date" for part in parts) else read_text
    if scalars and scalars <= {"integer", "number"}:
        return _number
    return _boolean if scalars == {"boolean"} else typed


def _collection_reader(
    parts: list[Mapping[str, Any]], wanted: set[str], root: Mapping[str, Any], depth: int, keep_empty: bool
) -> Reader:
    # Built on first use: a recursive schema has no end, and most branches of a wide one are never met.
    readers: dict[str | None, Reader] = {}

    def member(key: str | None) -> Reader:
        if key not in readers:
            if key is None:
                found = [part["items"] for part in parts if "items" in part]
            else:
                found = [part["properties"][key] for part in parts if key in part.get("properties", ())]
                found = found or [p["additionalProperties"] for p in parts if "additionalProperties" in p]
            readers[key] = _reader({"allOf": found}, root, depth + 1, keep_empty)
        return readers[key]

    def read(node: Node) -> Any:
        if isinstance(node.value, dict):
            return {key: member(key)(item) for key, item in node.value.items()}
        if "array" not in wanted or node.value is None:
            return typed(node)
        listed = node.value if keep_empty and isinstance(node.value, list) else items(node)
        return list(map(member(None), listed))

    return read


def _parts(schema: Any, root: Mapping[str, Any], seen: set[int]) -> list[Mapping[str, Any]]:
    """`schema`, and every subschema that speaks of the same value."""
    if not isinstance(schema, dict) or id(schema) in seen:
        return []
    seen.add(id(schema))
    inner = [part for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, ())]
    inner += [schema.get("then"), schema.get("else")]
    inner.append(referenced(root, schema.get("$ref")))
    return [schema, *(part for child in inner for part in _parts(child, root, seen))]


def _kinds(schema: Mapping[str, Any]) -> list[str]:
    if "type" in schema:
        return [schema["type"]] if isinstance(schema["type"], str) else list(schema["type"])
    if members := schema.get("enum", [schema["const"]] if "const" in schema else []):
        names = {
            str: "string",
            bool: "boolean",
            int: "integer",
            float: "number",
            list: "array",
            dict: "object",
        }
        return [names.get(type(member), "null") for member in members]
    implied = {"properties": "object", "items": "array", "pattern": "string", "format": "string"}
    return [kind for keyword, kind in implied.items() if keyword in schema]


def read_text(node: Node) -> Any:
    value = node.value
    return value.strip() if isinstance(value, str) else node.bare()


def _date(node: Node) -> Any:
    value = node.value
    return (read_date(value).iso or value) if isinstance(value, str) else node.bare()


def _number(node: Node) -> Any:
    value = node.value
    if not isinstance(value, str):
        return node.bare()
    if (value.isascii() and value.isdigit() and len(value) < 19) or re.fullmatch(_INTEGER, value.strip()):
        return int(value)
    return float(value) if re.fullmatch(_NUMBER, value.strip()) and isfinite(float(value)) else value


def _boolean(node: Node) -> Any:
    value = node.value
    return _BOOLEANS.get(value.strip().lower(), value) if isinstance(value, str) else node.bare()
