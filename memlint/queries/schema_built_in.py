"""A dialect's own schema, for tools that read JSON Schema and for agents."""

import json
import os
from collections.abc import Sequence
from copy import deepcopy

from memlint.dialects import DIALECTS
from memlint.dialects.fields import published_schema
from memlint.model.store import SchemaFile, Store
from memlint.system.paths import absolute
from memlint.validation.validator import JsonSchema

BUILT_IN = ("governed", "cards")


def is_built_in(name: str) -> bool:
    return name in BUILT_IN and not os.path.isfile(name)


def built_in_schema(name: str, stores: Sequence[Store] = (), *, lenient: bool = False) -> SchemaFile:
    """The schema, with the types, owners and domains of those `stores` that are in its dialect.

    `lenient` also allows the other spellings that `check` reads, for use on values as they are written.
    """
    schema = published_schema(name)
    _add_vocabulary(schema["properties"], [store for store in stores if store.dialect == name])
    if lenient:
        for key, field in schema["properties"].items():
            if key not in schema["required"]:
                _allow_shorthand(field)
        if DIALECTS[name].nests:
            _allow_metadata(schema)
    return SchemaFile(absolute(f"{name}.json"), json.dumps(schema))


def _add_vocabulary(fields: JsonSchema, stores: list[Store]) -> None:
    types = (
        kind for store in stores for one in store.config.store if one.path == store.path for kind in one.types
    )
    fields["type"]["enum"] = list(dict.fromkeys([*fields["type"]["enum"], *types]))
    for key, field in fields.items():
        # A store without the registry allows any value.
        if stores and all(key in store.registries for store in stores):
            values = dict.fromkeys(value for store in stores for value in store.registries[key].values)
            if values:
                field.get("items", field)["enum"] = list(values)


def _allow_shorthand(field: JsonSchema) -> None:
    """Let an optional field be empty, and a list of one be written as its value."""
    single = ["string"] if field["type"] == "array" and "minItems" not in field else []
    field["type"] = [field["type"], *single, "null"]
    if "enum" in field:
        field["enum"].append(None)
    elif single and "enum" in field["items"]:
        # Several values may share the text, with commas between them.
        field["anyOf"] = [{"not": {"type": "string"}}, {"pattern": ","}, {"enum": field["items"]["enum"]}]


def _allow_metadata(schema: JsonSchema) -> None:
    """Let each field stand under `metadata`, where Claude Code moves them."""
    schema["properties"]["metadata"] = {
        "description": "Fields mean the same here as at the top.",
        "type": ["object", "null"],
        "properties": deepcopy(schema["properties"]),
    }
    # It leaves `name` and `description` at the top.
    movable = [key for key in schema["required"] if key not in ("name", "description")]
    schema["required"] = [key for key in schema["required"] if key not in movable]
    schema["allOf"] = [
        {
            "if": {
                "required": ["metadata"],
                "properties": {"metadata": {"type": "object", "required": [key]}},
            },
            "else": {"required": [key]},
        }
        for key in movable
    ]
