"""The model as a Mermaid entity-relationship diagram."""

import re
from collections.abc import Iterator

from memlint.parse import mermaid
from memlint.parse.names import snake_case
from memlint.schema.model import Entity, Field, Relation, Role, Schema
from memlint.schema.writers.losses import Losses
from memlint.schema.writers.naming import Names
from memlint.schema.writers.relational import relational

# In an entity's block Mermaid takes these for key marks, in any letter case.
_KEY_MARKS = ("pk", "fk", "uk")


def write(schema: Schema, losses: Losses) -> str:
    schema = relational(schema, losses)
    losses.heading(schema)
    # Generated, since `end`, `style` and `class` are keywords.
    ids = {entity.name: f"e{number}" for number, entity in enumerate(schema.entities, 1)}
    lines = ["erDiagram"]
    for entity in schema.entities:
        lines += _entity(entity, ids[entity.name], losses)
    for number, relation in enumerate(schema.relations, 1):
        lines += _relation(relation, f"r{number}", ids, losses)
    text = "\n".join(lines) + "\n"
    edges = sum(1 if len(relation.roles) == 2 else len(relation.roles) for relation in schema.relations)
    if excess := mermaid.too_large(text, edges):
        losses.add("the diagram is too large to draw, so use --entity", f"it has {excess}")
    return text


def _entity(entity: Entity, entity_id: str, losses: Losses) -> Iterator[str]:
    _list_descriptions(losses, entity.name, entity, *entity.fields)
    names = Names(str.lower, _KEY_MARKS)
    yield f'    {entity_id}["{_text(entity.name)}"] {{'
    for field in entity.fields:
        plain = re.fullmatch(r"(?![PFU]K-)[A-Z_][A-Z0-9_-]*", field.name, re.IGNORECASE | re.ASCII)
        name = names.claim(field.name if plain else f"_{snake_case(field.name)}")
        remarks = _remarks(field) if name == field.name else [f"named {field.name}", *_remarks(field)]
        key = " PK" if field.name in entity.primary_key else ""
        comment = f' "{_text(", ".join(remarks))}"' if remarks else ""
        yield f"        {field.kind}{'[]' if field.many else ''} {name}{key}{comment}"
    yield "    }"


def _remarks(field: Field) -> list[str]:
    return [
        *(["required"] if field.required else []),
        *([" | ".join(map(str, field.enum))] if field.enum else []),
        *([] if field.default is None else [f"default {field.default}"]),
    ]


def _relation(relation: Relation, relation_id: str, ids: dict[str, str], losses: Losses) -> Iterator[str]:
    _list_descriptions(losses, relation.name, relation, *relation.roles)
    if any(role.on_delete for role in relation.roles):
        losses.add("`on_delete` is not drawn", relation.name)
    if any(len(roles) > 1 for roles in relation.keys.values()):
        losses.add("a key of several roles is not drawn", relation.name)
    once = {roles[0] for roles in relation.keys.values() if len(roles) == 1}
    if len(relation.roles) == 2:
        first, second = relation.roles
        # A role that appears in one row at most has one partner at most.
        line = f"{'|o' if second.name in once else '}o'}--{'o|' if first.name in once else 'o{'}"
        label = _text(f"{relation.name} ({first.name}, {second.name})")
        yield f'    {ids[first.entity]} {line} {ids[second.entity]} : "{label}"'
        return
    yield f'    {relation_id}["{_text(relation.name)}"]'
    for role in relation.roles:
        end = "o|" if role.name in once else "o{"
        yield f'    {ids[role.entity]} ||--{end} {relation_id} : "{_text(role.name)}"'


def _list_descriptions(losses: Losses, place: str, *parts: Entity | Field | Relation | Role) -> None:
    if any(part.description for part in parts):
        losses.add("descriptions are not drawn", place)


def _text(text: str) -> str:
    return mermaid.label(text, keep="|()")
