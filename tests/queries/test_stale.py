import csv
import io
import os
from datetime import date, datetime, timedelta

import pyromark
import pytest

from memlint.rules.examples import TODAY

from kit import memory, page


def ago(days):
    return date.fromisoformat(TODAY) - timedelta(days)


def aged(name, days, *fields, **options):
    return memory(name, f"last-verified: {ago(days)}", *fields, **options)


def rows(repo, *args, key="status", **options):
    return {row["name"]: row[key] for row in repo.json("stale", *args, **options)["memories"]}


def text(repo, *args):
    return repo.run("stale", "--today", TODAY, *args).stdout


@pytest.mark.parametrize(
    ("type", "field", "limit"),
    [("user", "", 90), ("project", "", 14), ("reference", "", 30), ("feedback", "staleness-days: 0", 0)],
)
def test_a_memory_is_stale_the_day_after_its_limit(repo, type, field, limit):
    repo.write(aged("at", limit, field, type=type), aged("past", limit + 1, field, type=type))
    assert repo.findings() == [f"stale {type}_past.md:5"]
    assert rows(repo, key="overdue_days") == {"past": 1, "at": 0}


@pytest.mark.parametrize(("typed", "status"), [("14.0", "stale"), ("9" * 25, "fresh"), ("1e30", "fresh")])
def test_a_limit_is_any_whole_number(repo, typed, status):
    [row] = repo.write(aged("a", 15, f"staleness-days: {typed}")).json("stale", "--all")["memories"]
    assert (row["status"], type(row["staleness_days"])) == (status, int)


def test_the_worst_come_first_and_the_fresh_only_on_request(repo):
    repo.write(aged("a", 23), aged("b", 24), aged("c", 31), aged("d", 99), aged("e", 999, type="feedback"))
    repo.write(memory("f", "last-verified: soon"))
    assert list(rows(repo).items()) == [("d", "stale"), ("c", "stale"), ("b", "due"), ("f", "unknown")]
    assert list(rows(repo, "--within", 0, "--all").values())[2:] == ["unknown", "fresh", "fresh", "never"]


def test_check_ages_from_created_and_stale_goes_on_to_modified_and_git(repo):
    old = ago(100)
    repo.write(aged("a", 50, f"created: {old}"), memory("b", f"created: {old}", f"modified: {TODAY}"))
    repo.write(memory("c", "metadata:", f"  modified: {old}T10:00:00Z"), memory("d")).commit(ago(40))
    noon = datetime.fromisoformat(f"{ago(45)} 12:00").timestamp()
    os.utime(repo.write(memory("uncommitted")).root / "memory/reference_uncommitted.md", (noon, noon))
    assert repo.findings() == ["stale reference_a.md:5", "stale reference_b.md:5"]
    bases = {"a": "last-verified", "b": "created", "c": "modified", "d": "git", "uncommitted": "mtime"}
    assert rows(repo, key="basis") == bases
    assert rows(repo, key="age_days") == {"a": 50, "b": 100, "c": 100, "d": 40, "uncommitted": 45}


def test_outside_git_the_modification_time_counts(repo):
    noon = datetime.fromisoformat(f"{ago(45)} 12:00").timestamp()
    os.utime(repo.write(memory("a")).root / "memory/reference_a.md", (noon, noon))
    assert (rows(repo, key="basis"), rows(repo, key="age_days")) == ({"a": "mtime"}, {"a": 45})


def test_a_note_has_its_own_limit_or_its_types_or_90_days(repo):
    verified = f"last_verified: {ago(50)}"
    for name, field in {"a": "", "b": "staleness-days: 5", "c": "type: MeetingNote"}.items():
        repo.write(page(f"memory/{name}.md", f"title: {name}", verified, field))
    repo.write({"memlint.toml": "[staleness-days]\nmeeting_note = 20\n"})
    assert rows(repo, "--all", key="staleness_days") == {"a": 90, "b": 5, "c": 20}


def test_dependents_are_the_nearest_twenty(repo):
    repo.write(
        aged("a", 99), aged("z", 0, "depends-on: a"), *(aged(f"m{n}", 0, "depends-on: z") for n in range(25))
    )
    dependents = rows(repo, key="dependents")["a"]
    assert (dependents[0], len(set(dependents))) == ("z", 20)


def test_filters_and_the_exit_status(repo):
    repo.write(aged("a", 99, "owner: Ada", "domain: [x, y]"), aged("b", 89, "owner: bo", type="user"))
    assert [
        list(rows(repo, *one)) for one in (("--owner", "ada"), ("--domain", "y"), ("--type", "user"))
    ] == [
        ["a"],
        ["a"],
        ["b"],
    ]
    asked = [(), ("--check",), ("--check", "--owner", "bo"), ("--check", "--owner", "nobody")]
    assert [repo.run("stale", "--today", TODAY, *args).returncode for args in asked] == [0, 1, 0, 2]


def test_the_text_groups_by_owner(repo):
    repo.write(aged("a", 31, "owner: ada"), aged("b", 99), aged("c", 28, "owner: ada", "depends-on: b"))
    assert text(repo).splitlines() == [
        "No owner",
        "  stale  memory/reference_b.md  verified 99 days ago, 69 over its limit of 30",
        "         ↳ needed by c",
        "",
        "ada",
        "  stale  memory/reference_a.md  verified 31 days ago, 1 over its limit of 30",
        "  due    memory/reference_c.md  verified 28 days ago, stale in 3 days",
        "",
        f"As of {TODAY}: 2 stale, 1 due.",
    ]


def named(name):
    return page("memory/user_a.md", f'name: "{name}"', "description: x", "type: user", f"created: {ago(99)}")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", r"\t=1", r"\r=1, \"x\""])
def test_no_csv_cell_is_a_formula(repo, name):
    [row] = csv.DictReader(io.StringIO(text(repo.write(named(name)), "--format", "csv")))
    assert (row["name"][0], row["age_days"], row["status"]) == ("'", "99", "stale")


def test_a_name_stays_text_in_its_markdown_cell(repo):
    markdown = text(repo.write(named("a|b <i>*c* [d](e) `f`")), "--format", "markdown")
    html = pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)
    assert "<td>a|b &lt;i&gt;*c* [d](e) `f`</td><td>memory/user_a.md</td>" in html


def test_the_cut_off_commit_of_a_shallow_clone_dates_nothing(repo):
    repo.write(memory("old")).commit(ago(300)).commit(ago(2)).write(memory("new")).commit(ago(1))
    repo.git("clone", "--quiet", "--depth=2", repo.root.as_uri(), "../clone")
    assert rows(repo, "--all", key="age_days", cwd="../clone") == {"old": None, "new": 1}
    done = repo.run("stale", "--check", "--today", TODAY, cwd="../clone")
    assert done.returncode == 2
    assert "git fetch --unshallow" in done.stderr


@pytest.mark.parametrize(
    ("written", "status", "said"),
    [("03/04/2020", 2, "cannot be read"), ("2062-01-01", 0, "is in the future")],
)
def test_a_date_that_gives_no_age_is_named(repo, written, status, said):
    repo.write(page("memory/a.md", "title: A", f"last-verified: {written}", "created: 2020-01-01"))
    done = repo.run("stale", "--check", "--today", TODAY)
    assert done.returncode == status
    assert said in done.stderr
    assert "`last-verified` in memory/a.md" in done.stderr


def test_an_owner_is_one_group_however_notes_write_it(repo):
    for name, owner in {"a": "ann", "b": "Ann", "c": "[ann]"}.items():
        repo.write(page(f"memory/{name}.md", f"title: {name}", f"owner: {owner}", "created: 2020-01-01"))
    text = repo.run("stale", "--format", "markdown", "--today", TODAY).stdout
    assert [line for line in text.splitlines() if line.startswith("## ")] == ["## ann"]
