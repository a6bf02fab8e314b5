"""What happens where history is cut off, missing or rewritten, and what is kept of it."""

import os
import random
import subprocess
from pathlib import Path

import pytest

import memlint

from kit import memory

BODY = "`src/a.py` has `read_rows()`, and `src/b.py:2` the rest."
CODE = {"src/a.py": "def read_rows():\n    pass\n", "src/b.py": "import os\nlimit = os.cpu_count()\n"}
EVERYTHING = [f"{rule} reference_a.md:6" for rule in ("dead-path", "dead-symbol", "moved-line")]


@pytest.fixture
def rotted(repo):
    repo.write(CODE, memory("a", body=BODY)).commit("2026-05-20").git("rm", "src/a.py")
    return repo.write({"src/b.py": "#\n" * 9 + CODE["src/b.py"]}).commit("2026-05-25")


@pytest.fixture
def git_commands(monkeypatch):
    started = []
    start = subprocess.Popen.__init__

    def record(self, command, **options):
        started.append(next(word for word in command[1:] if word != "-c" and "=" not in word))
        start(self, command, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", record)
    return started


def in_clone(repo):
    done = repo.run("check", "--format", "json", cwd="../clone")
    assert done.returncode == 0
    return [one["rule"] for one in repo.json("check", cwd="../clone")["findings"]], done.stderr.splitlines()


@pytest.mark.parametrize(
    ("option", "rules", "word"),
    [
        ("--depth=1", [], "shallow"),
        ("--depth=2", ["dead-path", "dead-symbol"], "shallow"),
        ("--filter=blob:none", ["dead-path"], "partial"),
        ("--filter=tree:0", [], "cannot be read"),
    ],
)
def test_a_clone_reports_what_it_can_prove_and_says_what_it_lacks(rotted, option, rules, word):
    rotted.git("config", "uploadpack.allowFilter", "true")
    rotted.git("clone", "--quiet", option, rotted.root.as_uri(), "../clone")
    for _ in range(2):
        found, [note] = in_clone(rotted)
        assert (found, word in note) == (rules, True)
    more = ("--unshallow",) if "depth" in option else ("--refetch", "--no-filter")
    rotted.git("-C", "../clone", "fetch", *more)
    assert in_clone(rotted) == (["dead-path", "dead-symbol", "moved-line"], [])


def test_outside_git_one_line_says_so(repo):
    assert repo.write(memory("a")).run("check").stderr == ""
    done = repo.write(CODE, memory("a", body=BODY)).run("check")
    assert (done.returncode, done.stderr.count("\n"), "needs git" in done.stderr) == (0, 1, True)


def test_without_the_git_program_one_line_says_so(rotted, monkeypatch):
    monkeypatch.setenv("PATH", str(rotted.root))
    done = rotted.run("check")
    assert (done.returncode, done.stderr.count("\n"), "needs git" in done.stderr) == (0, 1, True)
    assert "not installed" in rotted.run("check", "--since", "HEAD").stderr


def test_before_the_first_commit(repo):
    repo.write(memory("a", body=BODY)).git("init")
    assert repo.findings(infos=True) == []


def test_rewritten_history(rotted):
    assert rotted.findings(infos=True) == EVERYTHING
    rotted.git("reset", "--hard", "HEAD~")
    assert rotted.findings(infos=True) == []
    rotted.git("rm", "src/a.py")
    rotted.git("commit", "--amend", "--message=other")
    rotted.git("reflog", "expire", "--expire=now", "--all")
    rotted.git("gc", "--prune=now")
    assert rotted.findings(infos=True) == []


def test_a_submodule_is_no_missing_file(repo):
    repo.write(CODE, memory("a", body=BODY)).commit("2026-05-20").git("rm", "-r", "src")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},src")
    repo.git("commit", "--message=submodule")
    (repo.root / "src").mkdir()
    assert (repo.findings(infos=True), repo.run("check").stderr) == ([], "")


def test_a_store_that_cites_nothing_asks_for_no_history(repo, git_commands):
    repo.write(CODE, memory("a")).commit()
    git_commands.clear()
    repo.run("check")
    assert not {"log", "status", "cat-file"} & set(git_commands)


def test_a_cached_check_reads_no_old_file_even_after_a_commit(rotted, git_commands):
    rotted.run("check")
    rotted.write({"src/c.py": "1\n"}).commit()
    git_commands.clear()
    assert rotted.findings(infos=True) == EVERYTHING
    assert not {"cat-file", "grep"} & set(git_commands)


def test_snapshots_share_what_git_has_answered(rotted, git_commands):
    workspace = memlint.load()
    memlint.lint(workspace)
    git_commands.clear()
    edited = workspace.with_changes({str(rotted.root / path): text for path, text in memory("b").items()})
    assert (len(memlint.lint(edited).findings), git_commands) == (3, [])


def cached_bytes():
    return b"".join(path.read_bytes() for path in Path(os.environ["MEMLINT_CACHE_DIR"]).iterdir())


def test_no_cache_writes_nothing(rotted):
    assert (rotted.findings("--no-cache", infos=True), cached_bytes()) == (EVERYTHING, b"")


def test_no_secret_is_cached(rotted):
    secret = "ghp_" + "".join(random.Random(1).choices("ABCDEFGHJKabcdefghjk0123456789", k=36))
    for body in (f"`{secret}`", f"`{secret}()` too", BODY):
        rotted.write({f"src/{secret}.py": "1\n"}, memory("a", body=f"{body} `x_y`")).commit()
    rotted.write({f"src/{secret}.txt": "1\n"}).run("stale")
    assert b"src/a.py" in cached_bytes()
    assert secret[4:].encode() not in cached_bytes()


def test_names_that_are_not_utf8(rotted):
    rotted.write({"\udcff/b.py": "def other(): ...\n", "src/\udcfe.py": "x\n"})
    assert rotted.findings(infos=True) == rotted.commit().findings(infos=True) == EVERYTHING


@pytest.mark.parametrize("seed", range(3))
def test_the_cache_changes_no_answer(repo, seed):
    choose = random.Random(seed)
    repo.write(CODE, memory("a", body=BODY)).commit()
    for step in range(12):
        name, other = (f"src/{letter}.py" for letter in choose.sample("abc", 2))
        action = choose.choice(["write", "write", "move", "delete", "cite", "undo"])
        if action == "write":
            repo.write({name: "#\n" * choose.choice([0, 9]) + choose.choice([*CODE.values()])})
        elif action == "cite":
            repo.write(memory("a", body=f"{BODY}\n`{name}:2` {step}"))
        elif action == "undo":
            repo.git("reset", "--hard", "HEAD~", check=False)
        elif (repo.root / name).exists():
            os.replace(repo.root / name, repo.root / (other if action == "move" else "../gone"))
        if choose.random() < 0.6:
            repo.commit()
        assert repo.json("check") == repo.json("check", "--no-cache")
