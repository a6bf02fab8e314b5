"""Holding a file's fields to its dialect's JSON Schema."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from memlint.model.syntax import Node
from memlint.parse.grammar import terminal
from memlint.parse.quoting import listing, quoted
from memlint.system.resources import read_resource
from memlint.validation.validator import JsonSchema, Validator
from memlint.validation.values import read_text, reader_for

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

# `long-description` and `keyword-count` report these, each at a severity of its own.
_LIMITS = ("maxLength", "minItems", "maxItems")


def published_schema(name: str) -> JsonSchema:
    """A dialect's schema, with the syntax that the grammar gives, for tools that read JSON Schema alone."""
    schema = _read(name)
    if "name" in schema["properties"]:
        # JSON Schema's patterns do not allow Python's escape of a hyphen.
        schema["properties"]["name"]["pattern"] = f"^{terminal('names', 'NAME').pattern}$".replace("\\-", "-")
    return schema


class FieldSchema:
    def __init__(self, name: str | None, types: tuple[str, ...], free_keys: tuple[str, ...] = ()) -> None:
        schema = _read(name) if name else {"properties": {}}
        properties: dict[str, JsonSchema] = schema["properties"]
        for key in free_keys:
            del properties[key]
        if "type" in properties:
            properties["type"]["enum"] = list(dict.fromkeys([*properties["type"]["enum"], *types]))
        self._properties = properties
        self.keys = tuple(properties)
        self.required = frozenset(schema.get("required", ()))
        self.types: list[str] = properties.get("type", {}).get("enum", [])
        # By field, then by keyword.
        self.limits: dict[str, dict[str, int]] = {
            key: {keyword: field.pop(keyword) for keyword in _LIMITS if keyword in field}
            for key, field in properties.items()
        }
        self._readers = {key: reader_for(field) for key, field in properties.items()}
        self._spellings = {
            key: {member.casefold(): member for member in reversed(field["enum"])}
            | {m: m for m in field["enum"]}
            for key, field in properties.items()
            if "enum" in field
        }
        self._members: dict[tuple[str, str | None], list[str]] = {}
        self._validator = Validator(schema)

    def advice_on(self, key: str, values: dict[str, Any]) -> str:
        """Say what to write in a field, given the file's other values."""
        field = self._properties[key]
        if "enum" in field:
            allowed = self._allowed(key, values.get("type") if type(values.get("type")) is str else None)
            return f"set it to {listing([quoted(member) for member in allowed], 'or', most=12)}"
        return f"add it: {field['description'][0].lower()}{field['description'][1:-1]}"

    def _allowed(self, key: str, kind: str | None) -> list[str]:
        """List the members of a field's enum that a memory of this type may have."""
        if (key, kind) not in self._members:
            self._members[key, kind] = [
                member
                for member in self._properties[key]["enum"]
                if all(
                    found.path[0] != key
                    for found in self._validator.violations({"type": kind or "", key: member})
                )
            ]
        return self._members[key, kind]

    def read(self, key: str, node: Node) -> Any:
        return self._readers[key](node) if key in self._readers else node.bare()

    def apply(self, file: MemoryFile) -> None:
        """Add to the file's `values`, and set its `recased` and `violations`."""
        values = file.values
        readers = self._readers
        for key, node in file.fields.items():
            if (value := node.value) and (read := readers.get(key)):
                # Most fields are text, and a call for each would take as long as validating them all.
                value = value.strip() if read is read_text and type(value) is str else read(node)
                if value or value == 0:
                    values[key] = value
        for key, spellings in self._spellings.items():
            typed = values.get(key)
            if (
                type(typed) is str
                and (meant := spellings.get(typed) or spellings.get(typed.casefold(), typed)) != typed
            ):
                values[key] = meant
                file.recased.append(key)
        if not self._validator.is_valid(values):
            # Of two about one field the later is kept: it comes from a condition, and so says more.
            file.violations = {str(found.path[0]): found for found in self._validator.violations(values)}


field_schema = cache(FieldSchema)


def _read(name: str) -> JsonSchema:
    return msgspec.json.decode(read_resource("grammar", f"{name}.schema.json"), type=dict[str, Any])
