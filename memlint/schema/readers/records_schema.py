"""The JSON Schema of a records document, as `schema compile` writes it, back to the model."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from memlint.model.finding import Fault
from memlint.model.syntax import Node
from memlint.schema.model import Entity, Relation, Role, Schema
from memlint.schema.readers.json_schema import EntityReader
from memlint.schema.source import FaultySchemaError, place
from memlint.schema.writers.json_schema import HANDLE, RECORDS_MARK, records_schema, role_description
from memlint.validation.validator import JsonSchema, Path

_ACTIONS = (None, "nullify", "cascade")
_HINT = f"edit the schemas of objects only, or remove `{RECORDS_MARK}` to have the file validated as written"


def read_records_schema(written: JsonSchema, root: Node) -> Schema:
    reader = EntityReader(written)
    try:
        objects, relations = (written["properties"][part]["properties"] for part in ("objects", "relations"))
        schema = Schema(
            "xmd",
            tuple(_entity(reader, name, records["items"]) for name, records in objects.items()),
            tuple(_relation(name, rows["items"], objects) for name, rows in relations.items()),
            title=written.get("title"),
            description=written.get("description"),
        )
    except (KeyError, TypeError, AttributeError):
        raise FaultySchemaError(
            Fault(place(root), "it does not describe a records document", _HINT)
        ) from None
    # Whatever else was changed by hand would be ignored without a word.
    for path in _differences(records_schema(schema), written, ()):
        raise FaultySchemaError(Fault(place(root, path), "a records schema cannot say this", _HINT))
    return schema


def _entity(reader: EntityReader, name: str, record: JsonSchema) -> Entity:
    entity = reader.entity(name, record)
    keywords = {
        key: value
        for key, value in entity.keywords.items()
        if (key, value) != ("additionalProperties", False)
    }
    if "additionalProperties" not in record:
        keywords["additionalProperties"] = True
    fields = tuple(
        replace(field, nullable=None) if field.nullable is not field.needed else field
        for field in entity.fields
        if field.name != HANDLE
    )
    return replace(entity, fields=fields, keywords=keywords)


def _relation(name: str, row: JsonSchema, objects: JsonSchema) -> Relation:
    roles = {
        role: Role(role, end["x-entity"], end.get("x-on-delete"), role_description(end))
        for role, end in row["properties"].items()
    }
    keys = {
        key: tuple(roles[role].name for role in members) for key, members in row.get("x-keys", {}).items()
    }
    linked = all(role.entity in objects and role.on_delete in _ACTIONS for role in roles.values())
    if len(roles) < 2 or not linked or not all(keys.values()):
        raise KeyError(name)
    return Relation(name, tuple(roles.values()), row.get("description"), keys)


def _differences(expected: Any, found: Any, path: Path) -> Iterator[Path]:
    if path[:3] == ("properties", "objects", "properties") and path[4:] == ("items",):
        return
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in expected | found:
            yield from _differences(expected.get(key), found.get(key), (*path, key))
    elif expected != found:
        yield path
