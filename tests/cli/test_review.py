import os
import re
import select
import shlex
import subprocess
import sys
from contextlib import suppress

import pytest

from memlint.output.terminal import width

from kit import MEMLINT, TODAY, card, memory, page

A, B = "memory/reference_a.md", "memory/reference_b.md"
OLD, OLDER = "last-verified: 2021-01-01", "last-verified: 2020-01-01"
WORDS = " ".join(f"word{number}" for number in range(60))


def review(repo, answers, *arguments):
    done = repo.run("review", "--today", TODAY, *arguments, stdin=answers)
    assert done.returncode == 0, done.stderr
    return done


def shown(done):
    return re.findall(r"(?m)^\d+/\d+  memory/\w+_(\w+)\.md", done.stdout)


def editor(text):
    return shlex.join([sys.executable, "-c", f"import sys; open(sys.argv[1], 'a').write({text!r})"])


@pytest.fixture
def two(repo):
    return repo.write(memory("a", OLDER, body="The first fact."), memory("b", OLD, "owner: ops"), memory("c"))


@pytest.fixture
def cited(repo):
    repo.write({"src/feed.py": "def read_feed():\n    pass\n", "src/kept.py": "x = 1\n"})
    repo.write(
        memory("a", "last-verified: 2026-05-20", body="Intro.\n\nSee `src/feed.py` and `src/kept.py`.")
    )
    repo.write(memory("b", "depends-on: [a]")).commit("2026-05-20").git("mv", "src/feed.py", "src/feeds.py")
    return repo.write({"src/kept.py": "x = 2\n"}).commit("2026-05-25")


def test_the_worst_comes_first_and_each_answer_is_written(two):
    done = review(two, "v\r\n")
    assert shown(done) == ["a", "b"] and "The first fact." in done.stdout
    assert TODAY in two.read(A) and OLD in two.read(B) and "1 verified, 1 left" in done.stderr


def test_an_owner_or_a_name_narrows_the_list(two):
    assert shown(review(two, "s\n", "--owner", "ops")) == shown(review(two, "s\n", "b")) == ["b"]
    assert "Nothing needs reviewing" in review(two, "", "c").stderr
    assert two.run("review", "--owner", "nobody").returncode == 2


def test_what_is_no_answer_changes_nothing(two):
    done = review(two, "\nvery\nq\nv\n")
    assert shown(done) == ["a"] and done.stdout.count("Answer v") == 2 and OLDER in two.read(A)


def test_with_diff_nothing_is_written(two):
    done = review(two, "e\nv\nr\n", "--diff")
    assert f"+last-verified: {TODAY}" in done.stdout and "rename from memory/reference_b.md" in done.stdout
    assert OLDER in two.read(A) and OLD in two.read(B)


def test_the_sheet_has_the_evidence_the_commits_and_the_dependents(cited):
    said = review(cited, "").stdout
    assert "9 ▶ See `src/feed.py`" in said and "src/feeds.py" in said and "Needed by\n  b\n" in said
    assert re.search(r"2026-05-25 Test: change \(src/feed.py and src/kept.py\)", said)


def test_a_fix_is_shown_before_it_is_verified(cited):
    done = review(cited, "f\nv\n")
    assert shown(done) == ["a", "a"] and "Fixed 1 finding (dead-path)" in done.stdout
    assert "`src/feeds.py`" in cited.read(A) and TODAY in cited.read(A)


def test_a_fix_that_moves_the_file_stays_with_it(repo):
    review(repo.write(page("memory/a.md", "name: a", "description: d", "type: reference", OLD)), "f\nv\n")
    assert TODAY in repo.read(A)


def test_near_duplicates_are_named_also_from_the_cache(repo):
    repo.write(
        memory("a", OLD, body=WORDS), memory("b", body=f"{WORDS} and more"), memory("c", body=WORDS[::-1])
    )
    for _ in range(2):
        assert f"Nearly the same text\n  {B} (98%)\n\n" in review(repo, "").stdout
    assert "Nearly" not in review(repo.write(memory("b", body=WORDS.upper()[::-1])), "").stdout


def test_retiring_needs_a_successor_while_something_depends_on_it(two):
    done = review(two.write(memory("c", "depends-on: [a]")), "r\nr b\nq\n")
    assert "Not retired" in done.stdout and shown(done) == ["a", "a", "b"]
    assert not (two.root / A).exists() and "depends-on: [b]" in two.read("memory/reference_c.md")


def test_an_edit_is_shown_with_what_it_broke(two, monkeypatch):
    monkeypatch.setenv("VISUAL", editor("[x](gone.md)\n"))
    done = review(two, "e\nv\n")
    assert "│ [x](gone.md)" in done.stdout and "Saved, with 1 error" in done.stdout and TODAY in two.read(A)
    monkeypatch.setenv("VISUAL", "no-such-editor")
    assert "does not start" in review(two, "e\n").stdout


def test_a_card_is_lifted(repo):
    repo.write(card("a", "last_accessed: 2020-01-01"), {"memory/.memory-config.json": "{}"})
    review(repo, "v\n")
    assert "tier: cold" in repo.read("memory/a.md")


def test_no_line_with_a_secret_and_no_control_character_is_shown(repo):
    token = "ghp" + "_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    said = review(repo.write(memory("a", OLD, body=f"Beside {token}\n\x1b[2Jplain")), "").stdout
    assert "plain" in said and not re.search("Beside|a1B2|\x1b", said)


class Terminal:
    """A review in a pseudo-terminal of 20 rows and 70 columns."""

    def __init__(self, repo):
        self.termios = pytest.importorskip("termios")
        self.master, self.slave = os.openpty()
        self.termios.tcsetwinsize(self.slave, (20, 70))
        self.usual = self.termios.tcgetattr(self.slave)
        environment = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        command = [*MEMLINT, "review", "--today", TODAY]
        self.process = subprocess.Popen(
            command, cwd=repo.root, env=environment | {"TERM": "xterm"}, **streams
        )

    def press(self, keys, until="> "):
        os.write(self.master, keys.encode())
        said = b""
        while not said.rstrip(b"\r\n").endswith(until.encode()):
            assert select.select([self.master], [], [], 30)[0], said
            said += os.read(self.master, 4096)
        return re.sub(r"\x1b\[\d*;?\d*m|\r", "", said.decode().rpartition("\x1b[2J")[2])

    def close(self):
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        self.process.kill()
        self.process.wait()
        is_restored = self.termios.tcgetattr(self.slave) == self.usual
        os.close(self.master)
        os.close(self.slave)
        assert is_restored


@pytest.fixture
def terminal(two):
    terminal = Terminal(two.write(memory("b", OLD, body="\n".join([f"{'語' * 50} {WORDS}"] * 30))))
    yield terminal
    terminal.close()


def test_a_terminal_takes_single_keys_and_gets_one_screen(two, terminal):
    assert "The first fact." in terminal.press("")
    lines = terminal.press("v").split("\n")
    assert TODAY in two.read(A) and lines[0].startswith("2/2")
    assert (
        len(lines) <= 20 and max(map(width, lines)) <= 70 and any("of 30 lines shown" in one for one in lines)
    )
    terminal.press("r", until="back: ")
    assert "2/2" in terminal.press("\n") and (two.root / B).exists()
    terminal.press("r", until="back: ")
    terminal.press("y\n", until="1 verified, 1 retired.")
    assert terminal.process.wait() == 0 and not (two.root / B).exists()


def test_others_write_while_it_waits_and_unseen_text_is_not_verified(two, terminal):
    terminal.press("")
    assert two.spawn("set", "description", "Now otherwise", "a", timeout=30).returncode == 0
    screen = terminal.press("v")
    assert "Not verified" in screen and "Now otherwise" in screen and OLDER in two.read(A)
    terminal.press("v")
    terminal.press("\x04", until="1 verified, 1 left.")
    assert TODAY in two.read(A)
