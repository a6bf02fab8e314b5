"""Agreement with Claude Code, JSON Schema and dotprompt's Picoschema."""

import json
import os
import sqlite3

import pytest
from schema_kit import TOKEN, read, through

from memlint.schema.evolution.diff import diff_schemas
from memlint.schema.writers.targets import TARGETS, compile_schema

from kit import memory, page

KNOWN = {"name": {}, "description": {}, "type": {}}
SAVED = ("metadata:", "  node_type: memory", "  originSessionId: abc", "  modified: 2026-05-01T09:00:00.000Z")


def messages(repo, schema, *fields, body="Text."):
    text = schema if isinstance(schema, str) else json.dumps(schema)
    config = '[[store]]\npath = "memory"\ndialect = "governed"\nschema = "s.yml"\n'
    repo.write({"s.yml": text, "memlint.toml": config}, memory("a", *fields, body=body))
    found = repo.json("check", "--select", "schema-violation")["findings"]
    return [one["message"].removesuffix(" (S schema)") for one in found]


@pytest.mark.parametrize(
    "closing",
    [
        {"additionalProperties": False},
        {"unevaluatedProperties": False},
        {"propertyNames": {"enum": list(KNOWN)}},
    ],
)
def test_a_closed_schema_allows_only_what_claude_code_adds(repo, closing):
    [message] = messages(repo, {"properties": KNOWN} | closing, "extra: 1", *SAVED)
    assert "`extra`" in message


def test_a_schema_that_declares_such_a_key_checks_it(repo):
    schema = {"allOf": [{"properties": {"node_type": {"const": "note"}}}]}
    assert messages(repo, schema, *SAVED) == ["`node_type` must be `note`, found `memory`"]


@pytest.mark.parametrize(
    ("wanted", "line", "expected"),
    [
        ({"type": "array"}, "tags: []", []),
        ({"type": ["string", "null"]}, "tags: null", []),
        ({"type": "string"}, "tags: ''", []),
        ({"type": "string"}, "tags:", ["`tags` must be text, found nothing"]),
        ({"type": "array"}, "tags: null", ["`tags` must be a list, found nothing"]),
        (
            {"type": "array", "minItems": 1},
            "tags: []",
            ["`tags` must have at least 1 item, found an empty list"],
        ),
        ({"items": {"type": "string"}}, "tags: [a, null]", ["`tags[1]` must be text, found nothing"]),
        ({"format": "email"}, "tags: nobody", ["`tags` must be a valid email, found `nobody`"]),
        ({"pattern": "^(?!draft)"}, "tags: final", []),
    ],
)
def test_an_empty_value_is_a_value(repo, wanted, line, expected):
    assert messages(repo, {"required": ["tags"], "properties": {"tags": wanted}}, line) == expected


def test_a_field_may_be_a_schema_itself(repo):
    schema = {"properties": {"shape": {"$ref": "https://json-schema.org/draft/2020-12/schema"}}}
    assert messages(repo, schema, "shape: {minLength: 1}") == []
    assert messages(repo, schema, "shape: {minLength: -1}") == [
        "`shape.minLength` must be at least 0, found `-1`"
    ]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [("^([a-z]+_?)+$", "is not declared"), ("^(([a-z]+_?)(?!x))+$", "cannot be checked")],
)
def test_a_pattern_that_backtracks_gets_an_answer(repo, pattern, words):
    schema = {"patternProperties": {pattern: {}}, "additionalProperties": False}
    assert words in messages(repo, schema, f"{'a' * 80}2: x")[0]


def test_many_stars_get_an_answer(repo):
    stars, name = "*a" * 20 + "*b", "a" * 90
    config = f'exclude = ["{stars}", "my é+.md"]\n'
    repo.write({"memory/.memory-config.json": json.dumps({"skip_patterns": [stars]})})
    repo.write({"memlint.toml": config}, page(f"memory/{name}.md", "type: note"), {"memory/my é+.md": "x"})
    (repo.root / os.fsdecode(b"memory/\xff")).mkdir()
    assert repo.json("check", "memory", "--dialect", "cards")["stores"][0]["files"] == 1
    assert "no memory matches" in repo.run("show", stars, "memory").stderr


def mesh(size, kind="string"):
    """Definitions that each refer to all the others."""
    links = {f"to{number}": {"$ref": f"#/$defs/E{number}"} for number in range(size)}
    one = {"type": "object", "properties": {"id": {"type": kind}} | links, "required": ["id", "to0"]}
    schema = {
        "$defs": {f"E{number}": one for number in range(size)},
        "properties": links,
        "required": ["to1"],
    }
    return read(json.dumps(schema), "s.json")


def test_a_definition_is_one_entity():
    schema = mesh(9)
    assert all(len(compile_schema(schema, target).text) < 40_000 for target in TARGETS)
    assert [entity.name for entity in through(schema, "xmd").entities] == ["S", *(f"E{n}" for n in range(9))]
    assert len(through(schema, "picoschema").entities) == 10
    sqlite3.connect(":memory:").executescript(compile_schema(schema, "sqlite").text)
    changes = diff_schemas(schema, mesh(9, "integer"))
    assert [change.target for change in changes] == [f"E{number}.id" for number in range(9)]


def test_moving_an_object_into_a_definition_is_no_change():
    address = {"type": "object", "properties": {"town": {"type": "string"}}, "additionalProperties": False}
    inline = {"properties": {"home": address}}
    defined = {"$defs": {"Address": address}, "properties": {"home": {"$ref": "#/$defs/Address"}}}
    assert diff_schemas(*(read(json.dumps(one), "s.json") for one in (inline, defined))) == []


def test_picoschema_wildcards_and_descriptions_of_items():
    schema = read("sizes(array, all on sale): integer, in cm\nprices:\n  (*): number, in euros\n(*): string")
    written = json.loads(compile_schema(schema, "json-schema").text)
    sizes, prices = written["properties"].values()
    assert (sizes["description"], sizes["items"]["description"]) == ("all on sale", "in cm")
    assert prices["additionalProperties"] == {"type": "number", "description": "in euros"}
    assert written["additionalProperties"] == {"type": "string"}
    assert compile_schema(schema, "picoschema").losses == []
    assert through(schema, "picoschema").entities == schema.entities


def test_a_wildcard_is_checked(repo):
    found = messages(
        repo, "prices?:\n  (*): number\n(*): integer", "prices: {a: 1, b: x}", body="- [n] 1\n- [m] y"
    )
    assert found == ["`prices.b` must be a number, found `x`", "`[m]` must be a whole number, found `y`"]


def test_a_secret_in_a_schema_stops_the_compiler(repo):
    repo.write({"s.json": json.dumps({"properties": {"key": {"default": TOKEN}}}, indent=1)})
    done = repo.run("schema", "compile", "s.json", "--to", "xmd", "-o", "out.yml")
    assert done.returncode == 2 and "s.json:4:" in done.stderr and TOKEN[8:] not in done.stderr
    assert not (repo.root / "out.yml").exists()


def test_memories_pass_the_xmd_that_is_inferred_from_them(repo):
    repo.write(*(memory(name, "hosts: [x, y]", "ports: {x: 1}") for name in "ab"))
    inferred = repo.run("schema", "infer", "reference", "--to", "xmd").stdout
    assert [relation.name for relation in read(inferred).relations] == ["hosts", "ports"]
    assert messages(repo, inferred, "hosts: [z]") == []


def test_a_schema_may_describe_metadata_as_it_is_written(repo):
    nested = {
        "properties": {"ticket": {"type": "integer"}},
        "required": ["ticket"],
        "additionalProperties": False,
    }
    schema = {
        "properties": KNOWN | {"metadata": nested},
        "required": ["metadata"],
        "additionalProperties": False,
    }
    assert messages(repo, schema, *SAVED, "  ticket: 7") == []
    assert messages(repo, schema, *SAVED) == ["`metadata.ticket` is required"]


@pytest.mark.parametrize("pattern", ["[z-a]", "[[:alpha:]]"])
def test_a_bad_range_in_exclude_is_a_clear_error(repo, pattern):
    done = repo.write(memory("a"), {"memlint.toml": f'exclude = ["{pattern}"]\n'}).run("check")
    assert done.returncode == 2 and "`exclude`: a range in square brackets" in done.stderr
