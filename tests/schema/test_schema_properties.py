import json
import sqlite3

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from schema_kit import LIBRARY, check_xmd, note_schemas, read, through, xmd_schemas

from memlint.model.errors import MemlintError
from memlint.schema.evolution.diff import diff_schemas
from memlint.schema.json_tree import json_tree
from memlint.schema.records.check import Records
from memlint.schema.records.file import read_records
from memlint.schema.source import place
from memlint.schema.writers.targets import TARGETS, compile_schema
from memlint.validation.values import typed

schemas = xmd_schemas() | note_schemas()
_KEYS = ["objects", "relations", "fields", "type", "enum", "keys", "Tool", "tag", "_ref", "borrowed", "tool"]
_KEYWORDS = ["properties", "items", "required", "$ref", "anyOf", "default", "x-records", "schema", "a(enum)"]
values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 9) | st.sampled_from(["str", "object", "#", "\n😀", *_KEYS]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(_KEYS + _KEYWORDS), inner, max_size=4)
    ),
)


@pytest.mark.parametrize("language", ["xmd", "json-schema"])
@settings(max_examples=50)
@given(schema=xmd_schemas())
def test_an_xmd_schema_survives_the_round_trip(schema, language):
    assert through(schema, language) == schema


@settings(max_examples=50)
@given(note_schemas())
def test_a_picoschema_survives_the_round_trip(schema):
    assert through(schema, "picoschema") == schema
    assert through(through(schema, "json-schema"), "picoschema") == schema


@settings(max_examples=50)
@given(schemas)
def test_a_schema_does_not_differ_from_itself_and_compiles_to_what_others_accept(schema):
    assert diff_schemas(schema, schema) == []
    assert diff_schemas(schema, through(schema, "json-schema")) == []
    jsonschema.Draft202012Validator.check_schema(json.loads(compile_schema(schema, "json-schema").text))
    database = sqlite3.connect(":memory:")
    database.executescript(compile_schema(schema, "sqlite").text)
    tables = database.execute("SELECT count(*) FROM sqlite_master WHERE type = 'table'").fetchone()[0]
    as_xmd = through(schema, "xmd")
    assert tables == len(as_xmd.entities) + len(as_xmd.relations)
    assert len(through(schema, "picoschema").entities) == len(schema.entities)


@given(values)
def test_any_document_is_compiled_or_refused_with_a_place(value):
    text = json.dumps(value)
    assert all(fault.span[1] <= len(text) + 1 for fault in check_xmd(text))
    try:
        schema = read(text, "s.json")
    except MemlintError as error:
        assert "s.json:1:" in str(error)
    else:
        assert all(compile_schema(schema, target).text for target in TARGETS if schema.entities)


@given(values)
def test_records_that_the_json_schema_refuses_have_a_fault(value):
    schema = read(LIBRARY)
    validator = jsonschema.Draft202012Validator(json.loads(compile_schema(schema, "json-schema").text))
    for document in (
        value,
        {"objects": {"Tool": [value]}},
        {"objects": {}, "relations": {"borrowed": [value]}},
    ):
        records = Records(schema, read_records(json.dumps(document), as_json=True))
        assert [*records.violations(), *records.missing_keys()] or validator.is_valid(document)


@given(values, st.sampled_from([None, 1, "\t"]))
def test_the_json_tree_holds_what_json_does(value, indent):
    assert typed(json_tree(json.dumps(value, indent=indent)).root) == value


@given(values, st.lists(st.sampled_from([0, 1, *_KEYS[:4]]), max_size=3).map(tuple))
def test_skimming_json_finds_the_same_place_as_parsing_it(value, path):
    text = json.dumps({"objects": value, "type": [value, value]}, indent=1)
    assert read_records(text, as_json=True).place(path) == place(json_tree(text).root, path)
