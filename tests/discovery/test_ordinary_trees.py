"""Layouts and prose that real repositories have, and that must neither alarm nor slip through."""

import json

import pytest

from kit import TODAY, index, memory, page

TOKEN = "ghp" + "_" + "k7Qm2Xv9LpR4sT8wYb3Nc6Df1Gh5Jz0AeUiO"


def stores(repo, *args, **options):
    return [(store["path"], store["files"]) for store in repo.json("check", *args, **options)["stores"]]


def hook(repo, **event):
    return repo.run("hook", "claude-code", "--today", TODAY, stdin=json.dumps(event)).stdout


@pytest.mark.parametrize(
    "other",
    [
        page(".claude/skills/memory/SKILL.md", "name: memory", "description: Saves things"),
        page("skills/memory/SKILL.md", "name: memory", "description: Saves things"),
        page(".claude/commands/memory/save.md", "description: Saves things"),
        page("docs/memory/overview.md", "sidebar_position: 1"),
        page("src/memory/README.md", "title: Allocator"),
    ],
    ids=lambda files: next(iter(files)),
)
def test_a_folder_that_is_only_about_memory_is_no_store(repo, other):
    assert stores(repo.write(memory("a"), other)) == [("memory", 1)]


@pytest.mark.parametrize("path", [".claude/agent-memory/lead/a.md", ".claude/projects/shop/memory/a.md"])
def test_an_agents_first_memory_is_checked_before_it_has_an_index(repo, path):
    repo.write({path: f"Use {TOKEN}.\n"})
    assert "secret" in hook(repo, hook_event_name="PostToolUse", tool_input={"file_path": path})


def test_a_file_beside_a_store_does_not_swallow_it(repo):
    repo.write(memory("a"), page("todo.md", "title: To do"))
    assert stores(repo, "memory", "todo.md") == [(".", 1), ("memory", 1)]


def test_a_vault_takes_notes_without_a_type_from_inside_as_from_outside(repo):
    repo.write(page("vault/a.md", "title: A", "type: note"), page("vault/sub/b.md", "title: B"))
    assert stores(repo, ".", cwd="vault") == [(".", 2)]
    assert stores(repo, "vault") == [("vault", 2)]


def test_outside_git_the_working_folder_changes_no_finding(repo):
    nested = page(
        "memory/sub/user_a.md", "name: a", "description: d", "type: user", "depends-on: [b]", "owner: ops"
    )
    repo.write(nested, memory("b"), {"registries/owners.md": "- ops\n", "elsewhere/x": ""})
    assert repo.json("check", repo.root / next(iter(nested)), cwd="elsewhere")["findings"] == []
    assert repo.json("check", cwd="memory")["findings"] == []


def test_the_stop_hook_follows_an_agent_into_a_subfolder(repo):
    repo.write(memory("a"), {"src/app.py": ""}).commit().write(memory("b", "depends-on: [gone]"))
    assert "gone" in hook(repo, hook_event_name="Stop", cwd=str(repo.root / "src"))


@pytest.mark.parametrize(
    "prose",
    [
        "http://localhost:3000，账号admin@test.com",
        "mysql://用户名:你的数据库密码@host1/db",
        "docker://node:20-alpine@sha256:0a1b",
        "https://oauth2:glpat-xxxx@gitlab.com",
        'df[["a","b"]] and ![[plan.docx]] and [t]({name}.md)',
        "Copied: \u202aC:\\Users\\me and \u2068Ada\u2069",
    ],
)
def test_ordinary_prose_is_quiet(repo, prose):
    assert repo.write(memory("a", body=prose)).findings(infos=True) == []


@pytest.mark.parametrize(
    "secret",
    ["sk" + "-9f3a61c07be24d58a0c7e15b92d4f8e6", "postgres://app:" + "SuperSecret123@db.prod.io"],
)
def test_less_regular_secrets_are_found(repo, secret):
    assert repo.write(memory("a", body=secret)).findings() == ["secret reference_a.md:6"]


def test_a_token_in_a_file_name_is_not_respelled(repo):
    repo.write(page(f"memory/user_{TOKEN}.md", "name: a", "description: d", "type: user"))
    assert "qm2" not in repo.run("check").stdout.lower()


def test_a_suppression_covers_a_whole_list_or_code_block(repo):
    listed = ("depends-on:  # memlint: ignore missing-dependency", "  - gone", "  - lost")
    repo.write(memory("a", *listed, body=f"<!-- memlint: ignore secret -->\n```\n{TOKEN}\n```\n{TOKEN}"))
    assert repo.findings() == ["secret reference_a.md:13"]


def test_a_misspelled_verification_is_not_also_stale(repo):
    repo.write(memory("a", "created: 2020-01-01", "last-verifed: 2026-05-31"))
    assert repo.findings() == ["misspelled-field reference_a.md:6"]


def test_a_shared_prefix_makes_no_suggestion(repo):
    repo.write(memory("a"), index("- [A](reference_a.md)", "- [B](reference_b.md)"))
    assert "did you mean" not in repo.run("check").stdout


@pytest.mark.parametrize("spelled", ["31.05.2026", "05/31/2026"])
def test_a_date_with_the_year_last_is_read_if_it_has_one_reading(repo, spelled):
    (row,) = repo.write(memory("a", f"last-verified: {spelled}")).json("stale", "--all")["memories"]
    assert row["age_days"] == 1


def test_a_baseline_keeps_what_a_narrower_run_did_not_look_at(repo):
    repo.write(memory("a", "depends-on: [gone]"), memory("b", "version: x"))
    repo.run("check", "--write-baseline", "known.json")
    repo.write(memory("b")).run("check", "memory/reference_b.md", "--write-baseline", "known.json")
    assert [entry["rule"] for entry in json.loads(repo.read("known.json"))["findings"]] == [
        "missing-dependency"
    ]


@pytest.mark.parametrize(
    ("files", "command", "cause"),
    [
        (
            {"memlint.toml": "[staleness-days]\nrefrence = 3\n"},
            "check",
            "memlint.toml:2: unknown type `refrence`",
        ),
        ({}, "check --select tier-drift", "none of the selected rules applies"),
        (memory("b", "keywords: [a"), "stale --check", "1 memory cannot be read"),
    ],
)
def test_a_check_that_was_skipped_is_no_pass(repo, files, command, cause):
    done = repo.write(memory("a"), files).run(*command.split())
    assert done.returncode == 2
    assert cause in done.stderr


def test_records_in_yaml_are_no_schema(repo):
    repo.write(memory("a"), {"records.yml": "objects:\n  Pot: [{_ref: p1}]\nrelations: {}\n"})
    assert repo.findings() == []


def test_the_fix_for_tags_neither_repeats_one_nor_changes_its_meaning(repo):
    repo.write(
        page("memory/a.md", "type: note", "description: d", "status: done", "tags: [A B, a-b, C++, Dee]")
    )
    repo.run("check", "--fix", "--unsafe-fixes")
    assert "tags: [A B, a-b, C++, dee]" in repo.read("memory/a.md")
