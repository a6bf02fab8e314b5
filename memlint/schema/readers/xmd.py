"""XMD to the model."""

from typing import Any

from memlint.model.syntax import Node
from memlint.schema.model import Entity, Field, Relation, Role, Schema
from memlint.schema.source import FaultySchemaError
from memlint.schema.xmd.consistency import reference_faults, value_faults
from memlint.schema.xmd.names import invalid_names
from memlint.schema.xmd.outline import SPELLINGS, read_outline
from memlint.schema.xmd.structure import structure_faults
from memlint.validation.values import typed


def read_xmd(root: Node) -> Schema:
    outline = read_outline(root)
    checks = (structure_faults, invalid_names, value_faults, reference_faults)
    if errors := [fault for check in checks for fault in check(outline)]:
        raise FaultySchemaError(*errors)
    document = typed(root)
    return Schema(
        "xmd",
        tuple(_entity(name, declared) for name, declared in document["objects"].items()),
        tuple(_relation(name, declared) for name, declared in document["relations"].items()),
        title=document.get("title"),
        description=_description(document),
    )


def _entity(name: str, declared: dict[str, Any]) -> Entity:
    fields = tuple(_field(*item) for item in declared["fields"].items())
    return Entity(name, fields, _description(declared), _distinct(declared.get("primary_key")))


def _field(name: str, declared: dict[str, Any]) -> Field:
    return Field(
        name,
        SPELLINGS[declared["type"]],
        required=declared.get("required", False),
        description=_description(declared),
        enum=_distinct(declared.get("enum")) or None,
        default=declared.get("default"),
    )


def _relation(name: str, declared: dict[str, Any]) -> Relation:
    roles = tuple(
        Role(role, participant["type"], participant.get("on_delete"), _description(participant))
        for role, participant in declared["objects"].items()
    )
    keys = {key: _distinct(members) for key, members in (declared.get("keys") or {}).items()}
    return Relation(name, roles, _description(declared), keys)


def _description(declared: dict[str, Any]) -> str | None:
    return (declared.get("description") or "").strip() or None


def _distinct(members: list[Any] | None) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(members or ()))
