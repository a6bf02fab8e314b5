"""A memory with an entity's required fields filled in, to start from."""

from math import ceil, floor
from typing import Any

from memlint.schema.model import Entity, Field, Schema
from memlint.schema.writers.yaml_text import yaml_text
from memlint.validation.validator import Validator

_FORMATS = {"date": "2026-01-31", "date-time": "2026-01-31T09:00:00Z", "email": "name@example.com"}


def sample_memory(entity: Entity, schema: Schema) -> str:
    wanted = [field for field in entity.fields if field.required or field.name in entity.primary_key]
    frontmatter: dict[str, Any] = {} if schema.universal else {"type": entity.name}
    body = []
    for field in wanted or entity.fields[:1]:
        if stands_in_frontmatter(field, schema):
            frontmatter.setdefault(field.name, _value(field, schema))
        elif field.target:
            body.append(f"- {field.name} [[{field.target}]]\n")
        else:
            body.append(f"- [{field.name}] {_one(field, schema)}\n")
    if schema.written:
        # What a condition requires shows only in validation.
        absent = {found.path for found in Validator(schema.written).violations(frontmatter)}
        frontmatter |= {
            field.name: _value(field, schema) for field in entity.fields if (field.name,) in absent
        }
    return f"---\n{yaml_text(frontmatter)}---\n" + "".join(body)


def stands_in_frontmatter(field: Field, schema: Schema) -> bool:
    return schema.language != "picoschema" or field.always_in_frontmatter


def _value(field: Field, schema: Schema, depth: int = 0) -> Any:
    if field.default is not None:
        return field.default
    if not field.many:
        return _one(field, schema, depth)
    return [_one(field, schema, depth)] * min(max(int(field.list_keywords.get("minItems", 1)), 1), 10)


def _one(field: Field, schema: Schema, depth: int = 0) -> Any:
    # Definitions may require each other without end.
    field = schema.expanded(field) if depth < 3 else field
    keywords = field.keywords
    if given := field.enum or keywords.get("examples"):
        return given[0]
    if field.kind == "object":
        return {member.name: _value(member, schema, depth + 1) for member in field.fields if member.required}
    if field.kind in ("integer", "number"):
        return min(max(1, ceil(keywords.get("minimum", 1))), floor(keywords.get("maximum", 1e18)))
    return True if field.kind == "boolean" else _FORMATS.get(keywords.get("format", ""), "text")
