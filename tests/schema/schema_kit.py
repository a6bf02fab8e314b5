"""Schemas for the tests: one written out, and strategies that generate more."""

from hypothesis import strategies as st
from msgspec.structs import replace

from memlint.dialects import DIALECTS
from memlint.dialects.dialect import FileSettings
from memlint.dialects.reading import Source, read_files
from memlint.model.store import SchemaFile
from memlint.parse.names import fold
from memlint.rules.rule_set import RuleSet
from memlint.schema.model import Entity, Field, Relation, Role, Schema
from memlint.schema.readers.load import read_schema
from memlint.schema.writers.targets import compile_schema

LIBRARY = """\
xmd_version: v1
objects:
  Member:
    fields:
      card: {type: str, required: true}
    primary_key: [card]
  Tool:
    fields:
      tag: {type: string, required: true}
      size: {type: int, enum: [1, 2], default: 1}
    primary_key: [tag]
relations:
  borrowed:
    objects:
      member: {type: Member, on_delete: nullify}
      tool: {type: Tool, on_delete: cascade}
    keys:
      one_borrower: [tool]
"""
# In two parts, so that this file holds no token.
TOKEN = "ghp_" + "Zq8vT3mK1xWb7RnY5cLd0HsJ9fGe2UoPa4Ei"
_EXTENSIONS = {"xmd": "yml", "json-schema": "json", "picoschema": "md"}


def read(text, name="s.yml"):
    return read_schema(SchemaFile(f"/{name}", text))


def check_xmd(text):
    """What the rules for XMD files find, each fault with its rule."""
    data = Source.of("s.yml", text.encode())
    [file] = read_files([data], FileSettings("xmd"))
    rules = [RuleSet()[name] for name in DIALECTS["xmd"].rules]
    rules = [rule for rule in rules if file.frontmatter or rule.scope != "fields"]
    return [replace(fault, rule=rule.id) for rule in rules for fault in rule.check(file)]


def changed(old, new, text=LIBRARY):
    assert old in text
    return text.replace(old, new)


def through(schema, language):
    return read(compile_schema(schema, language).text, f"s.{_EXTENSIONS[language]}")


def _named(parts, **sizes):
    return st.lists(parts, unique_by=lambda part: fold(part.name), **sizes).map(tuple)


_TRICKY = [
    "no",
    "1.10",
    "010",
    "1e3",
    "null",
    "a: b",
    "it's",
    '"q"',
    "a, b",
    "[x]",
    "x # y",
    "(a)",
    "a\nb",
    "\\",
    "`",
]
texts = st.one_of(st.sampled_from(_TRICKY), st.text(min_size=1, max_size=12))
descriptions = st.none() | texts.map(str.strip).filter(bool)
names = st.sampled_from(["order", "type", "no", "pk", "end", "xmin", "select"]) | st.from_regex(
    r"[a-z][a-z0-9_]{0,8}", fullmatch=True
)
entity_names = names.map(str.capitalize)
_VALUES = {
    "string": texts,
    "integer": st.integers(-(2**63), 2**63 - 1),
    "number": st.floats(allow_nan=False, allow_infinity=False),
    "boolean": st.booleans(),
}


@st.composite
def scalar_fields(draw, defaults=True):
    kind = draw(st.sampled_from(list(_VALUES)))
    enum = draw(st.none() | st.lists(_VALUES[kind], min_size=1, max_size=3, unique=True).map(tuple))
    default = draw(st.none() | (st.sampled_from(enum) if enum else _VALUES[kind])) if defaults else None
    return Field(draw(names), kind, draw(st.booleans()), False, draw(descriptions), enum, default)


@st.composite
def xmd_schemas(draw):
    @st.composite
    def entities(draw):
        fields = draw(_named(scalar_fields(), min_size=1, max_size=4))
        key = draw(st.lists(st.sampled_from([field.name for field in fields]), unique=True, max_size=2))
        return Entity(draw(entity_names), fields, draw(descriptions), tuple(key))

    @st.composite
    def relations(draw):
        types = st.sampled_from([entity.name for entity in declared])
        actions = st.sampled_from([None, "nullify", "cascade"])
        roles = draw(_named(st.builds(Role, names, types, actions, descriptions), min_size=2, max_size=3))
        key = st.lists(st.sampled_from([role.name for role in roles]), min_size=1, unique=True).map(tuple)
        return Relation(draw(names), roles, draw(descriptions), draw(st.dictionaries(names, key, max_size=2)))

    declared = draw(_named(entities(), min_size=1, max_size=3))
    return Schema(
        "xmd", declared, draw(_named(relations(), max_size=2)), draw(descriptions), draw(descriptions)
    )


def _note_fields(depth):
    common = {"name": names | st.sampled_from(["see also", "prior-art", "名前"]), "required": st.booleans()}
    common |= {"many": st.booleans(), "description": descriptions}
    choices = [
        scalar_fields(defaults=False),
        st.builds(Field, kind=st.sampled_from([*_VALUES, "any"]), **common),
        st.builds(Field, kind=st.just("reference"), target=entity_names, **common),
    ]
    if depth:
        choices.append(st.builds(Field, kind=st.just("object"), fields=_note_fields(depth - 1), **common))
    return _named(st.one_of(choices), max_size=4)


def note_schemas():
    modes = st.sampled_from([None, "warn", "strict", "off"])
    entity = st.builds(Entity, entity_names, _note_fields(2), descriptions, mode=modes)
    return st.builds(Schema, st.just("picoschema"), st.tuples(entity))
