"""The Claude Code plugin's files, and the script that finds or installs memlint for it."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from claude_code import CLAUDE, Claude, MockApi

from memlint.cli import memlint
from memlint.discovery.home import home_memory
from memlint.model.version import VERSION

from kit import PROJECT, home_index, memory, saved

needs_claude = pytest.mark.skipif(not CLAUDE, reason="needs Claude Code")
BROKEN = memory("a", "depends-on: gone")
WROTE = json.dumps({"hook_event_name": "PostToolUse", "tool_input": {"file_path": next(iter(BROKEN))}})
START = json.dumps({"hook_event_name": "SessionStart"})


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project, as a marketplace delivers it."""
    folder = tmp_path_factory.mktemp("the plugin")
    for name in (".claude-plugin", "plugin", "memlint", "grammar", "registries"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, folder)
    return folder


def programs(folder, **scripts):
    """Make a folder for PATH, with what the script needs of the system and these shell scripts."""
    folder.mkdir(exist_ok=True)
    for name in "sh git sed tr dirname mkdir mktemp touch ln rm cp find".split():  # noqa: SIM905
        if not (folder / name).exists():
            (folder / name).symlink_to(shutil.which(name))
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return folder


def launch(source, data, path, *arguments, stdin="", **environment):
    return subprocess.run(
        ["sh", source / "plugin/memlint.sh", data, *arguments],
        env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        | {"PATH": str(path), **environment},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )


def this_memlint(log):
    return f'echo "$*" >> "{log}"\nPYTHONPATH="{PROJECT}" exec "{sys.executable}" -m memlint "$@"'


def test_its_version_is_memlints():
    assert json.loads((PROJECT / ".claude-plugin/plugin.json").read_text())["version"] == VERSION


def test_the_skill_names_real_commands_and_options():
    skill = (PROJECT / "plugin/skills/upkeep/SKILL.md").read_text(encoding="utf-8")
    used = re.findall(r"`memlint ([a-z]+)([^`]*)`", skill)
    assert {"check", "stale", "verify", "retire"} <= {name for name, _ in used}
    for name, rest in used:
        command = memlint.get_command(click.Context(memlint), name)
        assert set(re.findall(r"--[a-z-]+", rest)) <= {
            option for one in command.params for option in one.opts
        }


def test_the_users_memlint_is_used_and_asked_for_its_version_once(repo, source, tmp_path):
    repo.write(BROKEN)
    path = programs(tmp_path / "bin", memlint=this_memlint(tmp_path / "log"))
    os.utime(path / "memlint", (0, 0))
    for _ in range(2):
        assert "missing-dependency" in launch(source, tmp_path / "data", path, "event", stdin=WROTE).stdout
    assert (tmp_path / "log").read_text().splitlines() == ["--version", *["hook claude-code"] * 2]


@pytest.mark.parametrize(
    ("scripts", "reason"),
    [
        ({}, "needs Python 3.11"),
        ({"memlint": "echo memlint 9.9", "python3": "exit 1"}, "needs Python 3.11"),
        ({"python3": '[ "$2" = -c ] || { echo no venv; exit 1; }'}, "install.log says why"),
    ],
    ids=["no Python", "another memlint and an old Python", "no venv"],
)
def test_a_failed_install_is_told_once_a_conversation(repo, source, tmp_path, scripts, reason):
    data, path = tmp_path / 'a "data" \\folder', programs(tmp_path / "bin", **scripts)
    for _ in range(2):
        done = launch(source, data, path, "start", stdin=START)
        assert (done.returncode, reason in json.loads(done.stdout)["systemMessage"]) == (0, True)
        done = launch(source, data, path, "event", stdin=WROTE)
        assert (done.returncode, done.stdout) == (0, "")
    done = launch(source, data, path, "run", "check")
    assert (done.returncode, reason in done.stderr) == (2, True)
    assert not list(data.glob("*/install.??????"))


@pytest.fixture
def claude(tmp_path, monkeypatch):
    home = tmp_path.resolve() / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    with MockApi() as api:
        yield Claude(home, api, tmp_path / "bin")


def install(claude, source):
    claude.run("plugin", "marketplace", "add", source)
    claude.run("plugin", "install", "memlint@memlint")


def write(path, text):
    return "Write", {"file_path": str(path), "content": text}


@needs_claude
@pytest.mark.parametrize("manifest", ["marketplace.json", "plugin.json"])
def test_claude_finds_it_valid(claude, source, manifest):
    assert "Validation passed" in claude.run(
        "plugin", "validate", "--strict", source / ".claude-plugin" / manifest
    )


@needs_claude
def test_the_agent_is_told_of_a_bad_memory_and_of_a_rename(repo, claude, source, tmp_path):
    home = Path(home_memory(str(repo.root)))
    repo.write(
        {"src/parser.py": "a = 1\n", "src/old.py": "b = 2\n"}, memory("feeds", body="See `src/parser.py`.")
    )
    repo.write(
        saved(home, "old", "modified: 2026-05-21T09:00:00Z", body="See `src/old.py`."),
        home_index(home, "old"),
    )
    repo.commit("2026-05-20").git("rm", "src/old.py")
    repo.commit("2026-05-25")
    programs(tmp_path / "bin", memlint=this_memlint(tmp_path / "log"))
    install(claude, source)
    [(path, text)] = saved(home, "hosts", "depends-on: gone").items()
    calls = [
        write(repo.root / "src/new.py", "c = 3\n"),
        write(path, text),
        ("Edit", {"file_path": path, "old_string": "gone", "new_string": "lost"}),
        ("Bash", {"command": "git mv src/parser.py src/reader.py"}),
    ]
    start, code, wrote, edited, _, stop = claude.converse(
        repo.root, calls, "--allowedTools", "Bash(git mv *)"
    )
    assert f"{home}/old.md:8: `src/old.py`" in start and "memlint:upkeep" in start
    assert "memlint" not in code
    assert "[missing-dependency]" in wrote and "`lost`" in edited
    assert "[dead-path]" in stop and "src/reader.py" in stop and "[unindexed]" in stop
    assert "old.md" not in stop
    # The start, two writes of Markdown and two stops: the write to code started no process.
    assert (tmp_path / "log").read_text().count("hook") == 5


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    """The data folder once the script has installed memlint, with a stranger's on PATH."""
    folder = tmp_path_factory.mktemp("it's installed")
    path = programs(folder / "bin", memlint="echo 1.0", python3=f'exec "{sys.executable}" "$@"')
    (folder / "data/memlint-0.0.1").mkdir(parents=True)
    os.utime(folder / "data/memlint-0.0.1", (0, 0))
    before = set(source.rglob("*"))
    done = launch(source, folder / "data", f"{path}{os.pathsep}{os.defpath}", "run", "--version")
    assert done.stdout == f"memlint {VERSION}\n", [log.read_text() for log in folder.rglob("install.log")]
    assert set(source.rglob("*")) == before
    return folder / "data"


def test_it_installs_memlint_from_its_own_files(repo, source, installed, tmp_path):
    repo.write(BROKEN)
    path, exports = programs(tmp_path / "bin"), tmp_path / "exports"
    assert os.listdir(installed) == [f"memlint-{VERSION}"]
    assert "missing-dependency" in launch(source, installed, path, "event", stdin=WROTE).stdout
    assert launch(source, installed, path, "start", stdin=START, CLAUDE_ENV_FILE=str(exports)).stdout == ""
    done = subprocess.run(["sh", "-c", f'. "{exports}"; command -v memlint'], capture_output=True, text=True)
    assert done.stdout == f"{installed}/memlint-{VERSION}/bin/memlint\n"


@needs_claude
def test_the_skill_can_run_the_memlint_that_was_installed(repo, claude, source, installed):
    install(claude, source)
    data = Path.home() / ".claude/plugins/data/memlint-memlint"
    data.mkdir(parents=True, exist_ok=True)
    (data / f"memlint-{VERSION}").symlink_to(installed / f"memlint-{VERSION}")
    repo.write(BROKEN).commit()
    _, skill = claude.converse(repo.root, [("Skill", {"skill": "memlint:upkeep"})], "--allowedTools", "Skill")
    [launcher] = re.findall(r"(?m)^sh .* run$", skill)
    calls = [("Bash", {"command": f"{command} check"}) for command in ("memlint", launcher)]
    _, *outputs = claude.converse(repo.root, calls, "--allowedTools", "Bash")
    assert ["error[missing-dependency]" in output for output in outputs] == [True, True]


@needs_claude
def test_memlint_looks_for_memory_where_claude_keeps_it(repo, claude, tmp_path, monkeypatch):
    def agree(folder, root=None):
        [told] = claude.converse(folder)
        assert f"`{home_memory(str(root or folder))}/`" in told

    def set_folder(settings, folder):
        repo.write({settings: json.dumps({"autoMemoryDirectory": str(folder)})})

    top = tmp_path.resolve()
    long = top / "e\u0301_🔥" / ("a" * 200)
    long.mkdir(parents=True)
    agree(long)
    repo.write({"src/a": ""}).commit().git("worktree", "add", top / "worktree")
    agree(repo.root / "src", repo.root)
    agree(top / "worktree")
    repo.git("clone", "--bare", ".", top / "bare.git")
    repo.git("-C", top / "bare.git", "worktree", "add", top / "of-bare")
    agree(top / "of-bare")
    set_folder(Path.home() / ".claude/settings.json", "~/user")
    agree(repo.root)
    set_folder(".claude/settings.json", top / "shared")
    agree(repo.root)
    for folder in (top / "local", "relative", "~/"):
        set_folder(".claude/settings.local.json", folder)
        agree(top / "worktree")
    for name, value in (
        ("CLAUDE_CONFIG_DIR", str(top / "config")),
        ("CLAUDE_CODE_PROJECT_DIR_NAME", "named"),
    ):
        monkeypatch.setenv(name, value)
        claude.environment[name] = value
        agree(long)
