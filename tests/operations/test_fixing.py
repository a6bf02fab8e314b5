import pytest
from faults import snapshot

import memlint
from memlint.operations.fix.plan import plan_fixes

from kit import card, index, memory, page

A, B, INDEX = "memory/reference_a.md", "memory/reference_b.md", "memory/MEMORY.md"
TOKEN = "ghp_" + "Zq8Lw3Rt6Yp1Mx9Vb4Nc7Kd2Hs5Jf0Ga8Ue3"
UNSAFE = ("--unsafe-fixes",)


def named(path, name, *fields, type="reference", body="Text."):
    return page(path, f"name: {name}", "description: d", f"type: {type}", *fields, body=body)


def fix(repo, *options):
    """Fix, and see that a second run finds nothing more to change."""
    done = repo.run("check", "--fix", *options)
    settled = snapshot(repo.root)
    assert "Fixed 1" not in repo.run("check", "--fix", *options).stderr
    assert snapshot(repo.root) == settled
    return done


def test_it_says_what_it_fixed_and_leaves_unsafe_fixes_alone(repo):
    repo.write(page(A, "name: Big", "description: Rule: this", "type: Reference"))
    done = fix(repo)
    assert (
        done.stderr == "Fixed 2 findings in 1 file:\n      1  invalid-field\n      1  invalid-frontmatter\n"
    )
    assert repo.read(A) == '---\nname: Big\ndescription: "Rule: this"\ntype: reference\n---\nText.\n'
    assert done.returncode == 1 and repo.findings() == ["name-format reference_a.md:2"]


def test_the_diff_is_a_patch_that_does_what_the_fix_does(repo):
    messy = "\ufeff---\r\nname: Big One\r\ndescription: d\r\ntype: User\r\n---\r\nNo\x0c last line end"
    repo.write({"memory/my file.md": messy}, named("memory/b.md", "b"), index("- [a](my%20file.md)")).commit()
    before = snapshot(repo.root / "memory")
    patch = repo.run("check", "--diff", *UNSAFE).stdout
    assert snapshot(repo.root / "memory") == before
    fix(repo, *UNSAFE)
    assert sorted(snapshot(repo.root / "memory")) == ["MEMORY.md", "reference_b.md", "user_my_file.md"]
    repo.write({"change.patch": patch}).git("apply", "--reverse", "change.patch")
    assert snapshot(repo.root / "memory") == before


def test_planning_writes_nothing(repo):
    before = snapshot(repo.write(named(A, "a", type="Reference")).root)
    plan = plan_fixes(memlint.load("memory"))
    assert plan.fixed == {"invalid-field": 1} and snapshot(repo.root) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[reference_b.md, 'reference_c']", "[b, 'c']"),
        ("reference_b.md, reference_c  # both", "b, c  # both"),
        ('"reference_b.md, c, reference_b"', '"b, c, b"'),
        (">-\n  reference_b.md,\n  c", "b, c"),
        ("\n  - reference_b.md # why\n  - c", "\n  - b # why\n  - c"),
    ],
)
def test_one_item_of_a_list_changes_and_the_others_stay(repo, before, after):
    fix(repo.write(memory("a", f"depends-on: {before}"), memory("b"), memory("c")))
    assert f"depends-on: {after}\n---" in repo.read(A)


@pytest.mark.parametrize("typed", ["See PR #88 first", "#88 is open"])
def test_a_truncated_value_is_quoted_whole(repo, typed):
    fix(repo.write(page(A, "name: a", f"description: {typed}", "type: reference")), *UNSAFE)
    assert f'description: "{typed}"\n' in repo.read(A)


def test_a_rename_carries_references_that_another_fix_brings_to_light(repo):
    repo.write(named(A, "Big Name"), memory("b", "depends_on: [Big Name]"))
    fix(repo, *UNSAFE)
    assert "depends-on: [big-name]" in repo.read(B) and repo.findings() == []


def test_a_file_without_frontmatter_is_given_some_then_moved_then_indexed(repo):
    repo.write({"memory/Old Notes.md": "# On: deploys\r\nText"}, memory("b", body="[x](<Old Notes.md#top>)"))
    fix(repo.write(index("# Memory", "", "- [B](reference_b.md)", "- [Gone](gone.md)", "")), *UNSAFE)
    assert repo.read("memory/reference_old_notes.md").endswith("---\r\n# On: deploys\r\nText")
    assert repo.read(B).endswith("[x](<reference_old_notes.md#top>)\n")
    entries = "- [B](reference_b.md)\n- [old-notes](reference_old_notes.md) — On: deploys\n"
    assert repo.read(INDEX) == f"# Memory\n\n{entries}\n"


def test_a_name_or_a_path_that_is_taken_is_not_used(repo):
    repo.write(memory("a"), named("memory/a.md", "other"), named(B, "A"))
    before = snapshot(repo.root)
    said = fix(repo, *UNSAFE).stderr
    assert f"filename-format in memory/a.md: {A} already exists" in said
    assert f"name-format in {B}: the name `a` belongs to {A}" in said
    assert snapshot(repo.root) == before


def test_a_name_that_is_taken_does_not_hold_up_the_move(repo):
    fix(repo.write(memory("a"), named("memory/b.md", "A")), *UNSAFE)
    assert repo.findings() == ["name-format reference_b.md:2"]


def test_a_file_takes_a_path_that_another_has_left(repo):
    repo.write(named("memory/user_x.md", "one"), named("memory/x.md", "two", type="user"))
    fix(repo.write(memory("b", body="[1](user_x.md) [2](x.md)")), *UNSAFE)
    assert "name: two" in repo.read("memory/user_x.md") and "name: one" in repo.read("memory/reference_x.md")
    assert repo.read(B).endswith("[1](reference_x.md) [2](user_x.md)\n")


def test_a_read_only_file_holds_up_only_what_involves_it(repo):
    repo.write(named("memory/a.md", "a"), named("memory/c.md", "c"), memory("b", body="[a](a.md)"))
    (repo.root / B).chmod(0o444)
    assert f"{B} would have to change, and it is read-only" in fix(repo, *UNSAFE).stderr
    assert sorted(snapshot(repo.root / "memory")) == ["a.md", "reference_b.md", "reference_c.md"]


def test_only_the_part_asked_about_is_fixed_but_references_follow(repo):
    repo.write(named("memory/a.md", "a"), named(B, "b", type="Reference", body="[a](a.md)"))
    assert repo.run("check", "--fix", *UNSAFE, "memory/a.md").returncode == 0
    assert repo.read(B).endswith("type: Reference\n---\n[a](reference_a.md)\n")


def test_the_index_is_filled_no_further_than_leaves_room(repo):
    repo.write(*map(memory, "abc"), index("Read these."), {"memlint.toml": "[index]\nmax-lines = 4"})
    assert "MEMORY.md has no room" in fix(repo).stderr
    assert repo.read(INDEX) == "Read these.\n\n- [a](reference_a.md) — A thing to know\n"


def test_no_entry_goes_where_it_would_not_count(repo):
    assert "ends inside a code block" in fix(repo.write(memory("a"), index("```", "open"))).stderr
    assert repo.read(INDEX) == "```\nopen\n"


def test_an_entry_for_an_untracked_file_is_not_deleted(repo):
    repo.write(memory("a"), index("- [A](reference_a.md)", "- [B](reference_b.md)")).commit().write(
        memory("b")
    )
    fix(repo, "--tracked", *UNSAFE)
    assert "reference_b.md" in repo.read(INDEX)


def test_a_secret_stays_in_its_file_and_goes_nowhere_else(repo):
    repo.write(page(A, "name: a", f"description: Token: {TOKEN}", "type: reference"), index())
    shown = repo.run("check", "--diff")
    assert "\n-••••••\n+••••••\n" in shown.stdout and TOKEN[4:] not in shown.stdout + shown.stderr
    fix(repo)
    assert f'description: "Token: {TOKEN}"' in repo.read(A)
    assert repo.read(INDEX) == "- [a](reference_a.md)\n"


def test_a_value_that_others_alias_changes_alone(repo):
    repo.write(
        named(A, "a", "kind: *t", type="&t Reference"), memory("b", "x: &d [reference_a]", "depends-on: *d")
    )
    assert "dependency-by-filename in memory/reference_b.md: the edit would also change" in fix(repo).stderr
    assert "type: &t reference\nkind: Reference\n" in repo.read(A)


def test_old_mac_line_ends_stay(repo):
    fix(repo.write({A: "---\rname: a\rdescription: d\rtype: Reference\r---\rText\r"}))
    assert repo.read(A) == "---\rname: a\rdescription: d\rtype: reference\r---\rText\r"


def test_overlapping_fixes_take_turns(repo):
    body = "<!-- memlint: ignore broken-link, secret, hidden-text -->\n[x](gone.md)"
    tags = page("memory/c.md", "type: note", "description: d", "tags: Hot Lead, Big Deal", "status: active")
    fix(repo.write(card("a", body=body), tags), *UNSAFE)
    assert "<!-- memlint: ignore broken-link -->" in repo.read("memory/a.md")
    assert "tags: hot-lead, big-deal\n" in repo.read("memory/c.md")


def test_a_rename_under_tracked_reaches_untracked_files_and_fixes_nothing_else_in_them(repo):
    repo.write(named("memory/old.md", "Old Name"), index("- [Old](old.md)")).commit()
    draft = named("memory/draft.md", "Draft", "depends-on: Old Name")["memory/draft.md"] + "[it](old.md)\n"
    done = fix(repo.write({"memory/draft.md": draft}), "--tracked", *UNSAFE)
    assert (done.returncode, repo.read(INDEX)) == (0, "- [Old](reference_old.md)\n")
    expected = draft.replace("Old Name", "old-name").replace("old.md", "reference_old.md")
    assert repo.read("memory/draft.md") == expected


def test_a_rename_under_tracked_does_not_take_the_name_of_an_untracked_memory(repo):
    repo.write(named(A, "Taken")).commit().write(memory("taken"))
    assert "belongs to memory/reference_taken.md" in fix(repo, "--tracked", *UNSAFE).stderr
    assert "name: Taken" in repo.read(A)


def test_a_rename_that_would_overflow_the_index_is_not_made(repo):
    entry = "- [a](a.md) "
    before = snapshot(repo.write(named("memory/a.md", "a"), index(entry.ljust(24_995, "x"))).root)
    assert "MEMORY.md would have to change, and that would take it past" in fix(repo, *UNSAFE).stderr
    assert snapshot(repo.root) == before


def test_a_fix_that_was_just_declined_is_not_offered_again(repo):
    done = fix(repo.write(named(A, "B"), memory("b")), *UNSAFE)
    assert "Not fixed: name-format" in done.stderr
    assert "name-format" in done.stdout and "would fix" not in done.stdout
