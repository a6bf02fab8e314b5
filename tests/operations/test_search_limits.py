"""`mv`, `retire` and `check` say what stands in a rename's way, and where they could not look."""

import pytest

from kit import Repo, card, home_of, memory, page, saved

A = "memory/reference_a.md"
COMMANDS = [("mv", A, "memory/reference_z.md"), ("retire", A)]


@pytest.mark.parametrize("command", COMMANDS)
def test_submodules(repo, command):
    link = "[a](../memory/reference_a.md)\n"
    source = Repo(repo.root.parent / "source").write({"x.md": link, "load.sh": f"cat ../{A}\n"}).commit()
    repo.write(memory("a")).commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", source.root, "tools")
    done = repo.commit().run(*command, "--diff")
    assert "tools/x.md:1" in done.stderr
    assert "tools/load.sh:1" in done.stderr
    assert "tools/" not in done.stdout
    repo.git("submodule", "deinit", "--all")
    assert "the submodule tools, which is not checked out" in repo.run(*command).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_outside_git(repo, command):
    said = repo.write(memory("a"), {"load.sh": f"cat {A}\n"}).run(*command, "--diff").stderr
    assert "load.sh:1" in said
    assert "not looked for" not in said
    inside = [word.removeprefix("memory/") for word in command]
    assert "not looked for in what lies around the store" in repo.run(*inside, cwd="memory").stderr


def test_a_file_that_is_too_large(repo, monkeypatch):
    monkeypatch.setattr("memlint.operations.rename.search._MAX_SIZE", 1000)
    repo.write(memory("a"), {"log.md": "text\n" * 1000}).commit()
    assert "not looked for in log.md, which is 5,000 bytes" in repo.run(*COMMANDS[0]).stderr


def test_no_fix_is_promised_that_a_mention_stops(repo):
    repo.write(
        *(page(f"memory/{name}.md", f"name: {name}", "description: d", "type: reference") for name in "ab")
    )
    stopped, free = repo.write({"load.sh": "cat memory/a.md\n"}).commit().json("check")["findings"]
    assert (stopped["fix"], free["fix"]) == (None, "unsafe")
    assert "load.sh:1" in stopped["help"]


def test_a_wikilink_in_another_configured_store_is_its_own(repo):
    config = '[[store]]\npath = "memory"\n[[store]]\npath = "wiki"\ndialect = "notes"\n'
    repo.write(memory("a"), page("wiki/n.md", "title: N", body="[[a]]"), {"memlint.toml": config}).commit()
    assert repo.run("mv", A, A, "--name", "z").returncode == 0
    assert "[[a]]" in repo.read("wiki/n.md")


def test_a_successor_in_another_store(repo):
    done = repo.write(memory("a"), saved(".claude/memory", "t")).run("retire", "a", "--into", "t")
    assert "`t` is in the store .claude/memory, and must be in memory" in done.stderr


def test_touch_takes_a_name(repo):
    assert "Touched 1 card" in repo.write(card("kiln", "tier: cold")).run("touch", "kiln").stderr


def test_the_ignored_folder_around_a_store_is_searched(repo):
    files = {
        ".gitignore": ".claude/",
        ".claude/CLAUDE.md": "@memory/a.md",
        ".claude/start.sh": "cat memory/a.md",
    }
    repo.write(saved(".claude/memory", "a"), files).commit()
    assert ".claude/start.sh:1" in repo.run("mv", ".claude/memory/a.md", ".claude/memory/z.md").stderr
    assert repo.read(".claude/CLAUDE.md") == "@memory/z.md"


@pytest.mark.parametrize("at_home", [True, False])
def test_an_absolute_import_stays_absolute(repo, at_home):
    store = home_of(repo.root) if at_home else repo.root / ".claude/memory"
    repo.write(saved(store, "a"), {"CLAUDE.md": f"@{store}/a.md"}).commit().run("mv", "a", f"{store}/z.md")
    assert repo.read("CLAUDE.md") == f"@{store}/z.md"
