"""The fields of governed and Claude Code memories: values, dates, names and sections."""

import pytest

from memlint.parse.dates import read_date

from kit import memory, page

A = "memory/reference_a.md"


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-09", "2026-3-9", "2026/03/09", "2026.03.09", "20260309", "2026年3月9日"),
        *("2026-03-09T23:59:59Z", "2026-03-09T23:30:00.123-08:00", "2026-03-09 07:05", "2026-03-09 7:05 PM"),
        *("March 9, 2026", "Mar. 9th 2026", "9 March 2026", "09-MAR-2026", "Monday, March 9, 2026"),
    ],
)
def test_a_date_with_one_reading_is_read(text):
    assert read_date(text).iso == "2026-03-09"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("03/04/2026", "ambiguous"),
        ("3.4.26", "ambiguous"),
        ("2026-02-30", "no such day"),
        ("0000-01-01", "no such day"),
        ("2026-03", "no day"),
        ("last week", "does not read"),
        ("2026-03-09 or so", "does not read"),
    ],
)
def test_any_other_date_is_refused_with_the_reason(repo, text, why):
    [finding] = repo.write(memory("a", f"last-verified: {text}")).json("check")["findings"]
    assert (finding["rule"], finding["line"], finding["column"]) == ("invalid-field", 5, 16)
    assert why in f"{finding['message']} {finding['help']}"


@pytest.mark.parametrize(
    ("field", "rule"),
    [
        *[(field, None) for field in ('version: "14"', "staleness-days: -1", "staleness-days: 0")],
        *[(field, None) for field in ("supersedes:", "keywords: []", 'created: ""', "owner: null", "x: [1]")],
        ("keywords: a, b, c", None),
        ("keywords: [1, no, 3.0]", None),
        ("created: 2026-06-02", None),
        ("created: 2026-06-03", "implausible-date"),
        ("last-verified: 2026-05-20\ncreated: 2026-05-21", "implausible-date"),
        *[(f"version: {value}", "invalid-field") for value in ("0", "1.5", "two", "true", "[1]", "1e999")],
        ("max-lines: 0", "invalid-field"),
        ("staleness-days: -2", "invalid-field"),
        ("created: [2026-05-30]", "invalid-field"),
        ("depends-on: {a: b}", "invalid-field"),
        ("keywords: one", "keyword-count"),
        (f"keywords: [{', '.join('abcdefghijk')}]", "keyword-count"),
        *[
            (field, "misspelled-field")
            for field in ("depends_on: []", "Owner: x", "keyword: a", "verison: 1")
        ],
    ],
)
def test_an_optional_field(repo, field, rule):
    assert repo.write(memory("a", field)).findings() == ([f"{rule} reference_a.md:5"] if rule else [])


@pytest.mark.parametrize(
    ("fields", "found"),
    [
        ([], ["missing-field reference_a.md:1"] * 3),
        (["name: a", "description:", "type: reference"], ["missing-field reference_a.md:3"]),
        (["name: a", 'description: " "', "type: reference"], ["missing-field reference_a.md:3"]),
        (["name: a", "descripton: x", "type: reference"], ["misspelled-field reference_a.md:3"]),
        (["name: a", "description: x", "type: idea"], ["invalid-field reference_a.md:4"]),
        (["name: a", "description: x", "type: Reference"], ["invalid-field reference_a.md:4"]),
        (["name: [a]", "description: x", "type: reference"], ["invalid-field reference_a.md:2"]),
        (["name: 2026", "description: no", "metadata:", "  type: reference"], []),
        (["name: a", "description: x", "type: reference", "metadata: {type: reference}"], []),
        (["name: a", f"description: {'é' * 200}", "type: reference"], []),
        (["name: a", f"description: {'é' * 201}", "type: reference"], ["long-description reference_a.md:3"]),
        (["name: a", "description: >", "  Folded", "  text", "type: reference"], []),
    ],
)
def test_the_required_fields(repo, fields, found):
    assert repo.write(page(A, *fields)).findings("--dialect", "governed") == found


def test_a_misspelled_required_field_is_an_error_even_with_its_rule_off(repo):
    repo.write(page(A, "name: a", "descripton: x", "type: reference"))
    assert repo.run("check").returncode == 1
    assert repo.findings("--ignore", "misspelled-field") == ["missing-field reference_a.md:1"]


def test_other_rules_read_a_type_in_the_wrong_case_as_meant(repo):
    repo.write(
        page("memory/project_a.md", "name: a", "description: x", "type: PROJECT", "created: 2026-05-01")
    )
    assert repo.findings() == [
        "invalid-field project_a.md:4",
        "missing-section project_a.md:1",
        "stale project_a.md:5",
    ]


def test_in_claude_the_conventions_are_off_until_they_are_asked_for(repo):
    repo.write(page("memory/A.md", "name: My Notes", "description: x", "type: project", "version: v0"))
    repo.write({"memory/MEMORY.md": "- [A](A.md)\n"})
    assert repo.findings("--dialect", "claude", infos=True) == []
    [finding] = repo.json("check", "--dialect", "claude", "--select", "name-format")["findings"]
    assert finding["severity"] == "info"
    repo.write({"memlint.toml": '[rules]\nfilename-format = "warning"\n'})
    assert repo.findings("--dialect", "claude") == ["filename-format A.md:1"]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("feed-2", None),
        ("Feed Move", "feed-move"),
        ("feedMove", "feed-move"),
        ("a--b_c", "a-b-c"),
        ("é", "e"),
    ],
)
def test_a_name_is_kebab_case(repo, name, wanted):
    findings = repo.write(page(A, f"name: {name}", "description: x", "type: reference")).json("check")
    assert [one["help"] for one in findings["findings"]] == ([f"rename it to `{wanted}`"] if wanted else [])


@pytest.mark.parametrize(
    ("file", "wanted"),
    [
        ("user_tz-2_b.md", None),
        ("sub/user_tz.md", None),
        ("tz.md", "user_tz.md"),
        ("project_tz.md", "user_tz.md"),
        ("user-tz.md", "user_tz.md"),
        ("User_Time Zone.md", "user_time_zone.md"),
        ("user_tz.MD", "user_tz.md"),
    ],
)
def test_a_file_is_named_for_its_type_and_topic(repo, file, wanted):
    findings = repo.write(page(f"memory/{file}", "name: a", "description: x", "type: user")).json("check")
    assert [one["help"] for one in findings["findings"]] == ([f"rename it to `{wanted}`"] if wanted else [])


def test_each_later_holder_of_a_name_points_at_the_first(repo):
    names = {"c": "caf\u00e9", "a": "caf\u00e9", "b": "cafe\u0301"}
    for topic, name in names.items():
        repo.write(page(f"memory/user_{topic}.md", f"name: {name}", "description: x", "type: user"))
    findings = repo.json("check", "--select", "duplicate-name")["findings"]
    assert [(one["path"], one["related"][0]["path"]) for one in findings] == [
        ("memory/user_b.md", "memory/user_a.md"),
        ("memory/user_c.md", "memory/user_a.md"),
    ]


@pytest.mark.parametrize(
    "label",
    [
        "**{}:**",
        "**{}**:",
        "{}:",
        "**{} it matters:**",
        "**{}：**",
        "## {}\n",
        "### {} we do this\n",
        "- **{}:**",
    ],
)
@pytest.mark.parametrize("case", [str.capitalize, str.upper])
def test_a_section_label_in_any_usual_form(repo, label, case):
    body = f"Test first.\n\n{label.format(case('why'))} Slow.\n\n{label.format(case('how to apply'))} Run."
    assert repo.write(memory("a", type="feedback", body=body)).findings() == []


@pytest.mark.parametrize(
    ("body", "lacks"),
    [
        ("**Why:** Slow.\n\n**How to apply:** Run.", "an opening statement"),
        ("That is why we test.\n\n**How to apply:** Run.", "`**Why:**`"),
        (
            "Test.\n\n```\nWhy: slow\n```\n\n<!--\nHow to apply: run\n-->",
            "`**Why:**` and `**How to apply:**`",
        ),
    ],
)
def test_one_finding_names_every_missing_section(repo, body, lacks):
    [finding] = repo.write(memory("a", type="project", body=body)).json("check")["findings"]
    assert finding["message"] == f"this project memory lacks {lacks}"


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("\n\n1\n\n3\n \n", []),
        ("1\n\n\n4", ["too-many-lines reference_a.md:5"]),
        ("```\n<<<<<<< HEAD\n```", []),
        ("Title\n=======", []),
        ("a\\n" * 9, []),
        ("a\\n" * 10, ["escaped-newlines reference_a.md:7"]),
        ("`" + "a\\n" * 10 + "`", []),
    ],
)
def test_the_shape_of_a_body(repo, body, found):
    assert repo.write(memory("a", "max-lines: 3", body=body)).findings() == found
