import json
import socket

import pytest
from schema_kit import LIBRARY, changed, read

from memlint.model.errors import MemlintError
from memlint.schema.model import Field
from memlint.schema.writers.targets import compile_schema


def fields(text, name="s.yml"):
    return read(text, name).entities[0].fields


@pytest.mark.parametrize(
    ("line", "field"),
    [
        ("a: string", Field("a", required=True)),
        ("a b?: integer, the year, roughly", Field("a b", "integer", description="the year, roughly")),
        ("a?(array): Person,", Field("a", "reference", many=True, target="Person")),
        ("a?(array, some (or none)): any", Field("a", "any", many=True, description="some (or none)")),
        ("a?(enum): [no, 1.10]", Field("a", enum=("no", "1.10"))),
        ("a?(enum): [1, 2]", Field("a", "integer", enum=(1, 2))),
        ("a?(enum): \"[x y, 'z, w'], which\"", Field("a", enum=("x y", "z, w"), description="which")),
        ("a?(object):\n  b?: number", Field("a", "object", fields=(Field("b", "number"),))),
        ("a?:\n  (*): any", Field("a", "object", keywords={"additionalProperties": {}})),
    ],
)
def test_picoschema_syntax(line, field):
    assert fields(line) == (field,)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "s.yml",
            "a: string\nb: strng",
            "s.yml:2:4: the field `b` has the unknown type `strng` (did you mean",
        ),
        ("s.yml", "a: string the name", "put a comma"),
        ("s.yml", "a(list): string", "s.yml:1:1: `list`"),
        ("s.yml", "a(array)?: string", "does not declare a field"),
        ("s.yml", "a: [x, y]", "`a(enum): [a, b]`"),
        ("s.yml", "a(enum): x", "must list its values"),
        ("s.yml", "a:", "has no type"),
        ("s.yml", "a(enum): [x, y], which", "put quotes around an enum"),
        ("s.yml", "a: string, one of: x", "put quotes around a value"),
        ("s.yml", "a:\n\tb: string", "not tabs"),
        ("s.yml", "a: string\na?: string", "s.yml:2:1: the field `a` is declared twice"),
        ("s.yml", "", "found nothing"),
        ("s.yml", "- a", "found a list"),
        ("s.yml", "a: &a [x, *b]", "s.yml:1:11: invalid YAML"),
        ("s.yml", changed("type: int", "type: date"), "s.yml:10:20:"),
        ("s.md", "# Person", "no frontmatter"),
        ("s.md", "---\ntype: schema\nschema:\n  a: string\n---\n", "names no `entity`"),
        ("s.md", "---\nentity: A\nschema: {}\nsettings:\n  validation: strcit\n---\n", "s.md:5:15:"),
        ("s.json", '{"type":\n}', "s.json:2:1: invalid JSON"),
        ("s.json", '{"properties": {\n"a": {"type": "strng"}}}', "s.json:2:15: `properties.a.type`"),
        ("s.json", '{"properties": {"a": {\n"pattern": "("}}}', "s.json:2:"),
        ("s.json", '{"properties": {"a": {\n"$ref": "#/$defs/b"}}}', "s.json:2:"),
        ("s.json", '{"properties": {"a": {\n"$ref": "other.json"}}}', "s.json:2:9: memlint never fetches"),
        (
            "s.json",
            '{"$schema": "http://json-schema.org/draft-07/schema#",\n"$defs": {"a": {"properties": 3}}}',
            "s.json:2:",
        ),
        ("s.json", '{"type": "object", "x-primary-key": ["a"]}', "`x-primary-key`"),
    ],
)
def test_a_bad_schema_is_refused_with_its_place(name, text, expected):
    with pytest.raises(MemlintError) as refused:
        read(text, name)
    assert expected in str(refused.value)


def test_a_remote_reference_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.json"
        with pytest.raises(MemlintError, match="never fetches"):
            read(json.dumps({"properties": {"a": {"$ref": url}}}), "s.json")
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("type: string\nrequired: boolean\nproperties: string\nobjects: integer", "picoschema"),
        ("---\nname: string\n", "picoschema"),
        ("required: [name]", "json-schema"),
        ("type: object", "json-schema"),
        (changed("xmd_version: v1\n", ""), "xmd"),
    ],
)
def test_the_language_is_told_from_the_content(text, language):
    assert read(text).language == language


def test_json_schema_as_generators_write_it():
    schema = {
        "$defs": {"Level": {"enum": ["a", "b"]}},
        "properties": {
            "level": {"anyOf": [{"$ref": "#/$defs/Level"}, {"type": "null"}]},
            "codes": {"type": "array", "items": {"type": "string", "pattern": "^T"}, "minItems": 1},
            "parent": {"$ref": "#"},
        },
        "required": ["codes"],
    }
    level, codes, parent = fields(json.dumps(schema), "s.json")
    assert level == Field("level", enum=("a", "b"), nullable=True)
    assert (codes.many, codes.keywords, codes.list_keywords) == (True, {"pattern": "^T"}, {"minItems": 1})
    assert (parent.kind, parent.target) == ("object", "S")


def test_references_that_expand_without_bound_are_refused():
    def level(number):
        return {
            "type": "object",
            "properties": {key: {"$ref": f"#/parts/{number + 1}"} for key in "abcdefgh"},
        }

    schema = level(0) | {"parts": {str(number): level(number) for number in range(1, 20)} | {"20": {}}}
    with pytest.raises(MemlintError, match="limit of"):
        read(json.dumps(schema), "s.json")


def test_a_compiled_records_schema_may_be_edited_only_where_that_has_an_effect():
    written = json.loads(compile_schema(read(LIBRARY), "json-schema").text)
    tools = written["properties"]["objects"]["properties"]["Tool"]
    tools["items"]["properties"]["tag"]["pattern"] = "^T-"
    assert read(json.dumps(written), "s.json").entities[1].fields[0].keywords == {"pattern": "^T-"}
    tools["minItems"] = 1
    with pytest.raises(MemlintError, match="cannot say this"):
        read(json.dumps(written), "s.json")


def test_an_example_in_a_schema_notes_prose_is_not_a_second_schema():
    note = "---\ntitle: A\ntype: schema\nentity: A\nschema: {}\n---\n"
    assert len(read(f"{note}# A\n\n```\n{note}```\n\n---\n", "a.md").entities) == 1
