"""A schema from what the memories of one type state. They all pass it."""

from collections.abc import Container

from memlint.parse.names import fold
from memlint.schema.evolution.usage import COMMON, Usage, Use, is_own_field
from memlint.schema.model import ANY_NOTE, KINDS, Entity, Field, Kind, Schema
from memlint.schema.readers.picoschema import is_field_name
from memlint.schema.writers.picoschema import entity_reference
from memlint.schema.xmd.names import pascal_case


def propose(usage: Usage, checked: Container[str]) -> list[tuple[Use, Field | None]]:
    """Pair each use with its field, if it is common. `checked` holds the folded types that have a schema."""
    proposed: list[tuple[Use, Field | None]] = []
    taken = set()
    for use in filter(is_own_field, usage.uses):
        apart = usage.in_notes and use.source == "frontmatter"
        if usage.share(use) < COMMON or (use.name, apart) in taken or not is_field_name(use.name):
            proposed.append((use, None))
            continue
        taken.add((use.name, apart))
        target = _target(use, usage, checked) if use.source == "relation" else None
        kind = "reference" if target else _kind(use)
        required = use.count == usage.memories
        # Whatever a value of any type holds, it is one value.
        many = use.many and kind != "any"
        proposed.append((use, Field(use.name, kind, required, many, target=target, frontmatter=apart)))
    return proposed


def inferred_schema(usage: Usage, proposed: list[tuple[Use, Field | None]]) -> Schema:
    fields = sorted((field for _, field in proposed if field), key=lambda field: field.frontmatter)
    return Schema("picoschema", (Entity(usage.type, tuple(fields)),))


def _kind(use: Use) -> Kind:
    if "any" in use.kinds:
        return "any"
    kinds = {"number"} if use.kinds.keys() == {"integer", "number"} else set(use.kinds)
    return next((kind for kind in KINDS.values() if kinds == {kind}), "string")


def _target(use: Use, usage: Usage, checked: Container[str]) -> str:
    if not use.kinds:
        return ANY_NOTE
    commonest = use.kinds.most_common(1)[0][0]
    folded = fold(commonest)
    # Where the entity has a schema, a target of another type would be a violation.
    if (folded in checked or folded == fold(usage.type)) and any(fold(kind) != folded for kind in use.kinds):
        return ANY_NOTE
    return (
        pascal_case(commonest)
        if fold(pascal_case(commonest)) == folded and commonest[0].islower()
        else entity_reference(commonest)
    )
