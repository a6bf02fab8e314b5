"""A folder that Claude Code writes is held to what Claude Code needs, and to no more."""

import pytest

from kit import page

M = ".claude/memory"


def saved(name, *fields, body="Text."):
    return page(
        f"{M}/{name}.md", f"name: {name}", "description: A thing", "type: project", *fields, body=body
    )


def listed(*stems):
    return {f"{M}/MEMORY.md": "".join(f"- [{stem}]({stem}.md)\n" for stem in stems)}


def levels(repo):
    return sorted((one["rule"], one["severity"]) for one in repo.json("check")["findings"])


def test_a_memory_ages_only_on_request(repo):
    repo.write(saved("a", "created: 2020-01-01"), listed("a"))
    assert levels(repo) == []
    assert levels(repo.write({"memlint.toml": "[staleness-days]\nproject = 30\n"})) == [("stale", "warning")]
    repo.write({"memlint.toml": ""}, saved("a", "created: 2020-01-01", "staleness-days: 5"))
    assert levels(repo) == [("stale", "warning")]


@pytest.mark.parametrize("fields", [None, ["speaker: Ada"], ["type: conversation"], ["speaker: a: b: ["]])
def test_an_attachment_is_checked_for_links_and_never_indexed(repo, fields):
    body = "[gone](gone.md)"
    repo.write(
        saved("a"),
        listed("a"),
        page(f"{M}/talks/t.md", *fields, body=body) if fields else {f"{M}/talks/t.md": body},
    )
    assert levels(repo) == [("broken-link", "warning")]


def test_a_file_in_a_subfolder_with_a_memorys_keys_is_a_memory(repo):
    repo.write(saved("a"), listed("a"), page(f"{M}/more/b.md", "type: user"))
    assert levels(repo) == [
        ("missing-field", "warning"),
        ("missing-field", "warning"),
        ("unindexed", "warning"),
    ]


def test_a_file_without_frontmatter_is_an_info_once_it_is_indexed(repo):
    repo.write(saved("a"), {f"{M}/b.md": "A fact.\n"})
    assert levels(repo.write(listed("a"))) == [("missing-frontmatter", "warning"), ("unindexed", "warning")]
    assert levels(repo.write(listed("a", "b"))) == [("missing-frontmatter", "info")]


def test_a_shared_name_is_an_info_until_something_refers_to_it(repo):
    repo.write(
        saved("a"), page(f"{M}/b.md", "name: a", "description: d", "type: user"), listed("a", "b", "c")
    )
    assert levels(repo.write(saved("c"))) == [("duplicate-name", "info")]
    assert levels(repo.write(saved("c", body="[[a]]"))) == [("duplicate-name", "warning")]


def test_a_link_may_leave_out_the_files_type(repo):
    tea = page(f"{M}/feedback_user-likes-tea.md", "name: Tea", "description: d", "type: feedback")
    assert (
        levels(repo.write(saved("a", body="[[user-likes-tea]]"), tea, listed("a", "feedback_user-likes-tea")))
        == []
    )


def test_only_the_path_below_the_root_says_that_claude_code_wrote_it(repo):
    repo.write(page("memory/user_a.md", "name: Bad Name", "description: d", "type: user")).commit()
    repo.git("worktree", "add", ".claude/worktrees/w", "-b", "w")
    for cwd in (".", ".claude/worktrees/w"):
        assert repo.json("check", cwd=cwd)["stores"] == [
            {"path": "memory", "dialect": "governed", "files": 1}
        ]


def test_an_index_beside_claude_codes_own_folders_makes_no_memories_of_them(repo):
    tool = ("name: ship", "description: Ship it")
    repo.write(
        {".claude/MEMORY.md": "- [a](a.md)\n", ".claude/CLAUDE.md": "Read @docs/gone.md\n"},
        page(".claude/a.md", "name: a", "description: d", "type: user"),
        *(page(f".claude/{path}", *tool) for path in ("commands/ship.md", "agents/ship.md", "skills/s/x.md")),
        page(".claude/rules/web.md", "description: Web", "paths: web/**"),
    ).commit()
    assert levels(repo) == [("broken-import", "warning"), ("unmatched-glob", "warning")]


def test_a_skill_in_a_store_is_no_memory(repo):
    repo.write(saved("a"), listed("a"), page(f"{M}/ship/SKILL.md", "name: ship", "description: Ship it"))
    assert levels(repo) == []


def test_a_superseded_memory_is_an_error_only_while_the_index_leads_to_it(repo):
    repo.write(saved("new", "supersedes: old"), saved("old"), listed("new", "old"))
    assert levels(repo) == [("superseded-exists", "error")]
    repo.write(listed("new")).run("check", "--fix")
    assert levels(repo) == [("superseded-exists", "info"), ("unindexed", "info")]


def test_many_unlisted_memories_are_one_block(repo):
    repo.write(*(saved(f"m{at}") for at in range(12)), listed())
    assert repo.run("check").stdout.count("[unindexed]") == 1
    assert len(levels(repo)) == 12


CONFLICT = "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```"


@pytest.mark.parametrize(
    ("body", "level"),
    [
        (f"A conflict looks like this:\n\n{CONFLICT}", "info"),
        (f"## Merge conflicts\n{CONFLICT}", "info"),
        (f"Run:\n\n{CONFLICT}", "error"),
        (f"Ports may conflict.\n\nRun:\n\n{CONFLICT}", "error"),
        (f"A conflict looks like this:\n\n{CONFLICT.strip('`')}", "error"),
    ],
)
def test_a_conflict_that_the_text_introduces_is_taken_for_an_example(repo, body, level):
    assert levels(repo.write(saved("a", body=body), listed("a"))) == [("merge-conflict", level)]
    repo.write({"memlint.toml": f'[[store]]\npath = "{M}"\ndialect = "governed"\n'})
    assert ("merge-conflict", "error") in levels(repo)


@pytest.mark.parametrize(("fragment", "level"), [("5", "info"), ("6", "warning")])
def test_an_agent_finds_a_heading_by_its_number(repo, fragment, level):
    repo.write(saved("a", body=f"[x](#{fragment})\n\n## 5. Deploys"), listed("a"))
    assert levels(repo) == [("broken-anchor", level)]


def test_a_store_of_plain_files_is_only_told_to_list_them(repo):
    repo.write({f"{M}/a.md": "# A\n", f"{M}/b.md": "# B\n"}, listed("a"))
    assert levels(repo) == [*[("missing-frontmatter", "info")] * 2, ("unindexed", "warning")]
    repo.write(saved("c"), saved("d"), listed("a", "c", "d"))
    assert ("missing-frontmatter", "warning") in levels(repo)
