import json
import re

import jsonschema
import pyromark
import pytest
import yaml
from schema_kit import LIBRARY, changed, read

from memlint.schema.writers.targets import TARGETS, compile_schema

from kit import memory, page

PERSON = page(
    "person.md",
    *("type: schema", "entity: Person", "schema:", "  name: string", "  prior-art?(array): string"),
    *("  works_at?: Organization", "  address?(object):", "    town: string"),
)
HOSTILE = 'one "two"\n# three | <b>four</b> [five](x) %%{init}%% ```\x1b[2J'


def compiled(repo, *args):
    done = repo.run("schema", "compile", *args)
    assert done.returncode == 0, done.stderr
    return done


def test_a_bad_schema_gets_located_errors_and_no_output(repo):
    repo.write({"s.yml": changed("[tag]", "[Tag]", changed("type: int", "type: date"))})
    done = repo.run("schema", "compile", "s.yml", "--to", "sqlite", "-o", "out.sql")
    assert (done.returncode, done.stdout) == (2, "")
    assert "s.yml:10:20:" in done.stderr and "s.yml:11:19:" in done.stderr
    assert not (repo.root / "out.sql").exists()


def test_the_source_is_never_the_output(repo):
    done = repo.write({"s.yml": LIBRARY}).run("schema", "compile", "s.yml", "--to", "xmd", "-o", "s.yml")
    assert done.returncode == 2 and repo.read("s.yml") == LIBRARY


def test_what_xmd_cannot_say_is_listed_and_the_rest_is_valid(repo):
    done = compiled(repo.write(PERSON), "person.md", "--to", "xmd", "-o", "out/s.yml")
    for listed in (
        "Person.prior-art to prior_art",
        "one text value: Person.prior-art",
        "Person.address",
        "Organization",
    ):
        assert listed in done.stderr
    assert repo.findings("out/s.yml") == []
    assert list(yaml.safe_load(repo.read("out/s.yml"))["relations"]) == ["works_at", "address"]


@pytest.mark.parametrize("target", ["xmd", "picoschema", "sqlite", "postgres", "mermaid", "markdown"])
def test_a_keyword_that_the_model_does_not_hold_is_listed(repo, target):
    repo.write({"ticket.json": '{"properties": {"code": {"type": "string", "not": {"const": "x"}}}}'})
    assert "`not` is left out: Ticket.code" in compiled(repo, "ticket.json", "--to", target).stderr


def test_entity_picks_one(repo):
    repo.write({"s.yml": LIBRARY})
    done = compiled(repo, "s.yml", "--to", "json-schema", "--entity", "tool")
    assert list(json.loads(done.stdout)["properties"]) == ["tag", "size"] and "borrowed" in done.stderr
    note = compiled(repo, "s.yml", "--to", "picoschema", "--entity", "Member").stdout
    assert next(yaml.safe_load_all(note))["schema"] == {"card": "string", "borrowed?(array)": "Tool"}
    assert (
        "did you mean `Tool`?"
        in repo.run("schema", "compile", "s.yml", "--to", "xmd", "--entity", "Tol").stderr
    )


@pytest.mark.parametrize("target", TARGETS)
def test_no_target_shows_a_control_character(repo, target):
    repo.write({"s.yml": changed("type: str,", f"type: str, default: {json.dumps(HOSTILE)},")})
    done = compiled(repo, "s.yml", "--to", target)
    assert "\x1b" not in done.stdout + done.stderr


def test_text_stays_text_in_markdown():
    text = changed("type: str,", f"type: str, description: {json.dumps(HOSTILE)},")
    text = changed("  Tool:\n", f"  Tool:\n    description: {json.dumps('# ' + HOSTILE)}\n", text)
    html = pyromark.html(compile_schema(read(text), "markdown").text, options=pyromark.Options.ENABLE_TABLES)
    assert html.count("# three | &lt;b&gt;four&lt;/b&gt; [five](x)") == 2
    assert html.count("<h1>") == 1 and "<a " not in html


def test_mermaid_shows_cardinality_and_keeps_text_as_text():
    text = changed(
        "size: {type: int, enum: [1, 2], default: 1}", f"pk: {{type: str, default: {json.dumps(HOSTILE)}}}"
    )
    diagram = compile_schema(read(text), "mermaid").text
    assert 'e1 |o--o{ e2 : "borrowed (member, tool)"' in diagram
    assert re.search(r'string pk_2 "named pk, default one #34;two#34; [^"<%`\n]*"\n', diagram)


@pytest.mark.parametrize(("dialect", "name"), [("governed", "user_text.md"), ("cards", "card.md")])
def test_the_memory_that_the_markdown_shows_passes_the_gate(repo, dialect, name):
    sample = compiled(repo, dialect, "--to", "markdown").stdout.split("```")[1].removeprefix("markdown\n")
    assert repo.write({f"memory/{name}": sample}).findings("--dialect", dialect) == []


def test_the_governed_json_schema_agrees_with_the_gate(repo):
    validator = jsonschema.Draft202012Validator(
        json.loads(compiled(repo, "governed", "--to", "json-schema").stdout)
    )
    valid = {"name": "feed-move", "description": "d", "type": "user", "supersedes": None, "depends-on": "a"}
    assert validator.is_valid(valid)
    for wrong in ({"name": "Feed Move"}, {"type": "other"}, {"version": 0}, {"description": "d" * 201}):
        assert not validator.is_valid(valid | wrong)


def test_diff_shows_what_the_output_file_would_become_and_writes_nothing(repo):
    command = ("schema", "compile", "governed", "--to", "markdown", "-o", "docs/guide.md")
    assert "+# How to write a memory" in repo.run(*command, "--diff").stdout
    assert not (repo.root / "docs").exists()
    repo.run(*command)
    assert repo.run(*command, "--diff").stdout == ""
    repo.write({"docs/guide.md": "Old\n"})
    assert "\n-Old\n" in repo.run(*command, "--diff").stdout and repo.read("docs/guide.md") == "Old\n"


def test_the_governed_schema_has_the_stores_vocabulary_and_allows_metadata(repo):
    repo.write(
        memory("a"),
        {
            "memlint.toml": '[[store]]\npath = "memory"\ndialect = "governed"\ntypes = ["decision"]\n',
            "registries/owners.md": "- ana\n- bo\n",
            "registries/domains.md": "- billing\n",
        },
    )
    validator = jsonschema.Draft202012Validator(
        json.loads(compiled(repo, "governed", "--to", "json-schema").stdout)
    )
    head = {"name": "a", "description": "d"}
    for fields, valid in [
        ({"type": "decision", "owner": "bo", "domain": ["billing"]}, True),
        ({"type": "user", "owner": None, "domain": "billing"}, True),
        ({"type": "user", "owner": "cy"}, False),
        ({"type": "user", "domain": ["sales"]}, False),
        ({"type": "user", "domain": "sales"}, False),
        ({"node_type": "memory"}, False),
    ]:
        assert validator.is_valid(head | fields) == validator.is_valid(head | {"metadata": fields}) == valid
    assert "`ana` or `bo`" in compiled(repo, "governed", "--to", "markdown").stdout
