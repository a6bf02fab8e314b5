"""The model as a page that tells an agent how to write a valid memory."""

import re
from collections.abc import Iterator
from typing import Any

from memlint.parse.quoting import listing, markdown_text
from memlint.schema.model import ANY_NOTE, Entity, Field, Relation, Role, Schema
from memlint.schema.writers.escapes import escape_unprintable
from memlint.schema.writers.losses import Losses
from memlint.schema.writers.sample import sample_memory, stands_in_frontmatter
from memlint.schema.writers.yaml_text import yaml_value
from memlint.validation.messages import BOUNDS, KIND_WORDS

_KINDS = KIND_WORDS | {"any": "anything"}
_SAID = {*BOUNDS, "description"}
_ON_DELETE = {"cascade": "Deleting it deletes the link.", "nullify": "Deleting it clears this end."}
_HOW = {
    True: "A memory is a Markdown file. Its fields are YAML frontmatter, between two `---` lines.",
    False: (
        "A memory is a Markdown note. In its body, write a fact as `- [field] value` and a relation as "
        "`- field [[Target]]`, one line for each value."
    ),
}


def write(schema: Schema, losses: Losses) -> str:
    blocks = [f"# {markdown_text(schema.title or 'How to write a memory')}", *_prose(schema.description)]
    how = _HOW[schema.language != "picoschema"]
    blocks.append(how if schema.universal else f"{how} Its `type` names one of the kinds below.")
    for entity in schema.entities:
        blocks += [*_entity(entity, schema, losses), *_sample(entity, schema)]
    for entity in schema.definitions:
        blocks += _entity(entity, schema, losses)
    if schema.relations:
        blocks += [
            "## Relations",
            "Write a relation as a list item in the body of one of the two memories that it links.",
        ]
    for relation in schema.relations:
        blocks += _relation(relation)
    return escape_unprintable("\n\n".join(blocks), lambda _: "�") + "\n"


def _entity(entity: Entity, schema: Schema, losses: Losses) -> Iterator[str]:
    yield f"## {markdown_text(entity.name)}"
    yield from _prose(entity.description)
    rows = ["| Field | Value | Required | Meaning |", "|---|---|---|---|"]
    for field in entity.fields:
        name = _code(field.name)
        if schema.language == "picoschema" and stands_in_frontmatter(field, schema):
            name += " (frontmatter)"
        rows += _rows(name, field, f"{entity.name}.{field.name}", losses)
    yield "\n".join(rows)
    if key := [_code(name) for name in entity.primary_key]:
        yield f"No two of these may have the same {listing(key, most=len(key))}. Update the one that exists."
    if entity.keywords.get("additionalProperties") is False:
        yield "No other field is allowed."
    losses.settings(entity)
    losses.keywords(entity.name, (key for key, value in entity.keywords.items() if value is not False))


def _sample(entity: Entity, schema: Schema) -> Iterator[str]:
    sample = sample_memory(entity, schema)
    fence = "`" * max(3, _longest_backticks(sample) + 1)
    yield "Start from this, with your own values:"
    yield f"{fence}markdown\n{sample}{fence}"


def _rows(name: str, field: Field, place: str, losses: Losses) -> Iterator[str]:
    cells = (name, _value(field), "yes" if field.needed else "no", markdown_text(field.description or ""))
    yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    losses.keywords(place, (key for key in field.list_keywords | field.keywords if key not in _SAID))
    for member in field.fields:
        inner = f"{place}.{member.name}"
        yield from _rows(f"{name} › {_code(member.name)}", member, inner, losses)


def _value(field: Field) -> str:
    if field.enum:
        wanted = listing([_literal(member) for member in field.enum], "or", most=len(field.enum))
    elif field.target and field.kind == "object":
        wanted = f"a mapping with the fields of {_code(field.target)}"
    elif field.target:
        wanted = "a link to " + (
            "any note" if field.target == ANY_NOTE else f"a note of type {_code(field.target)}"
        )
    else:
        wanted = _KINDS[field.kind]
    parts = [f"a list, each {wanted}" if field.many else wanted]
    for subject, keywords in (
        ("each must" if field.many else "must", field.keywords),
        ("must", field.list_keywords),
    ):
        parts += (
            f"{subject} {_bound(key, value)}"
            for key, value in keywords.items()
            if key in BOUNDS and value is not False
        )
    if "description" in field.keywords:
        parts.append(f"each is: {markdown_text(str(field.keywords['description']))}")
    if field.default is not None:
        parts.append(f"default {_literal(field.default)}")
    return "; ".join(parts)


def _bound(keyword: str, value: Any) -> str:
    if keyword == "pattern":
        return f"match {_code(value)}"
    return "be a date, YYYY-MM-DD" if value == "date" else markdown_text(BOUNDS[keyword].format(value))


def _relation(relation: Relation) -> Iterator[str]:
    yield f"### {markdown_text(relation.name)}"
    yield from _prose(relation.description)
    lines = list(map(_role, relation.roles))
    for roles in relation.keys.values():
        lines.append(
            f"- No two links may have the same {listing([_code(role) for role in roles], most=len(roles))}."
        )
    yield "\n".join(lines)
    if len(relation.roles) == 2:
        source, target = relation.roles
        yield f"In a memory of type {_code(source.entity)}: {_code(f'- {relation.name} [[{target.name}]]')}"
    else:
        yield "It links more than two, so it can be stated only in a records document."


def _role(role: Role) -> str:
    sentences = [f"{_code(role.name)} is of type {_code(role.entity)}.", _ON_DELETE.get(role.on_delete or "")]
    return "- " + " ".join(filter(None, [*sentences, markdown_text(role.description or "")]))


def _prose(text: str | None) -> list[str]:
    """A paragraph that opens no heading, list, quote or code block."""
    line = markdown_text(text or "")
    return [re.sub(r"^(\d*)((?<=\d)[.)]|(?<!\d)[#>+*~=_|-])", r"\1\\\2", line)] if line else []


def _literal(value: Any) -> str:
    return _code(yaml_value(value))


def _code(text: str) -> str:
    text = " ".join(text.split())
    fence = "`" * (_longest_backticks(text) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
