"""The hook at the start and the end of a conversation, with memory in the project and at home."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from kit import Repo, home_index, home_of, index, memory, page, saved

CODE = {"src/parser.py": "def parse_feed(text):\n    return text\n", "src/main.py": "print(1)\n"}
CITES = "Feeds are read in `src/parser.py`."
SAVED = "modified: 2026-05-21T09:00:00.000Z"


class Conversation:
    """It began in `folder` a minute ago, and whatever is at home was written before that."""

    def __init__(self, repo, folder="."):
        self.repo, self.folder = repo, (repo.root / folder).resolve()
        self.transcript = home_of(self.folder).parent / "one.jsonl"
        began = time.time() - 60
        for path in [*self.transcript.parent.parent.rglob("*.md"), *repo.root.rglob("*.md")]:
            os.utime(path, (began - 60, began - 60))
        first = {"type": "user", "timestamp": datetime.fromtimestamp(began, UTC).isoformat()}
        repo.write({self.transcript: f'{{"type": "summary"}}\nnot JSON\n{json.dumps(first)}\n'})

    def answer(self, event, cwd=".", **more):
        sent = {"hook_event_name": event, "cwd": str(self.folder / cwd), "session_id": "one"}
        done = self.repo.run(
            "hook", "claude-code", stdin=json.dumps(sent | {"transcript_path": str(self.transcript)} | more)
        )
        assert done.returncode == 0
        return json.loads(done.stdout) if done.stdout else None

    def start(self, source="startup"):
        said = self.answer("SessionStart", source=source)
        assert said is None or said["hookSpecificOutput"]["hookEventName"] == "SessionStart"
        return said and said["hookSpecificOutput"]["additionalContext"]

    def stop(self, cwd=".", **more):
        """The findings, as sorted "rule file" strings."""
        said = self.answer("Stop", cwd, **more)
        assert said is None or said["decision"] == "block"
        lines = said["reason"].splitlines()[1:] if said else []
        return sorted(
            f"{one.split('[')[1].split(']')[0]} {os.path.basename(one.split(':')[0])}" for one in lines
        )


@pytest.fixture
def home(repo):
    return home_of(repo.root)


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("cwd", [".", "src"])
def test_stop_covers_what_the_conversation_wrote_at_home(repo, home, in_git, cwd):
    repo.write(CODE, saved(home, "old"), home_index(home))
    talk = Conversation(repo.commit() if in_git else repo)
    assert talk.stop(cwd) == []
    repo.write(saved(home, "new"))
    assert talk.stop(cwd) == ["unindexed new.md"]
    assert f"\n{home}/new.md:1:1: " in talk.answer("Stop", cwd)["reason"]


def test_home_is_covered_beside_the_projects_memory_and_before_the_first_commit(repo, home):
    repo.write(saved(home, "old"), home_index(home)).git("init")
    talk = Conversation(repo)
    repo.write(memory("a", "depends-on: gone"), saved(home, "new"))
    assert talk.stop() == ["missing-dependency reference_a.md", "unindexed new.md"]


@pytest.mark.parametrize("transcript", [None, "", "no/such/file", "/"])
def test_without_a_transcript_nothing_at_home_is_known_to_be_new(repo, home, transcript):
    talk = Conversation(repo.commit())
    repo.write(saved(home, "new"), home_index(home))
    assert talk.stop(transcript_path=transcript) == []


@pytest.mark.parametrize("place", ["home", "ignored"])
@pytest.mark.parametrize("has_started", [True, False])
def test_stop_tells_of_a_memory_outside_git_that_the_change_broke(repo, home, place, has_started):
    folder = home if place == "home" else "memory"
    repo.write(
        CODE, {"src/old.py": "old = 1\n"}, {".gitignore": "memory/*\n!.keep\n", "memory/.keep": ""}
    ).commit("2026-05-20")
    repo.write(
        saved(folder, "feeds", SAVED, body=CITES), saved(folder, "old", SAVED, body="See `src/old.py`.")
    )
    repo.write(home_index(folder, "feeds", "old", "missing")).git("rm", "src/old.py")
    talk = Conversation(repo.commit("2026-05-25"))
    if has_started:
        talk.start()
    assert talk.stop() == []
    (repo.root / "src/parser.py").rename(repo.root / "src/reader.py")
    assert talk.stop() == ["dead-path feeds.md"]
    repo.commit()
    assert talk.stop() == []


def test_what_was_wrong_at_the_start_never_blocks(repo, home):
    repo.write(memory("a"), home_index(home, "missing")).commit().write(memory("a", "depends-on: gone"))
    talk = Conversation(repo)
    talk.start()
    repo.write(saved(home, "new"), home_index(home, "missing", "new"))
    assert talk.stop() == []
    repo.write(memory("b", "depends-on: gone"))
    talk.start("compact")
    assert talk.stop() == ["missing-dependency reference_b.md"]
    talk.start("resume")
    assert talk.stop() == []


def test_a_deletion_at_home_is_heard_of(repo, home):
    talk = Conversation(repo.write(saved(home, "a"), saved(home, "b"), home_index(home, "a", "b")))
    talk.start()
    (home / "b.md").unlink()
    assert talk.stop() == ["index-dead-entry MEMORY.md"]


def test_a_month_old_conversation_is_forgotten(repo):
    talk = Conversation(repo.write(memory("a")).commit())
    talk.start()
    cache = repo.root / os.environ["MEMLINT_CACHE_DIR"]
    [old] = cache.glob("conversation-*")
    os.utime(old, (0, 0))
    talk.answer("SessionStart", session_id="two")
    assert (old.exists(), len(list(cache.glob("conversation-*")))) == (False, 1)


def test_a_subfolder_with_instructions_of_its_own_hides_nothing(repo):
    talk = Conversation(repo.write(memory("a"), {"web/AGENTS.md": "Be brief.\n"}).commit(), "web")
    repo.write(memory("b", "depends-on: gone"), {"web/AGENTS.md": "See [it](gone.md).\n"})
    assert talk.stop() == ["broken-link AGENTS.md", "missing-dependency reference_b.md"]


def test_a_subfolders_configuration_holds_for_its_memory(repo):
    inner = {f"web/{path}": text for path, text in memory("w", "depends-on: gone", body="[a](no.md)").items()}
    talk = Conversation(repo.write({"web/memlint.toml": '[rules]\nbroken-link = "off"\n'}).commit(), "web")
    repo.write(inner, memory("a", body="[a](no.md)"))
    assert talk.stop() == ["broken-link reference_a.md", "missing-dependency reference_w.md"]


def test_a_worktree_and_its_checkout_share_only_the_memory_at_home(repo, home):
    repo.write(CODE, memory("a")).commit("2026-05-20").git("worktree", "add", ".claude/worktrees/w")
    repo.write(saved(home, "feeds", SAVED, body=CITES), home_index(home, "feeds"))
    outer, inner = Conversation(repo), Conversation(repo, ".claude/worktrees/w")
    worktree = Repo(inner.folder).write(memory("Loud"))
    worktree.git("mv", "src/parser.py", "src/reader.py")
    assert outer.stop() == []
    repo.write(memory("b", "depends-on: gone"))
    heard = ["dead-path feeds.md", "filename-format reference_Loud.md", "name-format reference_Loud.md"]
    assert inner.stop() == inner.stop("src") == outer.stop(".claude/worktrees/w") == heard


def test_the_project_is_still_covered_from_a_clone_inside_it(repo, home):
    talk = Conversation(repo.write(CODE).commit())
    Repo(repo.root / "vendor").write(CODE).commit()
    repo.write(saved(home, "new"), home_index(home))
    assert talk.stop("vendor") == ["unindexed new.md"]


def test_a_configured_baseline_is_honoured(repo):
    repo.write(CODE, memory("a", body=CITES)).commit("2026-05-20").git("rm", "src/parser.py")
    repo.write(memory("b", "depends-on: gone")).run("check", "--write-baseline", "known.json")
    talk = Conversation(repo.write({"memlint.toml": 'baseline = "known.json"\n'}))
    written = {"file_path": str(repo.root / "memory/reference_b.md")}
    assert (talk.stop("src"), talk.answer("PostToolUse", tool_input=written), talk.start()) == (
        [],
        None,
        None,
    )
    repo.write(memory("c", "depends-on: gone"))
    assert talk.stop() == ["missing-dependency reference_c.md"]


@pytest.mark.parametrize(
    "sent", [{"hook_event_name": "stop", "loop_count": 0}, {"loop_count": 1}, {"cursor_version": "2.4"}]
)
def test_cursor_is_never_sent_back(repo, sent):
    talk = Conversation(repo.commit().write(memory("a", "depends-on: gone")))
    assert (len(talk.stop()), talk.stop(**sent)) == (1, [])


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"CLAUDE.md": "@docs/gone.md\n"}, "broken-import"),
        ({"web/AGENTS.md": "See [it](gone.md).\n"}, "broken-link"),
        (page(".claude/rules/ui.md", "globs: src"), "misspelled-field"),
    ],
)
def test_a_written_instruction_file_is_checked(repo, files, rule):
    talk = Conversation(repo.write(CODE).commit().write(files))
    said = talk.answer("PostToolUse", "src", tool_input={"file_path": str(repo.root / next(iter(files)))})
    assert f"warning[{rule}]" in said["hookSpecificOutput"]["additionalContext"]


def test_a_memory_written_at_home_is_checked_against_the_code(repo, home):
    repo.write(CODE).commit("2026-05-20").git("rm", "src/parser.py")
    talk = Conversation(repo.commit("2026-05-25").write(saved(home, "feeds", SAVED, body=CITES)))
    said = talk.answer("PostToolUse", "src", tool_input={"file_path": str(home / "feeds.md")})
    [finding] = said["hookSpecificOutput"]["additionalContext"].splitlines()[1:]
    assert finding.startswith(f"{home}/feeds.md:8:20: warning[dead-path]")


def test_with_nothing_to_say_the_start_is_silent(repo, home):
    assert Conversation(repo).start() is None
    repo.write(CODE, memory("a", "depends-on: gone", "last-verified: 2020-01-01", body=CITES)).commit()
    assert Conversation(repo.write(saved(home, "b"), home_index(home, "b"))).start() is None


def test_the_start_names_what_is_out_of_date(repo, home):
    repo.write(CODE, memory("a", body=CITES), saved(home, "b", SAVED, body=CITES), home_index(home, "b"))
    repo.commit("2026-05-20").git("mv", "src/parser.py", "src/reader.py")
    opening, *lines = Conversation(repo.commit("2026-05-25")).start().splitlines()
    assert "2 memories" in opening and "`memlint check --home`" in opening
    assert {line.split(": ")[0] for line in lines} == {"- memory/reference_a.md:6", f"- {home}/b.md:8"}
    assert all("`src/reader.py`" in line for line in lines)


def test_the_start_has_five_lines_at_most(repo):
    names = [f"m{number:03}" for number in range(204)]
    repo.write(CODE, *(memory(name, body=CITES) for name in names))
    repo.write(index(*(f"- [{name}](reference_{name}.md)" for name in names[:-1]))).commit("2026-05-20")
    repo.git("rm", "src/parser.py")
    lines = Conversation(repo.commit("2026-05-25")).start().splitlines()
    assert (len(lines), "204 memories" in lines[0], lines[3].endswith("186 more")) == (5, True, True)
    assert "memory/MEMORY.md is too long" in lines[4]
    assert [name for name in names if name in lines[4]] == names[200:]


def test_a_broken_configuration_is_told_to_the_user_at_the_start(repo):
    said = Conversation(repo.write(memory("a"), {"memlint.toml": "["}).commit()).answer("SessionStart")
    assert (list(said), "memlint.toml" in said["systemMessage"]) == (["systemMessage"], True)


def test_the_start_counts_what_an_unlinked_sub_index_hides(repo):
    entries = {"memory/INDEX-ops.md": "- [a](reference_a.md)\n- [b](reference_b.md)\n"}
    said = Conversation(repo.write(memory("a"), memory("b"), entries, index("# Index")).commit()).start()
    assert said == (
        "memlint: the index does not lead you to 2 memories: memory/reference_a.md and memory/reference_b.md."
    )
