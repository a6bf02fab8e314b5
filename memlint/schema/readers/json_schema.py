"""JSON Schema to the model. What the model does not hold is kept as keywords, for `diff` and to be listed."""

from typing import Any, get_args

import msgspec
from msgspec.structs import replace

from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.names import fold
from memlint.schema.model import KINDS, Entity, Field, Kind, Mode, Schema
from memlint.schema.source import FaultySchemaError
from memlint.schema.writers.naming import Names
from memlint.validation.pointers import referenced, subschema
from memlint.validation.validator import JsonSchema

_DEFINITIONS = ("$defs", "definitions")
_ANNOTATIONS = {"title", "description", "default"}
_MAX_FIELDS = 100_000
_MAX_DEPTH = 32


def read_json_schema(written: JsonSchema, name: str) -> Schema:
    """Read a JSON Schema into the model. The root is one entity, and so is each object that it defines."""
    names = Names(fold, [name])
    roots = (written, referenced(written, written.get("$ref")))
    named = {id(root): name for root in roots if root and _is_object(root)}
    defined = {}
    for keyword in _DEFINITIONS:
        for key, schema in (subschema(written, [keyword]) or {}).items():
            if _is_object(schema) and id(schema) not in named:
                named[id(schema)] = names.claim(key or "Definition")
                defined[named[id(schema)]] = schema
    reader = EntityReader(written, named)
    definitions = tuple(reader.entity(*item) for item in defined.items())
    entity = reader.entity(name, written)
    return Schema("json-schema", (entity,), universal=True, written=written, definitions=definitions)


class EntityReader:
    """Reads object schemas whose local `$ref`s point into `root`."""

    def __init__(self, root: JsonSchema, named: dict[int, str] | None = None) -> None:
        """`named` has, by `id`, the subschemas that are entities. What else a `$ref` points at is copied."""
        self._root = root
        self._named = named or {}
        self._fields_read = 0

    def entity(self, name: str, schema: JsonSchema) -> Entity:
        rest, through = self._inlined(schema, ("#",), entities_too=True)
        if rest.get("type") == "object":
            del rest["type"]
        fields = self._members(rest, through)
        description = _description(rest)
        key = rest.pop("x-primary-key", [])
        if not (isinstance(key, list) and all(part in [field.name for field in fields] for part in key)):
            message = f"`x-primary-key` of `{name}` must be a list of its properties"
            raise FaultySchemaError(Fault(WHOLE_FILE, message))
        mode = rest.pop("x-validation") if rest.get("x-validation") in get_args(Mode) else None
        version = str(rest.pop("x-version")) if "x-version" in rest else None
        for keyword in ("$schema", "title", *_DEFINITIONS):
            rest.pop(keyword, None)
        # Definitions were copied to where they are used, unless a reference to one is left.
        if b'"$ref"' in msgspec.json.encode([rest, fields]):
            rest |= {keyword: self._root[keyword] for keyword in _DEFINITIONS if keyword in self._root}
        return Entity(name, fields, description, tuple(key), mode, version, rest)

    def _members(self, rest: JsonSchema, through: tuple[str, ...]) -> tuple[Field, ...]:
        """Takes `properties` and `required` out of `rest`."""
        required = dict.fromkeys(rest.pop("required", ()), True)
        properties = rest.pop("properties", {})
        properties = properties | {name: True for name in required if name not in properties}
        self._fields_read += len(properties)
        if self._fields_read > _MAX_FIELDS:
            message = f"it has more than the limit of {_MAX_FIELDS:,} fields once references are expanded"
            raise FaultySchemaError(Fault(WHOLE_FILE, message))
        return tuple(
            self.field(name, schema, name in required, through) for name, schema in properties.items()
        )

    def field(self, name: str, schema: Any, required: bool = True, through: tuple[str, ...] = ()) -> Field:
        rest, through = self._inlined(schema, through)
        nullable = _take_null(rest)
        if nullable:
            rest, through = self._inlined(rest, through)
        default = rest.pop("default", None)
        # A default does not excuse a property that JSON Schema requires.
        if required and default is not None:
            rest["default"], default = default, None
        field = Field(
            name,
            required=bool(rest.pop("x-required", False)) or required,
            description=_description(rest),
            default=default,
            frontmatter=bool(rest.pop("x-frontmatter", False)),
            nullable=nullable,
        )
        if rest.get("type") != "array" or isinstance(rest.get("items"), list) or "prefixItems" in rest:
            return self._value(field, rest, through)
        del rest["type"]
        item, through = self._inlined(rest.pop("items", True), through)
        return self._value(replace(field, many=True, list_keywords=rest), item, through)

    def _value(self, field: Field, rest: JsonSchema, through: tuple[str, ...]) -> Field:
        if entity := self._named.get(id(referenced(self._root, rest.get("$ref")))):
            del rest["$ref"]
            return replace(field, kind="object", target=entity, keywords=rest)
        if rest.get("type") == "object":
            del rest["type"]
            fields = self._members(rest, through)
            return replace(field, kind="object", fields=fields, keywords=rest)
        if rest.get("type") == "string" and isinstance(rest.get("x-entity"), str) and rest["x-entity"]:
            del rest["type"]
            target = rest.pop("x-entity")
            return replace(field, kind="reference", target=target, keywords=rest)
        kind: Kind = rest.pop("type") if rest.get("type") in KINDS.values() else "any"
        keyword = "enum" if "enum" in rest else "const"
        members = rest.get("enum", [rest["const"]] if "const" in rest else [])
        kinds = {KINDS.get(type(member)) for member in members}
        if kind == "number":
            kinds.discard("integer")
        elif kind == "any" and len(kinds) == 1 and "type" not in rest:
            kind = KINDS.get(type(members[0]), "any")
        if not members or kinds - {kind}:
            return replace(field, kind=kind, keywords=rest)
        del rest[keyword]
        return replace(field, kind=kind, enum=tuple(dict.fromkeys(members)), keywords=rest)

    def _inlined(
        self, schema: Any, through: tuple[str, ...], *, entities_too: bool = False
    ) -> tuple[JsonSchema, tuple[str, ...]]:
        """A copy of `schema` with what its `$ref` points at merged in, unless that would never end."""
        rest: JsonSchema = dict(schema) if isinstance(schema, dict) else {} if schema else {"not": {}}
        while isinstance(reference := rest.get("$ref"), str) and reference not in through:
            target = referenced(self._root, reference)
            if id(target) in self._named and not entities_too:
                break
            if target is None or len(through) > _MAX_DEPTH or _clash(target, rest):
                break
            del rest["$ref"]
            rest, through = target | rest, (*through, reference)
        return rest, through


def _is_object(schema: Any) -> bool:
    return isinstance(schema, dict) and "object" in schema.get("type", "object") and "properties" in schema


def _clash(inner: JsonSchema, outer: JsonSchema) -> bool:
    return any(inner[key] != outer[key] for key in inner.keys() & outer.keys() - _ANNOTATIONS - {"$ref"})


def _take_null(rest: JsonSchema) -> bool:
    """Takes null out of the values that `rest` allows, and says whether it was among them."""
    options = rest.get("anyOf", ())
    if len(options) == 2 and {"type": "null"} in options:
        other = options[options[0] == {"type": "null"}]
        if isinstance(other, dict) and not _clash(other, rest) and "$ref" not in rest:
            del rest["anyOf"]
            rest.update(other | rest)
            return True
    allows_null = []
    for keyword, null in (("type", "null"), ("enum", None)):
        if keyword in rest:
            allowed = rest[keyword] if isinstance(rest[keyword], list) else [rest[keyword]]
            allows_null.append(null in allowed)
            if others := [member for member in allowed if member != null]:
                rest[keyword] = others[0] if keyword == "type" and len(others) == 1 else others
    return bool(allows_null) and all(allows_null)


def _description(rest: JsonSchema) -> str | None:
    return str(rest.pop("description", "")).strip() or None
