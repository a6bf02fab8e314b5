"""The rules for XMD files and for records. Their faults arise in `memlint.schema`."""

from memlint.rules.rule import ERROR, INFO, WARNING, Example, declare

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
_REFERRAL = """\
relations:
  referred_by:
    objects:
      customer: {type: Customer}
      referrer: {type: Customer}
    keys:
      one_referrer: [customer]
"""


def _schema(old: str = "", new: str = "") -> Example:
    return {"schema.yml": _SCHEMA.replace(old, new)}


def _with_field(name: str, spec: str = "type: str", description: str = "Where they live") -> Example:
    return _schema(_NAME, f"{_NAME}\n      {name}: {{{spec}, description: {description}}}")


def _customers(*records: str) -> Example:
    return _schema() | {"records.json": f'{{"objects": {{"Customer": [{", ".join(records)}]}}}}\n'}


def _referrals(*referrers: str) -> Example:
    rows = ", ".join(f'{{"customer": "a", "referrer": "{referrer}"}}' for referrer in referrers)
    customers = '{"_ref": "a", "name": "Ada"}, {"_ref": "b", "name": "Bo"}'
    records = f'{{"objects": {{"Customer": [{customers}]}},\n "relations": {{"referred_by": [{rows}]}}}}\n'
    return _schema("relations: {}\n", _REFERRAL) | {"records.json": records}


declare(
    "xmd-structure",
    """An XMD file is not valid YAML, or does not have the structure of XMD v1.

    It needs `objects` and `relations`, and takes no top-level keys but those, `xmd_version`, `title` and
    `description`. An object needs a field, a field needs a type, and a relation needs two roles or more.
    """,
    severities={"xmd": ERROR},
    bad=_schema("relations: {}\n", ""),
    good=_schema(),
)
declare(
    "xmd-name",
    """A name in an XMD file is malformed or reserved.

    A name starts with an ASCII letter, holds only ASCII letters, digits and underscores, and has at most 63
    characters. None may start with `xmemory_`, and no object or relation may be called `instance_config`.
    """,
    severities={"xmd": ERROR},
    bad=_with_field("home-town"),
    good=_with_field("home_town"),
)
declare(
    "xmd-value",
    """A field's type is unknown, or its enum or default does not fit it.

    The types are `str`, `int`, `float` and `bool`. Each member of an enum has exactly the field's type, and a
    default is one of the members. An int may stand for a float as a default.
    """,
    severities={"xmd": ERROR},
    bad=_with_field("tier", 'type: int, enum: [1, "2"]', "2 if they pay yearly"),
    good=_with_field("tier", "type: int, enum: [1, 2]", "2 if they pay yearly"),
)
declare(
    "xmd-reference",
    """A key or a role names something that is not declared.

    A primary key names fields of its own object, a role's `type` names an object, and a relation's key names
    one or more of its roles. Letter case counts.
    """,
    severities={"xmd": ERROR},
    bad=_schema("[name]", "[Name]"),
    good=_schema(),
)
declare(
    "xmd-optional-key",
    """A field of a primary key is not required.

    An omitted key counts as empty, so the records that omit it collapse into one, each overwriting the last.
    """,
    severities={"xmd": WARNING},
    bad=_schema("required: true, ", ""),
    good=_schema(),
)
declare(
    "xmd-name-collision",
    """Two names differ only in letter case or underscores.

    They can become the same class, table or column. This holds among an object's fields, among a relation's
    roles, and among objects and relations together. A field called `xuid` collides with the identifier that
    every record is given.
    """,
    severities={"xmd": WARNING},
    bad=_with_field("Name", description="What friends call them"),
    good=_with_field("nickname", description="What friends call them"),
)
declare(
    "xmd-unknown-key",
    """An object, field, relation or role has a key that XMD does not define.

    It is accepted and has no effect, so a misspelt `required` or `primary_key` goes unnoticed.
    """,
    severities={"xmd": WARNING},
    bad=_with_field("town", "type: str, requierd: true"),
    good=_with_field("town", "type: str, required: true"),
)
declare(
    "xmd-style",
    """An XMD file goes against the format's advice on names, keys or defaults.

    State `xmd_version`. Name objects in PascalCase, and all else in snake_case. Key on what is stable and
    stated: not on a status, a count or a generated UUID. Give no default to a timestamp, a counter or an
    identifier. List nothing twice, and quote a `yes` or `no` that is text.
    """,
    severities={"xmd": INFO},
    bad=_with_field("homeTown"),
    good=_with_field("home_town"),
)
declare(
    "xmd-weak-description",
    """A description is absent, or tells extraction nothing.

    Descriptions are instructions to the extractor. One is weak if it only repeats the name, explains no
    member of its enum, or gives no format for a date. Roles need one where two have the same type.
    """,
    severities={"xmd": INFO},
    bad=_schema("As the customer signs it", "The name of the customer"),
    good=_schema(),
)
declare(
    "missing-key",
    """A record lacks a field of its primary key.

    All such records collapse into one when they are stored.
    """,
    severities={"records": ERROR},
    bad=_customers('{"name": null}'),
    good=_customers('{"name": "Ada"}'),
)
declare(
    "duplicate-record",
    """Two records have the same primary key, or the same `_ref`.

    With the same key, the later one overwrites the earlier when they are stored.
    """,
    severities={"records": ERROR},
    bad=_customers('{"name": "Ada"}', '{"name": "Ada"}'),
    good=_customers('{"name": "Ada"}', '{"name": "Bo"}'),
)
declare(
    "relation-target",
    """A row of a relation refers to no record, or to one of the wrong object.

    Each role holds the `_ref` of a record in the same document.
    """,
    severities={"records": ERROR},
    bad=_referrals("c"),
    good=_referrals("b"),
)
declare(
    "relation-cardinality",
    """A relation has more rows than one of its keys allows.

    No two rows may have the same records in all the roles of a key.
    """,
    severities={"records": ERROR},
    bad=_referrals("b", "a"),
    good=_referrals("b"),
)
