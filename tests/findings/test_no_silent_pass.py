"""A fault is dropped only for a finding that is really reported, and a ratchet admits nothing new."""

import json

import pytest

from kit import index, memory, page

A = "memory/reference_a.md"
FULL = ["- a fact"] * 200


def levels(repo, *options):
    return [(one["rule"], one["severity"]) for one in repo.json("check", *options)["findings"]]


@pytest.mark.parametrize(
    ("field", "config", "found"),
    [
        ("description: #88 is the bug", "", ("truncated-value", "error")),
        ("descripton: x", "", ("misspelled-field", "error")),
        ("descripton: x", 'misspelled-field = "warning"', ("misspelled-field", "error")),
        ("descripton: x", 'misspelled-field = "off"', ("missing-field", "error")),
        ("descripton: x  # memlint: ignore misspelled-field", "", ("missing-field", "error")),
    ],
)
def test_one_cause_is_one_finding_at_the_higher_level(repo, field, config, found):
    repo.write(page(A, "name: a", field, "type: reference"), {"memlint.toml": f"[rules]\n{config}\n"})
    assert levels(repo) == [found]


def test_a_fault_does_not_yield_to_an_unrelated_one(repo):
    repo.write(
        memory("a", "depends-on: [old]"), memory("b", "supersedes: [old, c]"), memory("c", "supersedes: b")
    )
    assert "reference_a.md" in " ".join(repo.findings())


def test_a_title_that_is_cut_short_is_no_duplicate(repo):
    repo.write(page("memory/a.md", "title: Issue #1"), page("memory/b.md", "title: Issue #2"))
    assert levels(repo) == [("truncated-value", "warning")] * 2


@pytest.mark.parametrize("ratchet", [("--since", "HEAD"), ("--baseline", "known.json")])
def test_each_memory_that_the_index_loses_counts(repo, ratchet):
    repo.write(memory("a"), index(*FULL, "- [A](reference_a.md)")).commit().run(
        "check", "--write-baseline", "known.json"
    )
    assert levels(repo, *ratchet) == []
    repo.write(memory("b"), index(*FULL, "- [A](reference_a.md)", "- [B](reference_b.md)"))
    assert levels(repo, *ratchet) == [("index-overflow", "error")]


@pytest.mark.parametrize("ratchet", [("--since", "HEAD"), ("--baseline", "known.json")])
def test_a_known_cycle_survives_a_rename_and_not_a_new_member(repo, ratchet):
    repo.write(memory("a", "depends-on: b"), memory("b", "depends-on: a")).commit()
    repo.run("check", "--write-baseline", "known.json")
    assert repo.run("mv", A, "memory/reference_z.md").returncode == 0
    assert levels(repo, *ratchet) == []
    repo.write(memory("b", "depends-on: a, c"), memory("c", "depends-on: b"))
    assert levels(repo, *ratchet) == [("dependency-cycle", "error")]


def test_a_known_cycle_survives_a_new_name(repo):
    repo.write(memory("a", "depends-on: b"), memory("b", "depends-on: a")).commit()
    assert repo.run("mv", A, "memory/reference_z.md", "--name", "z").returncode == 0
    assert levels(repo, "--since", "HEAD") == []


def test_a_baseline_of_the_first_release_covers_what_it_covered(repo):
    entries = [
        {"path": "memory/MEMORY.md", "rule": "index-overflow"},
        {"path": A, "rule": "dependency-cycle"},
        {"path": "memory/reference_c.md", "rule": "duplicate-name", "subject": "b"},
    ]
    repo.write(
        memory("a", "depends-on: b"),
        memory("b", "depends-on: a"),
        page("memory/reference_c.md", "name: b", "description: d", "type: reference"),
    )
    repo.write(index(*FULL, *(f"- [{name}](reference_{name}.md)" for name in "abc")))
    assert len(levels(repo)) == 3
    assert (
        levels(
            repo.write({"known.json": json.dumps({"version": 1, "findings": entries})}),
            "--baseline",
            "known.json",
        )
        == []
    )


def test_a_baseline_in_the_configuration(repo):
    repo.write(memory("a", "depends-on: gone"), {"memlint.toml": 'baseline = "known.json"\n'})
    assert repo.run("check").returncode == 2
    assert repo.run("check", "--write-baseline", "known.json").returncode == 0
    assert repo.write(memory("b", "depends-on: gone")).json("check", cwd="memory")["summary"]["known"] == 1
    assert repo.findings() == ["missing-dependency reference_b.md:5"]


def test_utf_16_is_no_pass(repo):
    text = memory("a")[A]
    assert repo.write({A: text.encode() + "More.\r\n".encode("utf-16-le")}).findings() == [
        "unreadable-file reference_a.md:1"
    ]
    repo.write({A: text.encode("utf-16"), "s.yml": "xmd_version: v1\n".encode("utf-16")})
    assert repo.findings() == ["unreadable-file reference_a.md:1", "unreadable-file s.yml:1"]


def test_a_declared_store_with_no_memories_passes_and_says_so(repo):
    repo.write(
        {"memlint.toml": '[[store]]\npath = "memory"\n', "memory/registries/owners.md": "- ada\n"}
    ).commit()
    done = repo.run("check", "--tracked")
    assert (done.returncode, "has no memories yet" in done.stdout) == (0, True)
