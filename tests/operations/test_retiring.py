import pytest
from faults import snapshot

from kit import card, index, memory, page

A, OLD, NEW, INDEX = (
    f"memory/{name}.md" for name in ("reference_a", "reference_old", "reference_new", "MEMORY")
)
INTO = ("retire", "old", "--into", "new")


def body(repo, path):
    return repo.read(path).split("---\n")[2].removesuffix("\n")


def fields(repo, path):
    return repo.read(path).split("---\n")[1].partition("type: reference\n")[2]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[old]] [[old#part|the *old* way]] ![[reference_old]]", "old the *old* way reference_old"),
        ('[the `old` way](reference_old.md#top "Title") [[a]]', "the `old` way [[a]]"),
        ("[it][1], [1] and `[1]`\n\n[1]: reference_old.md\nEnd", "it, 1 and `[1]`\n\nEnd"),
    ],
)
def test_links_become_their_labels(repo, before, after):
    assert repo.write(memory("old"), memory("a", body=before)).run("retire", "old").returncode == 0
    assert body(repo, A) == after and repo.findings() == []


def test_the_successor_gets_every_reference(repo):
    text = "[[{0}#Kept]] [[{0}{1}|it]] [it](reference_{0}.md{1}) memory://{0}"
    repo.write(memory("old"), memory("new", body="## Kept\n\nNot [[old]]."), {"CLAUDE.md": f"@{OLD}\n"})
    repo.write(memory("a", "depends-on: [old]", body=text.format("old", "#gone"))).commit().run(*INTO)
    assert (fields(repo, A), body(repo, A)) == ("depends-on: [new]\n", text.format("new", ""))
    assert (fields(repo, NEW), body(repo, NEW)) == ("supersedes: old\n", "## Kept\n\nNot old.")
    assert repo.read("CLAUDE.md") == f"@{NEW}\n" and repo.findings() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("supersedes: x # why", "supersedes: [x, old] # why"),
        ("supersedes: []", "supersedes: [old]"),
        ("supersedes:", "supersedes: old"),
        ("supersedes: [old]", "supersedes: [old]"),
        ("metadata:\n  supersedes:\n    - x", "metadata:\n  supersedes:\n    - x\n    - old"),
        ("depends-on: [old]", "supersedes: old"),
        ("depends-on:\n  - old", "supersedes: old"),
        ("depends-on: a, old", "depends-on: [a]\nsupersedes: old"),
        ("depends-on:\n  - old # why\n  - a", "depends-on:\n # why\n  - a\nsupersedes: old"),
    ],
)
def test_the_successors_fields_keep_their_layout(repo, before, after):
    repo.write(memory("old"), memory("a"), memory("new", before)).run(*INTO)
    assert fields(repo, NEW) == f"{after}\n"


def test_a_dependency_is_not_listed_twice(repo):
    repo.write(memory("old"), memory("new"), memory("a", "depends-on: [old, new]")).run(*INTO)
    assert fields(repo, A) == "depends-on: [new]\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["- [Old](reference_old.md) — hook"], []),
        (["- `reference_old.md` — hook"], []),
        (["- [Old](reference_old.md), [A](reference_a.md)"], ["- Old, [A](reference_a.md)"]),
        (["- [Old](reference_old.md)", "  A fact."], ["- Old", "  A fact."]),
    ],
)
def test_only_its_own_index_line_goes(repo, before, after):
    repo.write(memory("old"), memory("a"), index("# Index", *before)).run("retire", "old")
    assert repo.read(INDEX).splitlines() == ["# Index", *after]


def test_a_successor_that_is_not_indexed_inherits_the_line(repo):
    repo.write(memory("old"), memory("new"), index("- [Rules](reference_old.md)")).run(*INTO)
    assert repo.read(INDEX) == "- [Rules](reference_new.md)\n"


def test_the_file_is_deleted_only_if_git_has_it(repo):
    repo.write(memory("a"), memory("old")).commit()
    patch = repo.run("retire", OLD, "--diff").stdout
    assert repo.run("retire", OLD).returncode == 0 and list(snapshot(repo.root / "memory")) == [
        "reference_a.md"
    ]
    repo.write({"change.patch": patch}).git("apply", "--reverse", "change.patch")
    for text, name in [("First.", "reference_old.md"), ("Second.", "reference_old-2.md")]:
        done = repo.write(memory("old", body=text)).run("retire", "old")
        assert f"memory/.retired/{name}" in done.stderr and body(repo, f"memory/.retired/{name}") == text


def test_mentions_are_listed(repo):
    repo.write(memory("old"), memory("a", body="memory://old"), {"load.sh": f"cat {OLD}"}).commit()
    assert repo.run("retire", "old").stderr.splitlines()[-2:] == ["  load.sh:1", f"  {A}:6"]


def test_notes_and_cards_retire_too(repo):
    repo.write(page("n/memory/ada.md", "title: Ada"), page("n/memory/lovelace.md", "title: Ada Lovelace"))
    repo.write(page("n/memory/x.md", "title: X", body="- depends_on [[Ada]] (much)"))
    assert repo.run("retire", "Ada", "n").returncode == 2
    repo.run("retire", "Ada", "n", "--into", "Ada Lovelace")
    assert body(repo, "n/memory/x.md") == "- depends_on [[Ada Lovelace]] (much)"
    repo.write(card("old"), card("new"), card("order", 'from: "[[old]]"')).run(*INTO)
    assert 'from: "[[new]]"' in repo.read("memory/order.md") and repo.findings() == []


@pytest.mark.parametrize(
    ("files", "arguments", "reason"),
    [
        (memory("a", "depends-on: [old]"), ["old"], f"{A} depends on it"),
        ({"CLAUDE.md": f"@{OLD}"}, ["old"], "CLAUDE.md depends on it"),
        ({}, ["old", "--into", "old"], "its own successor"),
        ({}, ["old", "--into", "nwe"], "no memory of memory matches"),
        ({}, ["*"], "could mean"),
        (index("- x"), [INDEX], "no memory matches"),
        (memory("a", "depends-on: [old]") | memory("new", "depends-on: [a]"), INTO[1:], "would form a cycle"),
        (memory("new", "x: [1"), INTO[1:], "not valid YAML"),
    ],
)
def test_a_refusal_writes_nothing(repo, files, arguments, reason):
    before = snapshot(repo.write(memory("old"), memory("new"), files).root)
    done = repo.run("retire", *arguments)
    assert done.returncode == 2 and reason in done.stderr and snapshot(repo.root) == before
