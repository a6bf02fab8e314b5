"""A team's own rules, in the configuration."""

import json
from unicodedata import normalize

import pytest

from kit import memory

A = "memory/reference_a.md"


def house(*lines, id="ours"):
    return {"memlint.toml": "\n".join(["[[rule]]", f'id = "{id}"', 'message = "our way"', *lines, ""])}


def test_each_forbidden_match_is_marked_where_it_stands(repo):
    repo.write(house("must-not-match = '(?i)globex'"), memory("a", body="Café 🔥 Globex, globex."))
    found = repo.json("check")["findings"]
    assert [(one["line"], one["column"], one["end_column"]) for one in found] == [(6, 8, 14), (6, 16, 22)]
    assert {one["severity"] for one in found} == {"warning"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_anchors_match_at_each_line(repo, newline):
    text = memory("a", body="Ticket: 12\nOwner: Ada\nMore.")[A].replace("\n", newline)
    assert repo.write(house(r"must-match = '^Ticket: \d+$\nOwner'"), {A: text}).findings() == []


@pytest.mark.parametrize(
    ("where", "names"),
    [
        ('type = "project"', "b"),
        ('type = ["Project", "user"]', "bc"),
        ('keywords = "feed"', "a"),
        ("version = 2, type = 'reference'", "a"),
        ('path = "user_*"', "c"),
        ('path = ["memory/project_*.md"]', "b"),
    ],
)
def test_where(repo, where, names):
    repo.write(
        memory("a", "keywords: feed, x, y", "version: 2"),
        memory("b", type="project"),
        memory("c", type="user"),
    )
    repo.write(house(f"where = {{ {where} }}", "must-match = 'absent'"))
    assert "".join(sorted(found[-6] for found in repo.findings())) == names


def test_fields_are_read_as_the_schema_wants_them(repo):
    schema = 'fields = { required = ["cost"], properties = { cost = { type = "integer", maximum = 9 } } }'
    repo.write(house(schema), memory("a", "cost: 3"), memory("b", "cost: 12"), memory("c"))
    assert repo.findings() == ["ours reference_b.md:5", "ours reference_c.md:1"]


def test_it_works_wherever_a_built_in_rule_does(repo):
    repo.write(
        house("must-not-match = 'wiki'", 'help = "link the page"'),
        memory("a"),
        memory("b", body="wiki <!-- memlint: ignore ours -->"),
    )
    assert repo.findings() == repo.findings("--select", "ours") == ["ours reference_a.md:6"]
    assert "link the page" in repo.run("rule", "ours").stdout
    assert (
        json.loads(repo.run("check", "--format", "sarif").stdout)["runs"][0]["tool"]["driver"]["rules"][0][
            "id"
        ]
        == "ours"
    )
    repo.run("check", "--write-baseline", "known.json")
    assert (repo.findings("--baseline", "known.json"), "wiki" in repo.read("known.json")) == ([], False)
    repo.write({"memlint.toml": repo.read("memlint.toml") + '[rules]\nours = "error"\n'})
    assert repo.run("check").returncode == 1


def test_a_changed_rule_is_not_answered_from_the_cache(repo):
    assert repo.write(house("must-match = 'wiki'"), memory("a")).findings() == []
    assert repo.write(house("must-match = 'blog'")).findings() == ["ours reference_a.md:1"]


def test_no_pattern_hangs(repo):
    repo.write(
        house("must-match = '^(a+)+$'", 'where = { path = "' + "*e" * 30 + 'x" }'),
        memory("a", body="a" * 500 + "!"),
    )
    assert repo.findings() == []
    assert repo.write(house("must-match = '^(a+)+$'")).findings() == ["ours reference_a.md:1"]


@pytest.mark.parametrize(
    ("id", "line", "number", "cause"),
    [
        ("stale", "must-match = 'x'", 7, "already"),
        ("first", "must-match = 'x'", 7, "already"),
        ("Our Rule", "must-match = 'x'", 7, "lower-case"),
        ("ours", "", 7, "checks nothing"),
        ("ours", "must-match = '('", 9, "not a valid pattern"),
        ("ours", "must-match = '(?=x)'", 9, "lookaround"),
        ("ours", "must-match = 3", 9, "expected `str"),
        ("ours", "must-mtach = 'x'", 9, "did you mean `must-match`"),
        ("ours", "fields = { type = 'thing' }", 9, "JSON Schema"),
        ("ours", "severity = 'fatal'", 9, "unknown severity"),
        ("ours", "where = { type = { a = 1 } }\nmust-match = 'x'", 9, "one value"),
    ],
)
def test_a_bad_rule_is_an_error_on_its_line(repo, id, line, number, cause):
    first = house("must-match = 'x'", id="first")["memlint.toml"]
    done = repo.write(memory("a"), {"memlint.toml": f"{first}\n{house(line, id=id)['memlint.toml']}"}).run(
        "check"
    )
    assert (done.returncode, f"memlint.toml:{number}:" in done.stderr, cause in done.stderr) == (
        2,
        True,
        True,
    ), done.stderr


@pytest.mark.parametrize("pattern_form", ["NFC", "NFD"])
@pytest.mark.parametrize("text_form", ["NFC", "NFD"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_accent_matches_however_it_is_encoded(repo, pattern_form, text_form, newline):
    line = normalize(text_form, "Déjà 한글 café, then Café")
    rule = house(normalize(pattern_form, "must-not-match = '(?i)café'"))
    repo.write(rule, {A: memory("a", body=line)[A].replace("\n", newline)})
    marked = [line[one["column"] - 1 : one["end_column"] - 1] for one in repo.json("check")["findings"]]
    assert marked == [normalize(text_form, word) for word in ("café", "Café")]
