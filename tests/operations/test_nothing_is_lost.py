"""Every command that writes, over generated files and with a fault at every moment."""

import shutil
from itertools import count

import pytest
from faults import at_disk_call, disk_full, killed_at, snapshot
from hypothesis import given, settings
from hypothesis import strategies as st
from layouts import parts, saved

import memlint

from kit import TODAY, card, index, memory, page

A, B = "memory/reference_a.md", "memory/reference_b.md"
MEMORIES = (
    memory("a")
    | memory("b", "depends-on: [a]", body="[a](reference_a.md) [c](c.md)")
    | page("memory/c.md", "name: C", "description: Rule: this", "type: user")
    | index("- [A](reference_a.md)", "- [C](c.md)")
)
CARDS = card("a", "created: 2026-01-01") | card("b", "created: 2026-05-01")
JOBS = {
    "fix": (MEMORIES, "check", "--fix"),
    "unsafe fix": (MEMORIES, "check", "--fix", "--unsafe-fixes"),
    "mv": (MEMORIES, "mv", A, "memory/old/reference_z.md", "--name", "z"),
    "retire": (MEMORIES, "retire", A, "--into", "b"),
    "new": (MEMORIES, "new", "user", "me", "--description", "Who I am"),
    "verify": (MEMORIES, "verify", A, B),
    "init": (MEMORIES, "init"),
    "decay": (CARDS, "decay"),
    "touch": (CARDS, "touch", "memory/a.md"),
}
each_job = pytest.mark.parametrize("job", JOBS)


def start_over(repo, files):
    for entry in repo.root.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    return snapshot(repo.write(files).root)


def run(repo, job, *more):
    return repo.run(*JOBS[job][1:], "--today", TODAY, "--no-cache", *more)


def old_and_new(repo, job):
    old = start_over(repo, JOBS[job][0])
    run(repo, job)
    return old, snapshot(repo.root)


def assert_each_is_whole(repo, old, new):
    now = snapshot(repo.root, hidden=False)
    assert set(now.values()) <= {*old.values(), *new.values()} and len(now) >= len(old)


@each_job
def test_diff_writes_nothing(repo, job):
    old = start_over(repo, JOBS[job][0])
    assert run(repo, job, "--diff").stdout.startswith("diff --git") and snapshot(repo.root) == old


@each_job
def test_a_killed_command_is_finished_by_running_it_again(repo, job):
    old, new = old_and_new(repo, job)
    for moment in count():
        start_over(repo, old)
        if not killed_at(moment, lambda: run(repo, job)):
            break
        assert_each_is_whole(repo, old, new)
        assert run(repo, job).returncode < 2
        assert snapshot(repo.root) == new
    assert moment >= 2


@each_job
def test_a_failed_write_is_finished_by_running_it_again(repo, job):
    old, new = old_and_new(repo, job)
    for moment in count():
        start_over(repo, old)
        with at_disk_call(moment, disk_full):
            done = run(repo, job)
        if done.returncode < 2:
            break
        assert "No space left" in done.stderr
        assert_each_is_whole(repo, old, new)
        assert run(repo, job).returncode < 2
        assert snapshot(repo.root) == new
    assert moment >= 2


@each_job
def test_a_file_saved_between_reading_and_writing_is_kept(repo, job):
    old, new = old_and_new(repo, job)
    theirs = {max(path for path in new if new[path] != old.get(path)): b"theirs"}
    start_over(repo, old)
    with at_disk_call(0, lambda: repo.write(theirs)):
        done = run(repo, job)
    assert done.returncode == 2 and "nothing was written" in done.stderr
    assert snapshot(repo.root) == old | theirs


def test_a_move_that_was_killed_and_checked_out_is_not_half_replayed(repo):
    start_over(repo, MEMORIES)
    repo.commit()
    for moment in count():
        killed_at(moment, lambda: run(repo, "mv"))
        if repo.read(B) != MEMORIES[B]:
            break
        repo.git("checkout", ".")
        repo.git("clean", "--force", "-d")
    repo.git("checkout", ".")
    assert "is not finished" in repo.run("verify", B).stderr
    assert repo.git("status", "--short").stdout == f" M {B}\n"


def test_a_diff_does_not_finish_an_interrupted_change(repo):
    for moment in count():
        start_over(repo, MEMORIES)
        assert killed_at(moment, lambda: run(repo, "mv"))
        if (repo.root / "memory/.memlint-journal").exists():
            break
    halfway = snapshot(repo.root)
    assert "was interrupted" in run(repo, "fix", "--diff").stderr and snapshot(repo.root) == halfway


@settings(max_examples=50)
@given(
    saved(["name: Big Name", "description: Rule: this"], ["type: Reference"]),
    saved(["name: b", "description: d"], ["type: reference", "depends-on: [Big Name]"], "[a](a.md)"),
)
def test_fixes_change_their_targets_and_nothing_else(repo, first, second):
    start_over(repo, {"memory/a.md": first, B: second})
    repo.run("check", "--fix", "--unsafe-fixes", "--dialect", "governed", "--no-cache")
    fixed = {
        "Big Name": "big-name",
        "Rule: this": '"Rule: this"',
        "type: Reference": "type: reference",
        "(a.md)": "(reference_a.md)",
    }
    for old, new in fixed.items():
        first, second = first.replace(old, new), second.replace(old, new)
    assert snapshot(repo.root) == {A: first.encode(), B: second.encode()}


@settings(max_examples=50)
@given(saved(["name: a", "description: d"], ["type: reference"]))
def test_verify_adds_one_line(repo, text):
    start_over(repo, {A: text})
    repo.run("verify", A, "--today", TODAY, "--no-cache")
    fields, comments, body = parts(text)
    assert parts(repo.read(A)) == (fields | {"last-verified": TODAY}, comments, body)
    assert [line for line in repo.read(A).split("\n") if TODAY not in line] == text.split("\n")


paths = st.builds(
    "{}{}.md".format, st.sampled_from(["", "x/", "x/y/"]), st.sampled_from(["a", "A b", "user_a", "é"])
)
links = st.builds(str.format, st.sampled_from(["[[{}]]", "[[{}|l]]", "[l](<{}>)", "[l](<../{}#h>)"]), paths)


def targets():
    """By the number in each memory's description, the numbers of the memories that its links lead to."""
    [view] = memlint.load("memory", cache=False).views
    return {
        (memory.description, at): found.document.description
        for memory in view.memories
        for at, link in enumerate(memory.links)
        if (found := view.resolve(memory, link)).document
    }


@given(st.dictionaries(paths, st.lists(links, max_size=8), min_size=2, max_size=6), paths, st.booleans())
def test_after_a_move_every_link_leads_where_it_led(repo, bodies, destination, renames):
    files = {}
    for number, (path, body) in enumerate(bodies.items()):
        fields = (f"name: n{number}", f"description: {number}", "type: user")
        files |= page(f"memory/{path}", *fields, body=" ".join([*body, "[[n0]]"]))
    start_over(repo, files)
    before = targets()
    done = repo.run(
        "mv", next(iter(files)), f"memory/{destination}", *["--name", "a"] * renames, "--no-cache"
    )
    assert done.returncode == 0 or destination in bodies
    assert before.items() <= targets().items()


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        ("- [Gone](gone.md)\n", ""),
        ("- [Gone](gone.md) — wiped on Fridays\n", "<!-- Gone — wiped on Fridays -->\n"),
        ("  - **[Gone](gone.md)**: wiped\r\n", "  <!-- Gone: wiped -->\r\n"),
        ("- [Gone](gone.md) — a --> b\n", "- [Gone](gone.md) — a --> b\n"),
    ],
)
def test_a_dead_entry_leaves_its_words(repo, entry, left):
    repo.write(memory("a"), {"memory/MEMORY.md": f"- [A](reference_a.md)\n{entry}"})
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.read("memory/MEMORY.md") == f"- [A](reference_a.md)\n{left}"


def test_twin_entries_are_fixed_in_one_run(repo):
    repo.write(memory("a"), {"memory/MEMORY.md": "- [A](old/reference_a.md)\n" * 2})
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.read("memory/MEMORY.md") == "- [A](reference_a.md)\n"


def test_a_files_name_does_not_become_a_shared_name(repo):
    twin = {"memory/reference_b.md": memory("a")["memory/reference_a.md"]}
    repo.write(memory("a"), twin, memory("c", "depends-on: [reference_a.md]")).run("check", "--fix")
    assert "[reference_a.md]" in repo.read("memory/reference_c.md")


def test_an_entry_follows_a_file_that_changed_folders(repo):
    repo.write(memory("a"), {"memory/MEMORY.md": "- [Mine](old/reference_a.md) — my hook\n"})
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.read("memory/MEMORY.md") == "- [Mine](reference_a.md) — my hook\n"
