"""The model as XMD."""

from collections.abc import Iterable
from typing import Any

from memlint.schema.model import Entity, Field, Relation, Schema
from memlint.schema.writers.losses import Losses
from memlint.schema.writers.naming import Names
from memlint.schema.writers.relational import relational, scalar
from memlint.schema.writers.yaml_text import yaml_text
from memlint.schema.xmd.names import MAX_NAME_LENGTH, name_problem, preferred_name
from memlint.schema.xmd.outline import TYPE_NAMES, Sort


def write(schema: Schema, losses: Losses) -> str:
    schema = relational(schema, losses)
    objects = _spellings((entity.name for entity in schema.entities), "object", losses)
    relations = _spellings((relation.name for relation in schema.relations), "relation", losses)
    return yaml_text(
        {
            "xmd_version": "v1",
            "title": schema.title,
            "description": schema.description,
            "objects": {objects[entity.name]: _object(entity, losses) for entity in schema.entities},
            "relations": {relations[one.name]: _relation(one, objects, losses) for one in schema.relations},
        }
    )


def _object(entity: Entity, losses: Losses) -> dict[str, Any]:
    names = _spellings((field.name for field in entity.fields), "field", losses, entity.name)
    fields = {
        names[field.name]: _field(scalar(field, f"{entity.name}.{field.name}", losses))
        for field in entity.fields
    }
    return {
        "description": entity.description,
        "fields": fields,
        "primary_key": [names[key] for key in entity.primary_key],
    }


def _field(field: Field) -> dict[str, Any]:
    return {
        "type": TYPE_NAMES[field.kind],
        "required": field.required,
        "enum": tuple(map(float, field.enum)) if field.enum and field.kind == "number" else field.enum,
        "default": field.default,
        "description": field.description,
    }


def _relation(relation: Relation, objects: dict[str, str], losses: Losses) -> dict[str, Any]:
    names = _spellings((role.name for role in relation.roles), "role", losses, relation.name)
    roles = {
        names[role.name]: {
            "type": objects[role.entity],
            "on_delete": role.on_delete,
            "description": role.description,
        }
        for role in relation.roles
    }
    keys = {
        name: [names[role] for role in relation.keys[key]]
        for key, name in _spellings(relation.keys, "key", losses, relation.name).items()
    }
    return {"description": relation.description, "objects": roles, "keys": keys}


def _spellings(declared: Iterable[str], sort: Sort, losses: Losses, owner: str = "") -> dict[str, str]:
    """Each name as XMD allows it. The valid ones stay as they are."""
    spelled = {name: name for name in declared}
    invalid = [name for name in spelled if name_problem(name, sort)]
    names = Names(str, spelled, MAX_NAME_LENGTH)
    for name in invalid:
        spelled[name] = names.claim(preferred_name(name, sort))
        losses.add(
            "a name that XMD does not allow is changed", f"{owner and owner + '.'}{name} to {spelled[name]}"
        )
    return spelled
