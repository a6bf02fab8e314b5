import json
from datetime import date, timedelta

import pytest

from memlint.analysis.tiers import relevance_at, tier_at
from memlint.model.settings import CardsConfig
from memlint.rules.examples import TODAY

from kit import card, page

CONFIG = "memory/.memory-config.json"
BARE = ("description: x", "tags: [one, two]")


def ago(days):
    return date.fromisoformat(TODAY) - timedelta(days)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        (card("a", type="lead", status="won"), []),
        (card("a", status="won"), ["invalid-field a.md:5"]),
        (card("a", status="Done"), ["invalid-field a.md:5"]),
        (card("a", "relevance: 1.5"), ["invalid-field a.md:6"]),
        (card("a", "tier: hot"), ["invalid-field a.md:6"]),
        (card("a", "last-accessed: 2026-05-30"), ["misspelled-field a.md:6"]),
        (card("a", "updated: 2027-01-01"), ["implausible-date a.md:6"]),
        (page("memory/a.md", "type: daily", *BARE), []),
        (page("memory/a.md", "type: note", *BARE), ["missing-field a.md:1"]),
        (page("memory/a.md", "type: daily", "description: x", "tags: one"), ["keyword-count a.md:4"]),
        (
            page("memory/a.md", "type: daily", "description: x", "tags: [Hot, 顧客, a/b]"),
            ["tag-format a.md:4"],
        ),
        ({"memory/2026-05-30.md": "Text."}, []),
        ({"memory/_index.md": "Text."}, []),
        ({"memory/a.md": "Text."}, ["missing-frontmatter a.md:1"]),
        (card("x/b") | card("y/b") | card("a", body="[[x/b]] [[a]]\n[[b]]"), ["ambiguous-link a.md:8"]),
    ],
)
def test_what_a_card_needs(repo, files, found):
    assert repo.write({CONFIG: "{}"}, files).findings() == found


def test_the_longest_pattern_in_the_path_supplies_the_type(repo):
    repo.write({CONFIG: json.dumps({"type_inference": {"crm/": "crm", "crm/vendors/": "vendor"}})})
    repo.write(
        *(page(f"memory/{name}.md", *BARE, "status: done") for name in ("crm/a", "crm/vendors/b", "c"))
    )
    assert [entry["type"] for entry in repo.json("show", "*")] == [None, "crm", "vendor"]
    assert repo.findings() == ["missing-field c.md:1"]


def test_skip_patterns_are_globs_on_the_file_name(repo):
    repo.write({CONFIG: '{"skip_patterns": ["draft-*"], "another_tool": 1}', "memory/x/draft-1.md": "Text."})
    assert repo.write({"memory/_index.md": "Text."}).findings() == ["missing-frontmatter _index.md:1"]


@pytest.mark.parametrize(
    ("age", "tier", "relevance"),
    [
        *[(0, "active", 1.0), (7, "active", 0.9), (8, "warm", 0.88), (20, "warm", 0.7)],
        *[(22, "cold", 0.67), (33, "cold", 0.51), (60, "cold", 0.1), (61, "archive", 0.1)],
    ],
)
def test_a_card_sinks_with_age(age, tier, relevance):
    assert (tier_at(age, CardsConfig()), relevance_at(age, CardsConfig())) == (tier, relevance)


def test_age_runs_from_the_latest_date_and_core_never_sinks(repo):
    repo.write(
        card("warm", f"last_accessed: {ago(90)}", f"updated: {ago(21)}", "tier: warm"),
        card("cold", f"created: {ago(22)}", "tier: warm"),
        card("core", f"created: {ago(400)}", "tier: core"),
    )
    assert repo.findings(infos=True) == ["tier-drift cold.md:7"]
    assert repo.json("check")["stores"][0]["tiers"] == {"core": 1, "warm": 1, "cold": 1}
    rows = repo.commit().json("stale", "--all", "--within", 0)["memories"]
    assert [(row["name"], row["status"], row["basis"]) for row in rows] == [
        ("cold", "stale", "created"),
        ("warm", "fresh", "updated"),
        ("core", "never", "created"),
    ]


@pytest.mark.parametrize(("config", "basis"), [("{}", "git"), ('{"use_git_dates": false}', "mtime")])
def test_an_undated_card_is_aged_from_git_unless_told_not_to(repo, config, basis):
    repo.write({CONFIG: config}, card("a")).commit("2026-01-01")
    assert repo.json("stale", "--all")["memories"][0]["basis"] == basis


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"decay_rate": 0.1,\n}', "trailing comma"),
        ('{\n\n"decay_rate": "fast"}', "decay_rate"),
        ('{\n\n"tiers": {"active": 30}}', "must rise"),
    ],
)
def test_a_broken_config_exits_2_with_its_line(repo, text, said):
    done = repo.write({CONFIG: text}, card("a")).run("check")
    assert done.returncode == 2
    assert done.stderr.startswith(f"error: {CONFIG}:3:")
    assert said in done.stderr
