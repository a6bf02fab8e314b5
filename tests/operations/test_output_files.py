import os

import pytest
from faults import at_disk_call, disk_full

from kit import index, memory

GUIDE = ("schema", "compile", "governed", "--to", "markdown", "-o")
COMMANDS = [
    *(("graph", "--format", format, "-o") for format in ("mermaid", "dot", "json", "graphml")),
    ("report", "-o"),
    ("check", "--write-baseline"),
]
THEIRS = {
    "CLAUDE.md": "Ours.\n",
    "AGENTS.md": "",
    ".secrets.baseline": '{"version": "1.5.0", "results": {}}',
    "scan.py": 'x = "findings"',
    "index.html": '<!doctype html>\n<html lang="en">\n<title>Home</title>',
    "flow.mmd": "flowchart LR\n  a --> b\n",
    **index("- [A](reference_a.md)"),
    **memory("a"),
}


def schema(field):
    return {
        "s.json": f'{{"title": "T", "type": "object", "properties": {{"{field}": {{"type": "string"}}}}}}'
    }


@pytest.mark.parametrize("command", [*COMMANDS, GUIDE], ids=" ".join)
def test_no_file_of_the_users_is_replaced(repo, command):
    repo.write(THEIRS).commit()
    for name, text in THEIRS.items():
        done = repo.run(*command, name)
        assert done.returncode == 2 and "name another file" in done.stderr
        assert repo.read(name) == text


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_an_output_is_written_again_on_any_machine(repo, command, monkeypatch, tmp_path):
    assert repo.write(memory("a")).run(*command, "out").returncode == 0
    first = repo.read("out")
    monkeypatch.setenv("MEMLINT_CACHE_DIR", str(tmp_path / "other"))
    assert repo.write(memory("b", "depends-on: [gone]")).run(*command, "out").returncode == 0
    assert repo.read("out") != first


def test_one_kind_of_output_does_not_replace_another(repo):
    repo.write(memory("a")).run("check", "--write-baseline", "known.json")
    assert repo.run("graph", "--format", "json", "-o", "known.json").returncode == 2


def test_a_compiled_schema_is_replaced_unless_it_has_edits_that_git_lacks(repo, monkeypatch, tmp_path):
    command = ("schema", "compile", "s.json", "--to", "sqlite", "-o", "s.sql")
    assert [repo.write(schema(field)).run(*command).returncode for field in "ab"] == [0, 0]
    repo.write({"s.sql": repo.read("s.sql") + "-- mine\n"})
    assert repo.write(schema("c")).run(*command).returncode == 2
    monkeypatch.setenv("MEMLINT_CACHE_DIR", str(tmp_path / "other"))
    assert repo.commit().run(*command).returncode == 0 and '"c"' in repo.read("s.sql")


@pytest.mark.parametrize("name", ["link", "door/out"])
def test_no_symlink_is_followed_out_of_the_project(repo, tmp_path, name):
    (tmp_path / "outside").mkdir()
    (repo.root / "door").symlink_to(tmp_path / "outside")
    (repo.root / "link").symlink_to(tmp_path / "outside/out")
    assert repo.write(memory("a")).run("graph", "-o", name).returncode == 2
    assert not os.listdir(tmp_path / "outside")
    assert repo.run("graph", "-o", tmp_path / "outside/out").returncode == 0


def test_a_failed_write_leaves_the_baseline_whole(repo):
    repo.write(memory("a", "depends-on: [gone]")).run("check", "--write-baseline", "known.json")
    known = repo.read("known.json")
    with at_disk_call(0, disk_full):
        done = repo.write(memory("a")).run("check", "--no-cache", "--write-baseline", "known.json")
    assert done.returncode == 2 and repo.read("known.json") == known


def test_a_device_is_written_to(repo):
    assert repo.write(memory("a")).spawn("graph", "-o", "/dev/stdout").stdout.startswith("flowchart")
