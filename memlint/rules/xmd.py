"""Whether an XMD file is a valid and useful schema.

Each rule imports its check as it runs, since a cached run must not load the validator.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from memlint.dialects.file import MemoryFile
from memlint.rules.rule import Example, Faults, file_rule

if TYPE_CHECKING:
    from memlint.schema.xmd.outline import Outline

_NAME = "name: {type: str, required: true, description: As the customer signs it}"
_SCHEMA = f"""\
xmd_version: v1
objects:
  Customer:
    description: Someone who pays us; not staff.
    fields:
      {_NAME}
    primary_key: [name]
relations: {{}}
"""


def example_schema(old: str = "", new: str = "") -> Example:
    return {"schema.yml": _SCHEMA.replace(old, new)}


def _with_field(name: str, spec: str = "type: str", description: str = "Where they live") -> Example:
    return example_schema(_NAME, f"{_NAME}\n      {name}: {{{spec}, description: {description}}}")


@file_rule(
    "xmd-structure",
    scope="memory",
    bad=example_schema("relations: {}\n", ""),
    good=example_schema(),
)
def xmd_structure(file: MemoryFile) -> Faults:
    """An XMD file is not valid YAML, or does not have the structure of XMD v1.

    It needs `objects` and `relations`, and takes no top-level keys but those, `xmd_version`, `title` and
    `description`. An object needs a field, a field needs a type, and a relation needs two roles or more.
    """
    from memlint.schema.xmd.structure import structure_faults

    return structure_faults(_outline(file))


@file_rule(
    "xmd-name",
    scope="memory",
    bad=_with_field("home-town"),
    good=_with_field("home_town"),
)
def xmd_name(file: MemoryFile) -> Faults:
    """A name in an XMD file is malformed or reserved.

    A name starts with an ASCII letter, holds only ASCII letters, digits and underscores, and has at most 63
    characters. None may start with `xmemory_`, and no object or relation may be called `instance_config`.
    """
    from memlint.schema.xmd.names import invalid_names

    return invalid_names(_outline(file))


@file_rule(
    "xmd-value",
    scope="memory",
    bad=_with_field("tier", 'type: int, enum: [1, "2"]', "2 if they pay yearly"),
    good=_with_field("tier", "type: int, enum: [1, 2]", "2 if they pay yearly"),
)
def xmd_value(file: MemoryFile) -> Faults:
    """A field's type is unknown, or its enum or default does not fit it.

    The types are `str`, `int`, `float` and `bool`. Each member of an enum has exactly the field's type, and a
    default is one of the members. An int may stand for a float as a default.
    """
    from memlint.schema.xmd.consistency import value_faults

    return value_faults(_outline(file))


@file_rule(
    "xmd-reference",
    scope="memory",
    bad=example_schema("[name]", "[Name]"),
    good=example_schema(),
)
def xmd_reference(file: MemoryFile) -> Faults:
    """A key or a role names something that is not declared.

    A primary key names fields of its own object, a role's `type` names an object, and a relation's key names
    one or more of its roles. Letter case counts.
    """
    from memlint.schema.xmd.consistency import reference_faults

    return reference_faults(_outline(file))


@file_rule(
    "xmd-optional-key",
    scope="memory",
    bad=example_schema("required: true, ", ""),
    good=example_schema(),
)
def xmd_optional_key(file: MemoryFile) -> Faults:
    """A field of a primary key is not required.

    An omitted key counts as empty, so the records that omit it collapse into one, each overwriting the last.
    """
    from memlint.schema.xmd.consistency import optional_keys

    return optional_keys(_outline(file))


@file_rule(
    "xmd-name-collision",
    scope="memory",
    bad=_with_field("Name", description="What friends call them"),
    good=_with_field("nickname", description="What friends call them"),
)
def xmd_name_collision(file: MemoryFile) -> Faults:
    """Two names differ only in letter case or underscores.

    They can become the same class, table or column. This holds among an object's fields, among a relation's
    roles, and among objects and relations together. A field called `xuid` collides with the identifier that
    every record is given.
    """
    from memlint.schema.xmd.names import colliding_names

    return colliding_names(_outline(file))


@file_rule(
    "xmd-unknown-key",
    scope="memory",
    bad=_with_field("town", "type: str, requierd: true"),
    good=_with_field("town", "type: str, required: true"),
)
def xmd_unknown_key(file: MemoryFile) -> Faults:
    """An object, field, relation or role has a key that XMD does not define.

    It is accepted and has no effect, so a misspelt `required` or `primary_key` goes unnoticed.
    """
    from memlint.schema.xmd.structure import unknown_keys

    return unknown_keys(_outline(file))


@file_rule(
    "xmd-style",
    scope="memory",
    bad=_with_field("homeTown"),
    good=_with_field("home_town"),
)
def xmd_style(file: MemoryFile) -> Faults:
    """An XMD file goes against the format's advice on names, keys or defaults.

    State `xmd_version`. Name objects in PascalCase, and all else in snake_case. Key on what is stable and
    stated: not on a status, a count or a generated UUID. Give no default to a timestamp, a counter or an
    identifier. List nothing twice, and quote a `yes` or `no` that is text.
    """
    from memlint.schema.xmd.advice import style_faults

    return style_faults(_outline(file))


@file_rule(
    "xmd-weak-description",
    scope="memory",
    bad=example_schema("As the customer signs it", "The name of the customer"),
    good=example_schema(),
)
def xmd_weak_description(file: MemoryFile) -> Faults:
    """A description is absent, or tells extraction nothing.

    Descriptions are instructions to the extractor. One is weak if it only repeats the name, explains no
    member of its enum, or gives no format for a date. Roles need one where two have the same type.
    """
    from memlint.schema.xmd.advice import weak_descriptions

    return weak_descriptions(_outline(file))


def _outline(file: MemoryFile) -> Outline:
    from memlint.schema.xmd.outline import parse_outline

    return parse_outline(file.text)
