"""The model as JSON Schema 2020-12. What JSON Schema has no word for goes into `x-` annotations."""

import json
from collections.abc import Iterable

import msgspec

from memlint.schema.model import Entity, Field, Relation, Role, Schema
from memlint.schema.writers.escapes import escape_unprintable
from memlint.schema.writers.losses import Losses
from memlint.validation.validator import JsonSchema

DRAFT = "https://json-schema.org/draft/2020-12/schema"
RECORDS_MARK = "x-records"
# What a row of a relation calls a record.
HANDLE = "_ref"
_HANDLE_SCHEMA = {
    "type": "string",
    "description": "A handle, unique in this document, for relations to refer to.",
}


def write(schema: Schema, losses: Losses) -> str:
    if schema.written is not None:
        document = {"$schema": DRAFT} | schema.written
        if document["$schema"].rstrip("#") != DRAFT:
            losses.add("the schema is kept as written, in its own draft", document["$schema"])
    else:
        _list_losses(schema, losses)
        document = records_schema(schema) if schema.describes_records else _one_record(schema.entities[0])
    text = msgspec.json.format(msgspec.json.encode(document), indent=2).decode()
    return escape_unprintable(text, lambda char: json.dumps(char)[1:-1]) + "\n"


def records_schema(schema: Schema) -> JsonSchema:
    objects = {entity.name: {"type": "array", "items": record_schema(entity)} for entity in schema.entities}
    rows = {relation.name: {"type": "array", "items": row_schema(relation)} for relation in schema.relations}
    head = _given(
        {"$schema": DRAFT, "title": schema.title, "description": schema.description, RECORDS_MARK: "v1"}
    )
    return head | _closed({"objects": _closed(objects), "relations": _closed(rows)}, ["objects"])


def record_schema(entity: Entity) -> JsonSchema:
    """One record in a records document, where an undeclared key is a mistake."""
    schema = entity_schema(entity)
    schema["properties"] = {HANDLE: _HANDLE_SCHEMA} | schema["properties"]
    schema.setdefault("additionalProperties", False)
    return schema


def row_schema(relation: Relation) -> JsonSchema:
    roles = {role.name: _role(role) for role in relation.roles}
    keys = {name: list(members) for name, members in relation.keys.items()}
    return _given({"description": relation.description, **_closed(roles, roles), "x-keys": keys or None})


def entity_schema(entity: Entity) -> JsonSchema:
    annotations = {
        "x-primary-key": list(entity.primary_key) or None,
        "x-validation": entity.mode,
        "x-version": entity.version,
    }
    return (
        _given({"description": entity.description, **_object(entity.fields), **annotations}) | entity.keywords
    )


def field_schema(field: Field) -> JsonSchema:
    schema = value_schema(field)
    if field.many:
        schema = {"type": "array", "items": schema} | field.list_keywords
    if not field.needed if field.nullable is None else field.nullable:
        if isinstance(schema.get("type"), str):
            schema["type"] = [schema["type"], "null"]
        if "enum" in schema:
            schema["enum"] = [*schema["enum"], None]
    annotations = {
        "description": field.description,
        "default": field.default,
        # A default stands in for the value, so the property is not in `required`.
        "x-required": (field.required and not field.needed) or None,
        "x-frontmatter": field.frontmatter or None,
    }
    return schema | _given(annotations)


def value_schema(field: Field) -> JsonSchema:
    """One value of the field: of a list, one item."""
    schema: JsonSchema
    if field.kind == "object":
        schema = _object(field.fields)
    elif field.kind == "reference":
        schema = {"type": "string", "x-entity": field.target}
    else:
        schema = {} if field.kind == "any" else {"type": field.kind}
    return schema | ({"enum": list(field.enum)} if field.enum else {}) | field.keywords


def _one_record(entity: Entity) -> JsonSchema:
    return {"$schema": DRAFT, "title": entity.name} | entity_schema(entity)


def _object(fields: tuple[Field, ...]) -> JsonSchema:
    named: dict[str, Field] = {}
    for field in fields:
        named.setdefault(field.name, field)
    properties = {name: field_schema(field) for name, field in named.items()}
    required = [name for name, field in named.items() if field.needed]
    return _given({"type": "object", "properties": properties, "required": required or None})


def _role(role: Role) -> JsonSchema:
    handle = f"The {HANDLE} of a record of {role.entity}."
    return _given(
        {
            "type": "string",
            "description": f"{handle} {role.description}" if role.description else handle,
            "x-entity": role.entity,
            "x-on-delete": role.on_delete,
        }
    )


def role_description(schema: JsonSchema) -> str | None:
    """The role's own description, from the schema that it was written as."""
    return str(schema.get("description", "")).partition(f"{schema['x-entity']}. ")[2] or None


def _closed(properties: JsonSchema, required: Iterable[str] = ()) -> JsonSchema:
    schema = {"type": "object", "properties": properties, "required": list(required) or None}
    return _given(schema) | {"additionalProperties": False}


def _given(entries: JsonSchema) -> JsonSchema:
    return {key: value for key, value in entries.items() if value is not None}


def _list_losses(schema: Schema, losses: Losses) -> None:
    annotated = "kept as `x-` annotations, which other validators ignore"
    for entity in schema.entities:
        observed = {field.name for field in entity.fields if not field.frontmatter}
        for field in entity.fields:
            place = f"{entity.name}.{field.name}"
            if field.frontmatter and field.name in observed:
                losses.add("a frontmatter field that shares an observation's name is left out", place)
            elif field.target:
                losses.add(f"the targets of references are {annotated}", place)
        if entity.primary_key:
            losses.add(f"primary keys are {annotated}", entity.name)
    losses.add(
        f"the targets and keys of relations are {annotated}",
        *(relation.name for relation in schema.relations),
    )
