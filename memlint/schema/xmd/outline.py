"""The declarations of an XMD file, as far as they can be made out, for the checks to walk."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from memlint.model.finding import Fault, Pointer
from memlint.model.syntax import Node, Span
from memlint.parse.quoting import quoted
from memlint.schema.model import Kind
from memlint.schema.source import FaultySchemaError, list_at, mapping_at, parse_schema_text, text_at

Sort = Literal["object", "field", "relation", "role", "key"]

TYPES: dict[str, Kind] = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
TYPE_NAMES = {kind: name for name, kind in TYPES.items()}
SPELLINGS: dict[str, Kind] = TYPES | {"string": "string", "integer": "integer", "boolean": "boolean"}
# What YAML 1.1 takes for a boolean, and YAML 1.2 for text.
OLD_BOOLEANS = {"yes": "true", "on": "true", "no": "false", "off": "false"}


class Declared(Struct):
    sort: Sort
    name: str
    node: Node
    # What it says, by key.
    entries: dict[str, Node]
    # The object or relation that it is part of.
    owner: Declared | None = None

    @property
    def label(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name

    def __str__(self) -> str:
        return f"the {self.sort} {quoted(self.label, 130)}"

    def text(self, key: str) -> str | None:
        return text_at(self.entries.get(key))

    @property
    def kind(self) -> Kind | None:
        return SPELLINGS.get(self.text("type") or "")

    @property
    def roles(self) -> dict[str, Node]:
        """The roles of the relation that it is part of."""
        return mapping_at(self.owner.node, "objects") if self.owner else {}

    def fault(
        self,
        message: str,
        hint: str | None,
        *,
        about: str,
        at: Span | None = None,
        related: Pointer | None = None,
    ) -> Fault:
        """A fault on its name, unless `at` says where."""
        subject = f"{self.sort} {self.label} {about}"
        return Fault(at or self.node.key_span, message, hint, subject, related=related)


class Outline(Struct):
    root: Node
    declared: list[Declared]
    # Why the file is not YAML. It then has no declarations.
    syntax_faults: list[Fault] = []

    def of_sort(self, sort: Sort) -> list[Declared]:
        return [one for one in self.declared if one.sort == sort]


# Every rule asks in turn.
@lru_cache(maxsize=64)
def parse_outline(text: str) -> Outline:
    try:
        tree = parse_schema_text(text)
    except FaultySchemaError as error:
        return Outline(Node(None, 0, 0), [], syntax_faults=error.faults)
    return read_outline(tree.root or Node(None, 0, 0))


def read_outline(root: Node) -> Outline:
    """List the declarations. Booleans in the old spellings are rewritten in place."""
    outline = Outline(root, list(_declarations(root)))
    _normalise_booleans(outline)
    return outline


def _declarations(root: Node) -> Iterator[Declared]:
    """Each object followed by its fields, then each relation followed by its roles and keys."""
    for owner in _members(root, "objects", "object"):
        yield owner
        yield from _members(owner.node, "fields", "field", owner)
    for owner in _members(root, "relations", "relation"):
        yield owner
        yield from _members(owner.node, "objects", "role", owner)
        yield from _members(owner.node, "keys", "key", owner)


def _normalise_booleans(outline: Outline) -> None:
    """Turn a plain `yes` or `no` into `true` or `false`, where only a boolean can stand."""
    for field in outline.of_sort("field"):
        nodes = [field.entries.get("required")]
        if field.kind == "boolean":
            nodes += [field.entries.get("default"), *list_at(field.entries.get("enum"))]
        for node in nodes:
            if node and isinstance(node.value, str) and not node.style:
                node.value = OLD_BOOLEANS.get(node.value.lower(), node.value)


def _members(node: Node, key: str, sort: Sort, owner: Declared | None = None) -> list[Declared]:
    return [
        Declared(sort, name, item, mapping_at(item), owner) for name, item in mapping_at(node, key).items()
    ]
