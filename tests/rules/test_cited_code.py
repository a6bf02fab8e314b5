"""dead-path, dead-symbol and moved-line: what is reported, and what is not."""

import os
from datetime import datetime

import pytest

from kit import index, memory, page

A = "memory/reference_a.md"
PARSER = "import csv\n\n\ndef parse_feed(text):\n    raise SocketTimeoutError(text)\n"
CODE = {"src/feed/parser.py": PARSER, "src/feed/retry.py": "MAX_RETRIES = 3\n", "src/main.py": "print(1)\n"}
SHIFTED = {"src/feed/parser.py": "#\n" * 30 + PARSER}


def citing(repo, body, *fields):
    return repo.write(CODE, memory("a", *fields, body=body)).commit("2026-05-20")


def remove(repo, *paths):
    repo.git("rm", "-r", *paths)
    return repo.commit("2026-05-25")


def move(repo, old, new):
    os.renames(repo.root / old, repo.root / new)
    return repo


def messages(repo, *args):
    found = repo.json("check", *args)["findings"]
    assert (
        found == repo.json("check", *args)["findings"] == repo.json("check", "--no-cache", *args)["findings"]
    )
    return [finding["message"] for finding in found]


def last_commit(repo, day="2026-05-25"):
    return f"in {repo.git('rev-parse', 'HEAD').stdout[:7]} ({day})"


def fixed(repo):
    repo.run("check", "--fix", "--unsafe-fixes")
    assert messages(repo) == messages(repo.commit()) == []
    return repo.read(A).split("---\n")[2].strip()


def test_one_finding_names_the_commit_and_its_fix_corrects_every_spelling(repo):
    spellings = "`src/{0}`, {0}\n`{1}` ../src/{0} {2}/src/{0}"
    citing(repo, spellings.format("feed/parser.py", "parser.py", repo.root))
    move(repo, "src/feed/parser.py", "src/io/reader.py").commit("2026-05-25")
    assert messages(repo) == [f"`src/feed/parser.py` was moved to `src/io/reader.py` {last_commit(repo)}"]
    assert repo.json("check")["findings"][0]["help"] == "write `src/io/reader.py`, here and on line 7"
    assert fixed(repo) == spellings.format("io/reader.py", "reader.py", repo.root)


def test_renames_are_followed_to_the_end_with_the_cited_line(repo):
    move(citing(repo, "See `src/feed/parser.py:4`."), "src/feed/parser.py", "src/a.py").commit("2026-05-22")
    move(repo, "src/a.py", "src/b.py").write({"src/b.py": f"#\n#\n{PARSER}"}).commit("2026-05-25")
    assert fixed(repo) == "See `src/b.py:6`."


def test_a_new_path_is_not_written_before_a_number_that_is_wrong(repo):
    move(citing(repo, "See `src/feed/parser.py:4`."), "src/feed/parser.py", "src/a.py").commit("2026-05-22")
    [finding] = repo.write({"src/a.py": "import csv\n"}).json("check")["findings"]
    assert (finding["help"], finding["fix"]) == ("write `src/a.py`", None)


def test_a_file_that_moved_and_then_went(repo):
    move(citing(repo, "See `src/feed/parser.py`."), "src/feed/parser.py", "src/a.py").commit("2026-05-22")
    assert messages(remove(repo, "src/a.py")) == [f"`src/feed/parser.py` was deleted {last_commit(repo)}"]


def test_a_folder_is_followed(repo):
    move(citing(repo, "Look in `src/feed/`."), "src/feed", "lib/feeds").commit("2026-05-25")
    assert fixed(repo) == "Look in `lib/feeds/`."


@pytest.mark.parametrize(
    ("new", "is_successor"),
    [("lib/parser.py", True), ("src/feed/parser.ts", True), ("src/feed/parser.css", False)],
)
def test_a_rewritten_file_is_known_by_its_name_or_stem(repo, new, is_successor):
    remove(
        citing(repo, "See `src/feed/parser.py`.").write({new: "other\n"}).commit("2026-05-22"),
        "src/feed/parser.py",
    )
    assert (new in messages(repo)[0]) == is_successor


def test_a_folder_that_fills_and_empties_is_not_gone(repo):
    remove(citing(repo, "Drafts go in `src/feed/`."), "src/feed")
    assert len(messages(repo)) == 1
    remove(repo.write({"src/feed/next.py": "x = 1\n"}).commit("2026-05-25"), "src/feed")
    assert messages(repo) == []


def test_a_name_that_several_files_had_gets_no_fix(repo):
    citing(repo.write({"lib/parser.py": "x = 1\n"}), "See `parser.py`.")
    remove(move(repo, "src/feed/parser.py", "src/reader.py"), "lib")
    assert [(one["rule"], one["fix"]) for one in repo.json("check")["findings"]] == [("dead-path", None)]


@pytest.mark.parametrize(
    "body",
    [
        "`src/main.py` was removed in May.",
        "Start at `src/main.py`.\n\nLater we deleted `main.py`.",
        "`src/main.py` → `src/app.py`",
        "原 src/main.py 已删除",
        "~~Start at `src/main.py`.~~",
        "<!-- Start at src/main.py -->",
        "- [x] Test `src/main.py`",
        "3. ~~Speed up the start~~ fait. Le cache est dans `src/main.py`.",
        "- ✅ **Start** (2026-05-02). Le cache est dans `src/main.py`.",
        "**Root cause**: `src/main.py` prints twice.",
        "**Step 2 DONE (tests pending):** the loop is in `src/main.py`.",
        "### Start (complete)\n\n- `src/main.py`",
        "It replaces the old fragile `src/main.py`.",
        "The old `a.py`, `b.py` and `src/main.py` are unused.",
        "## 廃止されたもの\n\n- `src/main.py`",
        "## Fichiers supprimés\n\n- `src/main.py`",
        "The build fails: it still imports `a.py`/`src/main.py`.",
        "Start at `app.py` ≠ `src/main.py`.",
        "The new loader kills `src/main.py`.",
        "## Changes\n\n### Start\n\n- `src/main.py`",
        "## 2026-05-02\n\n`src/main.py` prints.",
        "## Core API Changes\n\n`src/main.py` prints.",
        "| Part | Before | After |\n|---|---|---|\n| Start | src/main.py | a.py |",
        "Files removed:\n\n- `a.py`\n- `src/main.py`",
        "On 2026-05-02 a run of `src/main.py` hung.",
        "```text\nFile src/main.py, line 1\n```",
        "[src/main.py](https://example.com/main)",
        "**SUPERSEDED** by another.\n\nStart at `src/main.py`.",
    ],
)
def test_a_record_of_the_past_is_no_rot(repo, body):
    assert messages(remove(citing(repo, body), "src/main.py")) == []


@pytest.mark.parametrize(
    "body",
    [
        "We deleted the cron job. Start at `src/main.py`.",
        "## Changes\n\nNone.\n\n## Layout\n\n- `src/main.py`",
        "## Making changes\n\nStart at `src/main.py`.",
        "## Update 2026-05-02\n\nStart at `src/main.py`.",
        "Start at `src/main.py`, not at `remove_old.py`.",
        "## Layout (complete list)\n\n- `src/main.py`",
        "- ✅ Start at `src/main.py`.",
        "**Step 2 NOT DONE:** the loop is in `src/main.py`.",
        "**Root cause**: it prints twice.\n\n**Fix**: keep the flag in `src/main.py`.",
        "```bash\npython src/main.py\n```",
    ],
)
def test_a_cue_about_something_else_hides_nothing(repo, body):
    assert len(messages(remove(citing(repo, body), "src/main.py"))) == 1


@pytest.mark.parametrize(
    ("path", "field", "count"),
    [("a", "status: active", 1), ("a", "status: Done", 0), ("progress/a", "", 0), ("a-2026-05-02", "", 0)],
)
def test_a_whole_note_may_be_a_record(repo, path, field, count):
    repo.write(CODE, page(f"memory/{path}.md", "title: A", field, body="See `src/main.py`.")).commit()
    assert len(messages(remove(repo, "src/main.py"))) == count


def test_what_was_gone_before_it_was_cited_proves_nothing(repo):
    remove(citing(repo, "Nothing.", "created: 2026-05-21"), "src/feed")
    repo.write(memory("a", "created: 2026-05-21", body="`src/feed/parser.py` `parse_feed()`"))
    assert messages(repo) == messages(repo.commit("2026-05-26")) == []


def test_a_memory_committed_late_is_dated_by_itself(repo):
    remove(repo.write(CODE).commit("2026-05-20"), "src/feed")
    repo.write(
        memory("a", "created: 2026-05-21", body="`src/feed/parser.py`"), memory("b", body="`retry.py`")
    )
    assert repo.findings() == repo.commit("2026-05-26").findings() == ["dead-path reference_a.md:7"]


def test_a_later_edit_or_rename_of_the_memory_clears_nothing(repo):
    remove(citing(repo, "Start at `src/main.py`."), "src/main.py")
    repo.write(memory("a", "version: 2", body="Start at `src/main.py`.\n\nMore.")).commit("2026-05-26")
    repo.run("mv", A, "memory/old/reference_a.md")
    assert repo.findings() == repo.commit().findings() == ["dead-path reference_a.md:7"]


def test_what_git_ignores_or_a_symlink_keeps_is_not_dead(repo):
    citing(repo, "See `src/main.py`, `src/feed/retry.py`.").write({".gitignore": "main.py\n"})
    move(repo, "src/feed", "lib")
    (repo.root / "src/feed").symlink_to("../lib")
    assert messages(remove(repo, "src/main.py")) == []


def test_uncommitted_code_and_memory_count(repo):
    repo.write(CODE, memory("a")).commit("2026-05-20").write(memory("a", body="See `src/feed/parser.py`."))
    move(repo, "src/feed/parser.py", "src/reader.py").write({"src/reader.py": f"{PARSER}# More.\n"})
    moved = ["`src/feed/parser.py` was moved to `src/reader.py` in an uncommitted change"]
    assert (messages(repo), messages(repo, "--since", "HEAD"), messages(repo, "--tracked")) == (
        moved,
        moved,
        [],
    )
    repo.git("add", "--all")
    assert messages(repo, "--tracked") == moved


def test_an_edit_that_comes_with_a_removal_tells_of_it_and_a_new_memory_may_be_older(repo):
    citing(repo, "Nothing.").write(
        memory("a", body="Fini, `src/main.py`."), memory("b", body="`src/main.py`")
    )
    assert remove(repo, "src/main.py").findings() == ["dead-path reference_b.md:6"]
    assert messages(repo, "--since", "HEAD") == []


def test_memory_that_git_ignores_is_dated_by_its_file(repo):
    repo.write(CODE, {".gitignore": "memory/\n"}).commit("2026-05-20").write(SHIFTED)
    remove(repo, "src/main.py").write(memory("a", body="`src/main.py` `parser.py:4`"))
    assert messages(repo, "memory") == []
    written = datetime(2026, 5, 22).timestamp()
    os.utime(repo.root / A, (written, written))
    assert repo.findings("memory", infos=True) == [
        "dead-path reference_a.md:6",
        "moved-line reference_a.md:6",
    ]


def test_a_memory_merged_after_the_code_went(repo):
    repo.write(CODE).commit("2026-05-01").git("checkout", "-b", "side")
    repo.write(memory("a", body="`src/main.py` calls `parse_feed()`.")).commit("2026-05-26").git(
        "checkout", "main"
    )
    remove(repo, "src").commit().git("merge", "side")
    assert repo.findings(infos=True) == ["dead-path reference_a.md:6", "dead-symbol reference_a.md:6"]


def test_instruction_files_and_indexes_are_checked(repo):
    repo.write({"CLAUDE.md": "Run `src/main.py`.\n"}, index("- [A](reference_a.md) is about `src/main.py`"))
    found = remove(citing(repo, "Nothing."), "src/main.py").findings()
    assert found == ["dead-path CLAUDE.md:1", "dead-path MEMORY.md:1"]


def test_a_dead_link_stays_a_broken_link_with_the_same_fix(repo):
    citing(repo, "See [the parser](../src/feed/parser.py).")
    move(repo, "src/feed/parser.py", "src/reader.py").commit("2026-05-25")
    assert repo.findings() == ["broken-link reference_a.md:6"]
    assert last_commit(repo) in messages(repo)[0]
    assert fixed(repo) == "See [the parser](../src/reader.py)."


def test_a_symbol_is_followed_to_the_commit_that_removed_it(repo):
    citing(repo, "Tune `MAX_RETRIES`.\nIt raises `SocketTimeoutError`.")
    repo.write({"src/feed/retry.py": "\n", "src/limits.py": "MAX_RETRIES = 4\n"}).commit("2026-05-22")
    assert messages(repo) == []
    repo.write({"src/limits.py": "\n", "src/feed/parser.py": "\n", "README.md": "MAX_RETRIES"}).commit(
        "2026-05-25"
    )
    assert messages(repo) == [f"`MAX_RETRIES` was removed from `src/limits.py` {last_commit(repo)}"]
    assert messages(repo.write({"src/new.py": "print(MAX_RETRIES)\n"})) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#\n" * 5 + PARSER, None),
        (PARSER.replace("(text):", "(text, strict):"), None),
        (PARSER.replace("\n", "\r\n"), None),
        ("#\n" * 6 + PARSER, "is now on line 10; it moved"),
        ("#\n" * 6 + PARSER.replace("(text):", "(text, strict):"), "is now on line 10; it moved"),
        ("#\n" * 6 + PARSER.replace("def parse_feed(text):", "if broken:"), "was removed"),
        ("import os\n", "was removed"),
        ("".join(f"other_{number} = 0\n" for number in range(9)), "was removed"),
    ],
)
def test_what_became_of_a_line(repo, text, said):
    citing(repo, "See `parser.py:4`.").write({"src/feed/parser.py": text}).commit("2026-05-25")
    expected = [f"the code cited as `parser.py:4` {said} {last_commit(repo)}"] if said else []
    assert messages(repo.write({"src/main.py": "\n"}).commit()) == expected


def test_a_fixed_number_is_not_taken_for_the_old_one_beside_it(repo):
    lines = [f"value_{number} = {number}\n" for number in range(1, 60)]
    repo.write(
        {"a.py": "".join(lines)}, memory("a", body="First `a.py:4-6`, `a.py:4`.\nThen `a.py:14`.")
    ).commit()
    repo.write({"a.py": "".join(["#\n"] * 10 + lines)}).commit()
    assert fixed(repo) == "First `a.py:14-16`, `a.py:14`.\nThen `a.py:24`."


def test_a_citation_keeps_its_age_when_it_moves_to_a_sub_index(repo):
    notes = "Retries are in `src/feed/retry.py`, and parsing starts at `src/feed/parser.py:4`."
    repo.write(CODE, memory("a"), index("- [A](reference_a.md)", "", notes)).commit("2026-05-20")
    remove(repo.write(SHIFTED).commit("2026-05-22"), "src/feed/retry.py")
    before = messages(repo.write({"src/main.py": ""}).commit("2026-05-27"))
    assert len(before) == 2
    repo.write(index("- [A](reference_a.md)", "- [More](INDEX-more.md)"), {"memory/INDEX-more.md": notes})
    assert messages(repo) == before == messages(repo.commit())


def test_a_name_of_a_package_that_was_once_committed_is_not_the_projects(repo):
    repo.write({"node_modules/feeds/index.js": "export function readFeed() {}\n"})
    assert messages(remove(citing(repo, "Call `readFeed()`."), "node_modules")) == []


def test_a_dead_symbol_is_a_warning_until_its_removal_is_committed(repo):
    def levels():
        return [finding["severity"] for finding in repo.json("check")["findings"]]

    citing(repo, "Raise `MAX_RETRIES`.").write({"src/feed/retry.py": ""})
    assert levels() == ["warning"]
    repo.commit()
    assert levels() == ["info"]
