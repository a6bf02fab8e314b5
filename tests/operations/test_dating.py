"""`verify`, `touch` and `decay`."""

import os
from datetime import datetime

import pytest
import yaml
from faults import snapshot

from kit import TODAY, card, index, memory, page

A = "memory/a.md"


def run(repo, *arguments):
    return repo.run(*arguments, "--today", TODAY)


def standing(repo):
    fields = yaml.safe_load(repo.read(A).split("---\n")[1])
    return fields["tier"], fields["relevance"], str(fields.get("last_accessed"))


def test_verify_changes_the_date_alone(repo):
    [(path, text)] = memory("a", "last-verified: '2020-01-01'  # by Ana", "version: 2").items()
    assert (
        run(repo.write({path: text}), "verify", path).stderr == f"Marked 1 memory as verified on {TODAY}.\n"
    )
    assert repo.read(path) == text.replace("2020-01-01", TODAY)


def test_a_note_keeps_its_spelling_of_the_field(repo):
    repo.write(page(A, "title: A", "last_verified: 2020-01-01"), {"memory/b.md": "Bare.\n"})
    run(repo, "verify", A, "memory/b.md")
    assert repo.read(A) == f"---\ntitle: A\nlast_verified: {TODAY}\n---\nText.\n"
    assert repo.read("memory/b.md") == f"---\nlast-verified: {TODAY}\n---\nBare.\n"


@pytest.mark.parametrize(
    ("files", "arguments", "reason"),
    [
        (memory("a"), ("verify", "memory"), "name each file"),
        (memory("a") | index(), ("verify", "memory/MEMORY.md"), "not a memory"),
        (memory("b") | {A: "Bare."}, ("verify", A), "no frontmatter"),
        (page(A, "name: [", "type: user"), ("verify", A), "not valid YAML"),
        (memory("b") | {A: b"\xff"}, ("verify", A), "not UTF-8"),
        (card("a"), ("verify", A), "memlint touch"),
        (memory("a"), ("touch", "memory/reference_a.md"), "memlint verify"),
        (card("a", "created: soon"), ("touch", A), "`created` is not a date"),
        (memory("a"), ("decay",), "no store of cards"),
    ],
)
def test_what_does_not_apply_is_refused(repo, files, arguments, reason):
    before = snapshot(repo.write(files).root)
    done = run(repo, *arguments)
    assert done.returncode == 2 and reason in done.stderr and snapshot(repo.root) == before


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (["last_accessed: 2026-05-31"], ("active", 0.98, "2026-05-31")),
        (["last_accessed: 2020-01-01", "updated: May 24, 2026"], ("warm", 0.88, "2020-01-01")),
        (["created: 2026-04-29", "tier: active"], ("cold", 0.51, "None")),
        (["created: 2026-01-01"], ("archive", 0.1, "None")),
        (["created: 2020-01-01", "tier: Core", "relevance: 0.3"], ("Core", 0.3, "None")),
    ],
)
def test_decay_goes_by_the_latest_date(repo, fields, expected):
    run(repo.write(card("a", *fields)), "decay")
    assert standing(repo) == expected


def test_an_undated_card_is_dated_by_its_last_commit(repo):
    run(repo.write(card("a")).commit("2026-05-20"), "decay")
    assert standing(repo) == ("warm", 0.82, "2026-05-20")


def test_outside_git_it_is_dated_by_its_modification_time(repo):
    then = datetime(2026, 5, 20, 12).timestamp()
    os.utime(repo.write(card("a")).root / A, (then, then))
    run(repo, "decay")
    assert standing(repo) == ("warm", 0.82, "2026-05-20")


def test_decay_follows_the_configuration_and_writes_an_inferred_type(repo):
    config = '{"tiers": {"active": 1}, "decay_rate": 0.1, "type_inference": {"a.md": "lead"}}'
    repo.write(page(A, "created: 2026-05-30"), {"memory/.memory-config.json": config})
    run(repo, "decay")
    assert repo.read(A) == "---\ncreated: 2026-05-30\ntype: lead\nrelevance: 0.8\ntier: warm\n---\nText.\n"


def test_decay_rewrites_only_what_changes_and_reports_what_it_cannot_read(repo):
    current = card("current", f"created: {TODAY}", "relevance: 1", "tier: active")
    others = current | card("bad", "x: a: b") | {"memory/2026-05-01.md": "A day.", "memory/_index.md": "All."}
    repo.write(others, card("a", "created: 2026-01-01"))
    inodes = [(repo.root / path).stat().st_ino for path in others]
    done = run(repo, "decay")
    assert inodes == [(repo.root / path).stat().st_ino for path in others]
    first, second = done.stderr.splitlines()
    assert first.startswith("memory/bad.md is left as it is: the frontmatter is not valid YAML")
    assert (done.returncode, second) == (1, "Updated 1 of 2 cards: 1 active, 1 archive.")


def test_many_cards_are_decayed_as_one_is(repo):
    repo.write(*(card(f"c{number}", "created: 2026-01-01") for number in range(900)), card("c1x", "x: ["))
    done = repo.spawn("decay", "--today", TODAY)
    assert "c1x.md is left as it is" in done.stderr and "Updated 900 of 900 cards" in done.stderr
    assert sum(b"tier: archive" in data for data in snapshot(repo.root).values()) == 900


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (["last_accessed: 2020-01-01", "tier: active"], ("cold", 0.4, "2026-04-22")),
        (["created: 2026-04-22"], ("warm", 0.79, "2026-05-18")),
        (["last_accessed: 2020-01-01", "updated: 2026-05-18"], ("active", 0.95, "2026-05-29")),
        (["last_accessed: 2026-05-29"], ("active", 1.0, TODAY)),
        ([], ("active", 1.0, TODAY)),
        (["last_accessed: 2026-06-02"], ("active", 1.0, "2026-06-02")),
        (["last_accessed: 2020-01-01", "tier: core"], ("core", 1.0, TODAY)),
    ],
)
def test_touch_lifts_a_card_one_tier_from_what_its_dates_give(repo, fields, expected):
    run(repo.write(card("a", *fields)), "touch", A, A)
    assert standing(repo) == expected
    assert "Updated 0 of 1" in run(repo, "decay").stderr
