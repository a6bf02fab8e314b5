import json

import pytest

from kit import index, memory, page

A = "memory/reference_a.md"
BROKEN = memory("a", "depends-on: gone")


def answer(repo, event, path=A, **more):
    tool = {"tool_name": "Write", "tool_input": {"file_path": str(repo.root / path), "content": "…"}}
    sent = {"hook_event_name": event, "cwd": str(repo.root), **(tool if "Tool" in event else {}), **more}
    done = repo.run("hook", "claude-code", stdin=json.dumps(sent), cwd="..")
    assert done.returncode == 0
    return json.loads(done.stdout) if done.stdout else None


def test_an_error_in_the_written_file_blocks(repo):
    said = answer(repo.write(BROKEN, memory("b", "version: 0")), "PostToolUse")
    assert (list(said), said["decision"]) == (["decision", "reason"], "block")
    assert f"{A}:5:13: error[missing-dependency]" in said["reason"]
    assert "reference_b" not in said["reason"]


def test_a_warning_is_context(repo):
    [output] = answer(repo.write(memory("a", body="[[gone]]")), "PostToolUse").values()
    assert list(output) == ["hookEventName", "additionalContext"]
    assert "unresolved-wikilink" in output["additionalContext"]


@pytest.mark.parametrize(
    ("event", "files"),
    [
        ("PostToolUse", memory("a") | index()),
        ("PostToolUse", page("docs/a.md", "name: Not Kebab", "type: user")),
        ("PostToolUse", {"memory/main.py": ""} | BROKEN),
        ("PostToolUse", {"memory/templates/a.md": ""} | BROKEN),
        ("PreToolUse", BROKEN),
        ("Stop", BROKEN),
    ],
    ids=["not yet indexed", "unmarked folder", "code", "template", "another event", "stop outside git"],
)
def test_it_is_silent(repo, event, files):
    assert answer(repo.write(files), event, next(iter(files))) is None


def test_memory_outside_the_working_folder_is_read_as_a_whole_store(repo):
    folder = "../home/.claude/projects/x/memory"
    repo.write(page(f"{folder}/sub/a.md", "name: a", "description: x", "type: user", "depends-on: b, c"))
    repo.write(page(f"{folder}/b.md", "name: b"))
    assert answer(repo, "PostToolUse", f"{folder}/sub/a.md")["reason"].count("missing-dependency") == 1


def test_stop_blocks_once_for_what_head_did_not_have(repo):
    assert answer(repo.write(BROKEN, index("`a`")).commit(), "Stop") is None
    reason = answer(repo.write(memory("b")), "Stop")["reason"]
    assert ("unindexed" in reason, "missing-dependency" in reason) == (True, False)
    assert answer(repo, "Stop", stop_hook_active=True) is None


def test_a_long_answer_is_cut_to_what_the_agent_is_shown_with_errors_first(repo):
    repo.write(memory("a", body="[[gone]]\n" * 500 + "[a](gone.md)"))
    reason = answer(repo, "PostToolUse")["reason"]
    assert len(reason) <= 10_000
    assert "broken-link" in reason.splitlines()[1]
    assert "more" in reason.splitlines()[-1]


def test_a_broken_configuration_is_said_and_blocks_nothing(repo):
    repo.write(BROKEN, {"memlint.toml": "["}).commit()
    for said in (answer(repo, "PostToolUse"), answer(repo, "Stop")):
        assert "memlint.toml" in str(said)
        assert "decision" not in said


@pytest.mark.parametrize("sent", ["", "[]", "{}", '{"hook_event_name": "Stop", "cwd": "no/such/folder"}'])
def test_a_malformed_event_never_blocks(repo, sent):
    done = repo.run("hook", "claude-code", stdin=sent)
    assert (done.returncode, done.stdout, "malformed" in done.stderr) == (0, "", True)


def test_a_duplicate_is_heard_of_whichever_file_comes_first(repo):
    repo.write(memory("m"), {A: memory("m")["memory/reference_m.md"]})
    assert "error[duplicate-name]" in answer(repo, "PostToolUse")["reason"]


def test_a_store_that_only_a_symlink_marks(repo):
    repo.write({"kb/reference_a.md": BROKEN[A]})
    (repo.root / "memory").symlink_to("kb")
    assert "missing-dependency" in answer(repo.commit(), "PostToolUse")["reason"]


def test_stop_leaves_alone_what_git_ignores(repo):
    repo.write(memory("b"), {".gitignore": f"{A}\n"}, BROKEN).commit()
    assert answer(repo, "Stop") is None
    assert "missing-dependency" in answer(repo, "PostToolUse")["reason"]


def test_what_is_said_once_a_store_is_said_of_the_written_file(repo):
    repo.write(memory("a", "owner: ann"), memory("b", "owner: ann"))
    reason = answer(repo, "PostToolUse", "memory/reference_b.md")["reason"]
    assert "memory/reference_b.md:5:8: error[missing-registry]" in reason
