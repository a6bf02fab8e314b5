"""The model as Basic Memory schema notes, one an entity."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from memlint.parse.names import snake_case
from memlint.parse.quoting import markdown_text
from memlint.schema.model import ANY_NOTE, Entity, Field, Relation, Schema
from memlint.schema.readers.json_schema import EntityReader
from memlint.schema.readers.picoschema import WILDCARD, is_field_name
from memlint.schema.writers.losses import Losses
from memlint.schema.writers.naming import Names
from memlint.schema.writers.yaml_text import yaml_text, yaml_value
from memlint.validation.validator import JsonSchema


def write(schema: Schema, losses: Losses) -> str:
    losses.heading(schema)
    references: dict[str, list[Field]] = {}
    for relation in schema.relations:
        for entity, field in _as_reference(relation, losses):
            references.setdefault(entity, []).append(field)
    entities = (*schema.entities, *schema.definitions)
    if len(entities) > 1:
        what = "a vault holds one schema a file, so write each with --entity"
        losses.add(what, *(entity.name for entity in entities))
    return "\n".join(_note(entity, references.get(entity.name, []), losses) for entity in entities)


def _note(entity: Entity, references: list[Field], losses: Losses) -> str:
    if entity.primary_key:
        losses.add("the primary key is left out", entity.name)
    in_body = [field for field in (*entity.fields, *references) if not field.frontmatter]
    in_frontmatter = _mapping(
        (field for field in entity.fields if field.frontmatter), {}, entity.name, losses
    )
    settings = {"validation": entity.mode, "frontmatter": in_frontmatter or None}
    version = entity.version or "1"
    frontmatter = {
        "title": entity.name,
        "type": "schema",
        "entity": entity.name,
        "version": int(version) if re.fullmatch(r"[1-9][0-9]{0,8}", version) else version,
        "description": entity.description,
        "schema": _mapping(in_body, entity.keywords, entity.name, losses),
        "settings": settings if any(settings.values()) else None,
    }
    heading = markdown_text("".join(filter(str.isprintable, entity.name)))
    return f"---\n{yaml_text(frontmatter)}---\n\n# {heading}\n"


def _as_reference(relation: Relation, losses: Losses) -> Iterator[tuple[str, Field]]:
    """A relation of two roles as a field of the first role's entity."""
    if len(relation.roles) != 2:
        losses.add("a relation with more than two roles is left out", relation.name)
        return
    source, target = relation.roles
    losses.add("a relation becomes a reference, without its roles, keys and `on_delete`", relation.name)
    many = (source.name,) not in relation.keys.values()
    yield (
        source.entity,
        Field(relation.name, "reference", many=many, description=relation.description, target=target.entity),
    )


def _mapping(fields: Iterable[Field], keywords: JsonSchema, owner: str, losses: Losses) -> dict[str, Any]:
    """The fields of an object that has these `keywords`."""
    names = Names(str)
    mapping = {}
    for field in fields:
        place = f"{owner}.{field.name}"
        name = names.claim(field.name if is_field_name(field.name) else snake_case(field.name) or "field")
        if name != field.name:
            losses.add("a name that Picoschema cannot take is changed", f"{place} to {name}")
        losses.keywords(place, field.list_keywords)
        if field.default is not None:
            losses.add("the default is left out, and the field is optional", place)
        if field.enum and field.many:
            losses.add("the enum of a list is left out", place)
        key, value = _entry(replace(field, enum=None) if field.many else field, place, losses)
        mapping[f"{name}{'' if field.needed else '?'}{key}"] = value
    rest = dict(keywords)
    if isinstance(rest.get("additionalProperties"), dict):
        others = EntityReader({}).field(WILDCARD, rest["additionalProperties"])
        if not (others.many or others.enum):
            del rest["additionalProperties"]
            mapping[WILDCARD] = _entry(others, f"{owner}.{WILDCARD}", losses)[1]
    losses.keywords(owner, rest)
    return mapping


def _entry(field: Field, place: str, losses: Losses) -> tuple[str, Any]:
    """What follows the name in the key, and the value."""
    described = f", {field.description}" if field.description else ""
    if field.kind == "object" and not field.target:
        members = _mapping(field.fields, field.keywords, place, losses)
        return f"({'array' if field.many else 'object'}{described})", members
    rest = dict(field.keywords)
    of_item = rest.pop("description", None) if field.many else None
    losses.keywords(place, rest)
    if field.enum:
        choices = tuple(map(float, field.enum)) if field.kind == "number" else field.enum
        listed = yaml_value(choices)
        # Basic Memory's own schemas describe an enum this way, which has no escapes.
        if described and not re.search(r"[\"']", listed):
            return "(enum)", listed + described
        return f"(enum{described})", choices
    if field.kind == "object":
        losses.add("a mapping that a definition describes becomes a reference", place)
    kind = entity_reference(field.target) if field.target else field.kind
    if of_item:
        return f"(array{described})", f"{kind}, {of_item}"
    return "(array)" if field.many else "", kind + described


def entity_reference(name: str) -> str:
    """An entity's name as a type, where it must start with a capital. Letter case does not count in it."""
    name = name[:1].upper() + name[1:]
    return name if name[:1].isupper() and "," not in name else ANY_NOTE
