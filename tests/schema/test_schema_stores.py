"""A store's own schema."""

import json

import pytest
from schema_kit import LIBRARY, changed, read

from memlint.schema.writers.targets import compile_schema

from kit import memory, page


def governed_by(text, name="s.yml", dialect="governed"):
    return {
        "memlint.toml": f'[[store]]\npath = "memory"\ndialect = "{dialect}"\nschema = "{name}"\n',
        name: text,
    }


def member(name, *borrowed):
    """Its relations start on line 7."""
    return memory(
        name, f"card: {name}", type="member", body="\n".join(f"- borrowed [[{one}]]" for one in borrowed)
    )


def tool(name, *fields, body="Heavy."):
    return memory(name, *(fields or [f"tag: {name}"]), type="tool", body=body)


@pytest.fixture(params=["xmd", "json-schema"])
def library(repo, request):
    name = "s.yml" if request.param == "xmd" else "s.json"
    return repo.write(governed_by(compile_schema(read(LIBRARY), request.param).text, name))


def test_type_picks_the_object_and_the_frontmatter_holds_its_fields(library):
    library.write(
        tool("a", "tag: 010", 'size: "2"'),
        tool("b", "size: 3"),
        tool("c", "metadata:", "  tag: c"),
        memory("other"),
    )
    assert library.findings() == ["schema-violation tool_b.md:1", "schema-violation tool_b.md:5"]


def test_primary_keys_are_unique_across_files(library):
    library.write(
        tool("a", "tag: T-1"),
        tool("b", "tag: 'T-1'"),
        tool("c", "tag:"),
        tool("d", "tag:"),
        member("t"),
        tool("t-2", "tag: t"),
    )
    found = library.json("check", "memory")["findings"]
    assert [(one["path"][-4], one["line"], len(one["related"])) for one in found] == [
        ("b", 5, 1),
        ("c", 5, 0),
        ("d", 5, 0),
    ]


def test_relations_are_rows(library):
    library.write(member("ada", "drill", "saw"), tool("drill", body="- borrowed [[ada]]"), tool("saw"))
    assert library.findings() == []
    library.write(member("bo", "saw", "ada"))
    assert library.findings() == ["schema-violation member_bo.md:7", "schema-violation member_bo.md:8"]


def test_a_target_that_is_not_written_yet_still_counts(library):
    found = library.write(member("ada", "saw"), member("bo", "Saw")).findings("--select", "schema-violation")
    assert found == ["schema-violation member_bo.md:7"]


def test_in_a_self_relation_the_file_takes_the_first_role(repo):
    schema = changed("[tool]", "[member]", changed("tool: {type: Tool", "tool: {type: Member"))
    repo.write(governed_by(schema), member("a", "c"), member("b", "c"), member("c", "a", "b"))
    assert repo.findings() == ["schema-violation member_c.md:8"]


def test_xmd_governs_notes_too(repo):
    repo.write(governed_by(LIBRARY, dialect="notes"), page("memory/saw.md", "title: Saw", "type: Tool"))
    assert [(one["rule"], one["severity"]) for one in repo.json("check", "memory")["findings"]] == [
        ("schema-violation", "warning")
    ]


def test_a_json_schema_is_validated_as_written(repo):
    schema = {
        "properties": {
            "name": {},
            "description": {},
            "type": {"enum": ["reference", "decision"]},
            "due": {"format": "date"},
        },
        "if": {"properties": {"type": {"const": "decision"}}},
        "then": {"required": ["due"]},
        "additionalProperties": False,
    }
    repo.write(governed_by(json.dumps(schema), "s.json"), memory("a", "due: March 3, 2026", type="decision"))
    repo.write(memory("b", type="decision"), memory("c", "extra: 1"))
    assert repo.findings() == ["schema-violation decision_b.md:1", "schema-violation reference_c.md:5"]


def test_what_the_dialect_reports_is_not_reported_again(repo):
    repo.write(governed_by("required: [description]"), page("memory/user_a.md", "name: a", "type: user"))
    assert repo.findings() == ["missing-field user_a.md:1"]


def test_a_picoschema_field_may_be_in_the_frontmatter_or_an_observation(repo):
    repo.write(governed_by("ticket: integer"), memory("a", "ticket: 1"), memory("b", body="- [ticket] 2"))
    repo.write(memory("c"), memory("d", "ticket: x"))
    assert repo.findings() == ["schema-violation reference_c.md:1", "schema-violation reference_d.md:5"]


def test_a_bad_schema_stops_the_run(repo):
    done = repo.write(governed_by(changed("[tag]", "[Tag]")), tool("a")).run("check", "memory")
    assert (done.returncode, done.stdout) == (2, "") and "s.yml:11:19:" in done.stderr
