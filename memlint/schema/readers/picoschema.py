"""A Picoschema mapping to the model's fields. `grammar/picoschema.lark` defines its syntax."""

from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from memlint.analysis.suggest import did_you_mean
from memlint.model.finding import Fault
from memlint.model.syntax import Node, Span
from memlint.parse.grammar import parser
from memlint.parse.quoting import quoted
from memlint.schema.model import KINDS, Field, Kind
from memlint.schema.source import FaultySchemaError, mapping_at, spot, text_at
from memlint.schema.writers.json_schema import field_schema
from memlint.validation.messages import found_text
from memlint.validation.values import typed

_SCALARS: dict[str, Kind] = {kind: kind for kind in (*KINDS.values(), "any")}
_SHAPES = ("array", "enum", "object")
_OTHER_SPELLINGS = {"str": "string", "text": "string", "date": "string", "int": "integer", "float": "number"}
WILDCARD = "(*)"


def read_object(node: Node) -> Field:
    """A mapping of fields, as a nameless object. Raises with the faults of all of them."""
    fields: dict[str, Field] = {}
    faults: list[Fault] = []
    for key, value in mapping_at(node).items():
        try:
            field = _field(key, value)
        except FaultySchemaError as error:
            faults += error.faults
            continue
        if fields.setdefault(field.name, field) is not field:
            message = f"the field {quoted(field.name)} is declared twice"
            faults.append(Fault(value.key_span, message, "remove one", key))
    if faults:
        raise FaultySchemaError(*faults)
    others = fields.pop(WILDCARD, None)
    keywords = {"additionalProperties": field_schema(others)} if others else {}
    return Field("", "object", fields=tuple(fields.values()), keywords=keywords)


def is_field_name(name: str) -> bool:
    # An identifier is one, and saves loading the grammar.
    return name.isidentifier() or (_parse(name, "key") or [None])[0] == name


def _field(key: str, node: Node) -> Field:
    parts: list[Any] | None = [key, None, None] if key == WILDCARD else _parse(key, "key")
    if not parts:
        hint = "write `name`, `name?`, `name(array)` or `name?(enum)`"
        raise _faulty(node.key_span, key, f"{quoted(key)} does not declare a field", hint)
    name, optional, modifier = parts
    shape, aside = modifier.children if modifier else (None, None)
    if shape and shape not in _SHAPES:
        message = f"{quoted(shape)} in {quoted(key)} must be `array`, `enum` or `object`"
        raise _faulty(node.key_span, key, message, did_you_mean(shape, _SHAPES))
    field = Field(str(name), required=not optional, many=shape == "array", description=_tidy(aside))
    if shape == "enum":
        return _enum(field, node)
    if isinstance(node.value, dict) or (shape == "object" and node.value is None):
        inner = read_object(node)
        return replace(field, kind="object", fields=inner.fields, keywords=inner.keywords)
    if shape == "object":
        message = f"{quoted(key)} must hold a mapping of fields, found {found_text(node.value)}"
        raise _faulty(spot(node), key, message, "indent its fields under it")
    return _typed(field, node)


def _typed(field: Field, node: Node) -> Field:
    name, text = field.name, text_at(node) or ""
    if isinstance(node.value, list) or text.startswith("["):
        hint = f"write `{name}(enum): [a, b]` for a choice, or `{name}(array): string` for a list"
        raise _faulty(spot(node), name, f"the field {quoted(name)} has a list in place of a type", hint)
    if not (parts := _parse(text, "type")):
        raise _faulty(
            spot(node), name, f"the field {quoted(name)} has no type", "write one, such as `string`"
        )
    kind, description = str(parts[0]), _tidy(parts[1])
    if field.description and description:  # one is the list's, and the other each item's
        field = replace(field, keywords={"description": description})
    description = field.description or description
    if kind in _SCALARS:
        return replace(field, kind=_SCALARS[kind], description=description)
    if kind[0].isupper():
        return replace(field, kind="reference", target=kind, description=description)
    raise _faulty(
        node.span, name, f"the field {quoted(name)} has the unknown type {quoted(kind)}", _type_hint(kind)
    )


def _type_hint(kind: str) -> str:
    if (first := kind.split()[0]) in _SCALARS:
        return f"put a comma between `{first}` and its description"
    hint = did_you_mean(_OTHER_SPELLINGS.get(kind, "boolean" if kind == "bool" else kind), _SCALARS)
    return hint or "write `string`, `integer`, `number`, `boolean`, `any`, or an entity's name with a capital"


def _enum(field: Field, node: Node) -> Field:
    members, description = node.value, None
    if isinstance(members, str) and (parts := _parse(members, "choices")):
        description = _tidy(parts[1])
        members = [
            Node(token[1:-1], 0, 0, '"') if token.type == "QUOTED" else Node(str(token), 0, 0)
            for token in parts[0].children
        ]
    if not (isinstance(members, list) and members and all(isinstance(item.value, str) for item in members)):
        message = f"the enum {quoted(field.name)} must list its values, found {found_text(node.value)}"
        raise _faulty(spot(node), field.name, message, 'write `[a, b]`, or `"[a, b], a description"`')
    values = [typed(member) for member in members]
    kinds = {KINDS[type(value)] for value in values}
    kind: Kind = "number" if kinds == {"integer", "number"} else kinds.pop() if len(kinds) == 1 else "string"
    if kind == "string":
        values = [member.value for member in members]
    return replace(
        field, kind=kind, enum=tuple(dict.fromkeys(values)), description=field.description or description
    )


@lru_cache(maxsize=4096)
def _parse(text: str, start: str) -> list[Any] | None:
    from lark import UnexpectedInput

    try:
        return parser("picoschema", "key", "type", "choices").parse(text, start=start).children
    except UnexpectedInput:
        return None


def _tidy(description: str | None) -> str | None:
    return str(description).strip() if description else None


def _faulty(span: Span, subject: str, message: str, hint: str | None) -> FaultySchemaError:
    return FaultySchemaError(Fault(span, message, hint, subject))
