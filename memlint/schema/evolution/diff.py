"""What changed between two schemas, and what each change does to the data that is already stored."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TypeVar

from msgspec import Struct

from memlint.schema.evolution.impact import (
    IMPACTS,
    Details,
    Impact,
    entity_details,
    field_details,
    relation_details,
)
from memlint.schema.model import Entity, Field, Relation, Schema

Part = TypeVar("Part", Entity, Field, Relation)


class SchemaChange(Struct):
    # `add_`, `remove_` or `change_`, with `object`, `field` or `relation`.
    op: str
    target: str
    # The worst among its details.
    impact: Impact
    details: list[str]
    # For a removal: the like addition that it may have been renamed to.
    possible_rename: str | None = None


def diff_schemas(old: Schema, new: Schema) -> list[SchemaChange]:
    before, after = _by_name(old.entities), _by_name(new.entities)
    # A schema for every memory has only its file or title for a name.
    if (old.universal or new.universal) and len(before) == len(after) == 1:
        before = dict.fromkeys(after, old.entities[0])
    changes = list(_added_and_removed("object", "", before, after, _field_names))
    same_language = old.language == new.language
    for name, entity in after.items():
        if name in before:
            details = list(entity_details(before[name], entity))
            if same_language and old.universal != new.universal:
                details.append(("breaking", "which memories it applies to changed"))
            changes += _changed("object", name, iter(details))
            changes += _field_changes(old, new, name, before[name].fields, entity.fields)
    was, now = _by_name(old.relations), _by_name(new.relations)
    changes += _added_and_removed("relation", "", was, now, _participants)
    for name, relation in now.items():
        if name in was:
            changes += _changed("relation", name, relation_details(was[name], relation))
    return changes


def _added_and_removed(
    sort: str,
    prefix: str,
    before: Mapping[str, Part],
    after: Mapping[str, Part],
    likeness: Callable[[Part], Hashable],
) -> Iterator[SchemaChange]:
    added = [name for name in after if name not in before]
    alike: dict[Hashable, list[str]] = {}
    for name in reversed(added):
        alike.setdefault(likeness(after[name]), []).append(prefix + name)
    for name, part in before.items():
        if name not in after:
            candidates = alike.get(likeness(part))
            rename = candidates.pop() if candidates else None
            yield SchemaChange(
                f"remove_{sort}", prefix + name, "destructive", ["what is stored in it is lost"], rename
            )
    for name in added:
        if isinstance(part := after[name], Field) and part.needed:
            yield SchemaChange("add_field", prefix + name, "breaking", ["it is required and has no default"])
        else:
            yield SchemaChange(f"add_{sort}", prefix + name, "safe", [])


def _changed(sort: str, target: str, details: Details) -> list[SchemaChange]:
    found = sorted(details, key=lambda detail: -IMPACTS.index(detail[0]))
    return [SchemaChange(f"change_{sort}", target, found[0][0], [text for _, text in found])] if found else []


def _field_changes(
    old: Schema, new: Schema, entity: str, old_fields: tuple[Field, ...], new_fields: tuple[Field, ...]
) -> Iterator[SchemaChange]:
    """The changes to an entity's fields and to their members. Each definition is compared once."""
    pending = [(entity, old_fields, new_fields)]
    compared = {(id(old_fields), id(new_fields))}
    for owner, *both in pending:
        before, after = map(_fields_by_name, both)
        yield from _added_and_removed("field", f"{owner}.", before, after, lambda field: field.type_name)
        for name in filter(before.__contains__, after):
            was, now, place = old.expanded(before[name]), new.expanded(after[name]), f"{owner}.{name}"
            yield from _changed("field", place, field_details(was, now, old.language == new.language))
            if (
                was.kind == now.kind == "object"
                and (pair := (id(was.fields), id(now.fields))) not in compared
            ):
                compared.add(pair)
                pending.append((after[name].target or place, was.fields, now.fields))


def _by_name(parts: tuple[Part, ...]) -> dict[str, Part]:
    return {part.name: part for part in parts}


def _fields_by_name(fields: tuple[Field, ...]) -> dict[str, Field]:
    named: dict[str, Field] = {}
    for field in fields:
        named[f"frontmatter.{field.name}" if field.name in named else field.name] = field
    return named


def _field_names(entity: Entity) -> Hashable:
    return frozenset(field.name for field in entity.fields)


def _participants(relation: Relation) -> Hashable:
    return tuple(sorted(role.entity for role in relation.roles))
