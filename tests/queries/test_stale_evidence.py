"""Drift in the stale report, and ages that survive housekeeping."""

import memlint
from memlint.analysis.drift import commits_since_verified
from memlint.rules.examples import TODAY

from kit import memory

RETRY = "LIMIT = 3\n\n\ndef retry(call):\n    return call()\n"
CODE = {"src/retry.py": RETRY, "src/old.py": "print(1)\n", "docs/guide.md": "Text.\n"}


def rows(repo, key):
    return {row["name"]: row[key] for row in repo.json("stale", "--all")["memories"]}


def drift(repo):
    return {
        name: [(one["cited"], one["change"]) for one in found] for name, found in rows(repo, "drift").items()
    }


def text(repo, *args):
    return repo.run("stale", "--today", TODAY, *args).stdout


def test_a_row_has_the_evidence(repo):
    repo.write(CODE, memory("a", body="Text.\nRun `old.py`.")).commit("2026-05-20").git(
        "mv", "src/old.py", "new.py"
    )
    commit = repo.commit("2026-05-25").git("rev-parse", "HEAD").stdout.strip()
    assert rows(repo, "drift")["a"] == [
        {
            "path": "src/old.py",
            "change": "moved",
            "to": "new.py",
            "kind": "path",
            "cited": "old.py",
            "line": 7,
            "what": "`old.py` was moved to `new.py`",
            "commit": commit,
            "date": "2026-05-25",
            "is_wrong": True,
        }
    ]
    assert "src/old.py (moved to new.py)" in text(repo, "--format", "csv")
    assert f"line 7: old.py was moved to new.py in {commit[:7]}" in text(repo, "--format", "markdown")


def test_a_change_counts_only_where_it_is_cited_and_until_verified(repo):
    bodies = {
        "file": "`src/retry.py`",
        "other": "`retry()` in retry.py",
        "name": "`LIMIT` in retry.py",
        "line": "retry.py:1",
    }
    repo.write(CODE, *(memory(name, "last-verified: 2026-05-20", body=body) for name, body in bodies.items()))
    repo.commit("2026-05-20").write({"src/retry.py": RETRY.replace("3", "5")}).commit("2026-05-25")
    changed = {"name": [("LIMIT", "modified")], "line": [("retry.py:1", "modified")]}
    assert (drift(repo), repo.findings(infos=True)) == ({"file": [], "other": []} | changed, [])
    repo.run("verify", "name", "line", "--today", TODAY)
    assert not any(drift(repo).values())


def test_a_link_to_a_deleted_file_is_drift_unless_that_was_a_memory(repo):
    repo.write(CODE, memory("a", body="[g](../docs/guide.md) [b](reference_b.md)"), memory("b")).commit()
    repo.git("rm", "docs/guide.md", "memory/reference_b.md")
    assert drift(repo) == {"a": [("../docs/guide.md", "deleted")]}


def test_text_leads_with_evidence_and_counts_what_is_only_old(repo):
    repo.write(CODE, *(memory(f"m{number}") for number in range(8)), memory("own", "staleness-days: 5"))
    repo.commit("2026-01-01").write(memory("z", body="Run `old.py`.")).commit("2026-05-30").git(
        "rm", "src/old.py"
    )
    lines = text(repo).splitlines()
    assert [line for line in lines if line[:1].strip()] == [
        "Cited code has changed",
        "No owner",
        "Only old, by a default limit: 8 memories. The oldest follow, and --all lists all",
        f"As of {TODAY}: 1 drifted, 9 stale.",
    ]
    assert lines[2].strip() == "↳ line 6: `old.py` was deleted in an uncommitted change"
    assert (text(repo).count("reference_m"), text(repo, "--all").count("reference_m")) == (5, 8)


def test_markdown_mentions_an_owners_handles(repo):
    repo.write(
        memory("a", "owner: Search", "created: 2020-01-01"),
        {"registries/owners.md": "- `search` @acme/find\n"},
    )
    assert "## search @acme/find" in text(repo, "--format", "markdown").splitlines()


def test_only_a_change_to_what_it_says_makes_a_memory_younger(repo):
    repo.write(CODE, memory("a", body="See [b](reference_b.md), `src/old.py`."), memory("b")).commit(
        "2026-01-01"
    )
    repo.git("mv", "src/old.py", "src/new.py")
    for command in (
        ("check", "--fix", "--unsafe-fixes"),
        ("mv", "memory/reference_b.md", "memory/reference_c.md"),
    ):
        assert repo.run(*command).returncode == 0
        assert list(rows(repo, "age_days").values()) == [151, 151]
        assert list(rows(repo.commit("2026-05-30"), "age_days").values()) == [151, 151]
    assert "[b](reference_c.md), `src/new.py`" in repo.read("memory/reference_a.md")
    assert rows(repo.write(memory("a", body="Another fact.")).commit("2026-05-31"), "age_days")["a"] == 1


def test_the_commits_to_cited_files_since_the_verification(repo):
    repo.write(CODE, memory("a", "last-verified: 2026-05-22", body="`retry.py` and `old.py`")).commit(
        "2026-05-20"
    )
    for day, path in ((21, "src/retry.py"), (23, "src/retry.py"), (24, "docs/guide.md")):
        repo.write({path: str(day)}).commit(f"2026-05-{day}")
    repo.git("rm", "src/old.py")
    repo.commit("2026-05-25")
    [(view, cited)] = memlint.load().memories()
    assert [
        (one.date.day, one.author, one.subject, one.paths) for one in commits_since_verified(view, cited)
    ] == [
        (25, "Test", "change", ["src/old.py"]),
        (23, "Test", "change", ["src/retry.py"]),
    ]


def test_the_text_of_a_large_store_fits_on_a_few_screens(repo):
    fields = ("last-verified: 2020-01-01", "staleness-days: 5")
    repo.write(*(memory(f"m{at}", *fields, f"owner: {'ops' if at else 'web'}") for at in range(300)))
    text = repo.run("stale").stdout
    assert len(text.splitlines()) < 160
    assert "reference_m0.md" in text
    assert f"{300 - text.count('reference_m')} more memories are not shown" in text
    assert repo.run("stale", "--all").stdout.count("reference_m") == 300
