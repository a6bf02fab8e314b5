import json
import subprocess
import sys

import pytest

from kit import memory, page

A, B = "memory/reference_a.md", "memory/reference_b.md"
PAIR = memory("a", "depends-on: [b]"), memory("b")
BROKEN = memory("a", body="See [it](gone.md).")
TOKEN = "ghp_" + "aB3dE5fG7hI9jK1lM2nO4pQ6rS8tU0vWxYz1"


def place(diagnostic):
    start, end = diagnostic["range"]["start"], diagnostic["range"]["end"]
    return start["line"], start["character"], end["character"]


@pytest.mark.parametrize(("offered", "column"), [([], 4), (["utf-8"], 6), (["utf-32"], 3)])
def test_positions_are_in_the_units_that_the_editor_offers(repo, start, offered, column):
    repo.write(memory("a"))
    editor = start(capabilities={"general": {"positionEncodings": offered}} if offered else {})
    editor.type(A, "\ufeff" + memory("a", body="\f🔥 [it](gone.md)")[A].replace("\n", "\r\n"))
    (found,) = editor.shows(A, "broken-link")
    assert (place(found), found["severity"], found["source"]) == ((5, column, column + 13), 1, "memlint")


def test_an_edit_shows_what_it_breaks_in_a_closed_file_until_it_is_discarded(repo, start):
    repo.write(*PAIR)
    editor = start()
    editor.type(B, repo.read(B).replace("name: b", "name: c"))
    assert place(editor.shows(A, "missing-dependency")[0]) == (4, 13, 14)
    editor.close(B)
    editor.shows(A)


def test_a_new_file_is_checked_before_it_is_saved(repo, start):
    repo.write(PAIR[0])
    editor = start()
    editor.type(A)
    editor.shows(A, "missing-dependency")
    editor.type(B, PAIR[1][B])
    editor.shows(A)
    editor.type("CLAUDE.md", "@docs/gone.md\n")
    editor.shows("CLAUDE.md", "broken-import")
    editor.close(B)
    editor.shows(A, "missing-dependency")


def test_it_follows_the_disk_without_being_told(repo, start):
    repo.write(*PAIR)
    editor = start()
    editor.type(A)
    editor.shows(A)
    repo.write({B: repo.read(B).replace("name: b", "name: c")})
    editor.shows(A, "missing-dependency")
    repo.write({"memory/reference_new.md": PAIR[1][B]})
    editor.shows(A)
    (repo.root / "memory/reference_new.md").unlink()
    editor.shows(A, "missing-dependency")


def test_it_follows_cited_code_and_commits(repo, start):
    repo.write(memory("a", body="Call `parse_feed()`."), {"src/feed.py": "def parse_feed():\n    pass\n"})
    repo.commit()
    editor = start()
    editor.type(A)
    editor.shows(A)
    repo.write({"src/feed.py": "def read_feed():\n    pass\n"})
    (before,) = editor.shows(A, "dead-symbol")
    commit = repo.commit().git("rev-parse", "HEAD").stdout[:7]
    assert commit not in before["message"]
    editor.diagnostics(A, lambda found: found and commit in found[0]["message"])


def test_what_could_not_be_checked_is_logged(repo, start):
    repo.write(memory("a", body="See `src/feed.py`."))
    editor = start()
    editor.type(A)
    logged = editor.wait(lambda message: message.get("method") == "window/logMessage")
    assert "was not checked" in logged["params"]["message"]


def test_it_follows_registries_saved_or_not(repo, start):
    repo.write(memory("a", "owner: ines"), {"registries/owners.md": "- jonas\n"}).commit()
    editor = start()
    editor.type(A)
    editor.shows(A, "unregistered-owner")
    repo.write({"registries/owners.md": "- ines\n"})
    editor.shows(A)
    editor.type("registries/owners.md", "- mei\n")
    editor.shows(A, "unregistered-owner")


def test_it_follows_house_rules_and_the_baseline(repo, start):
    repo.write(memory("a"))
    editor = start()
    editor.type(A)
    editor.shows(A)
    rule = '[[rule]]\nid = "no-wiki"\nmessage = "name the page"\nmust-not-match = "wiki"\n'
    repo.write({"memlint.toml": rule})
    editor.shows(A, "no-wiki")
    repo.run("check", "--write-baseline", "known.json")
    repo.write({"memlint.toml": f'baseline = "known.json"\n{rule}'})
    editor.shows(A)
    repo.write({"known.json": '{"version": 1, "findings": []}'})
    editor.shows(A, "no-wiki")


def test_a_broken_configuration_is_shown_on_its_line_and_the_last_good_one_applies(repo, start):
    repo.write(BROKEN, {"memlint.toml": '[rules]\nbroken-link = "warning"\n'})
    editor = start()
    editor.type(A)
    editor.shows(A, "broken-link")
    editor.type("memlint.toml", '[rules]\nbroken-lnk = "off"\n')
    (problem,) = editor.shows("memlint.toml", None)
    assert (place(problem), "did you mean" in problem["message"]) == ((1, 0, 18), True)
    editor.type(A, repo.read(A) + "And [this](lost.md).\n")
    assert [one["severity"] for one in editor.shows(A, "broken-link", "broken-link")] == [2, 2]
    editor.type("memlint.toml", '[rules]\nbroken-link = "off"\n')
    editor.shows("memlint.toml")
    editor.shows(A)


def test_a_configuration_that_is_broken_from_the_start_is_announced(repo, start):
    repo.write(BROKEN, {"memlint.toml": "\n[rules\n"})
    editor = start()
    editor.type(A)
    editor.wait(lambda _: editor.shown)
    assert "memlint.toml:2: not valid TOML" in editor.shown[0]
    repo.write({"memlint.toml": ""})
    editor.shows(A, "broken-link")
    assert (editor.shows("memlint.toml"), len(editor.shown)) == ([], 1)


def test_it_is_silent_on_other_markdown(repo, start):
    others = {"README.md": "[x](gone.md)\n", **page("docs/a.md", "title: A: b", body="[x](gone.md)")}
    others |= {"old/CLAUDE.md": "@gone.md\n"}
    repo.write(BROKEN, others, {"memlint.toml": 'exclude = ["old/"]\n'}).commit()
    editor = start()
    editor.tell(
        "textDocument/didOpen",
        textDocument={"uri": "untitled:1", "languageId": "markdown", "version": 1, "text": "[x](gone.md)"},
    )
    for name in others:
        editor.type(name)
        editor.shows(name)
    assert editor.at("hover", "README.md", "go|ne") is None
    assert not any(editor.published.values())


def test_several_folders_and_a_file_outside_them(repo, start):
    for folder in ("one", "two", "outside"):
        repo.write({f"{folder}/{A}": BROKEN[A]})
    repo.write({"two/memlint.toml": '[rules]\nbroken-link = "info"\n', f"outside/{B}": PAIR[1][B]})
    folders = [{"uri": (repo.root / name).as_uri(), "name": name} for name in ("one", "two")]
    editor = start(rootUri=None, workspaceFolders=folders)
    for folder, severity in (("one", 1), ("two", 3), ("outside", 1)):
        editor.type(f"{folder}/{A}")
        assert editor.shows(f"{folder}/{A}", "broken-link")[0]["severity"] == severity
    editor.close(f"outside/{A}")
    editor.shows(f"outside/{A}")
    editor.close(f"two/{A}")
    editor.tell("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folders[1:]})
    editor.shows(f"two/{A}")
    assert editor.published[editor.uri(f"one/{A}")]


def test_files_are_named_as_the_editor_reaches_them(repo, start):
    repo.write(*PAIR, {"AGENTS.md": "Be brief.\n"}).commit()
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (link := repo.root.parent / "the link").symlink_to(repo.root)
    editor = start(root=link)
    editor.type(B, repo.read(B).replace("name: b", "name: c"))
    editor.shows(A, "missing-dependency")
    editor.type("CLAUDE.md", "See [it](gone.md).\n")
    editor.shows("CLAUDE.md", "broken-link")


def test_no_secret_is_shown(repo, start):
    repo.write(page(B, "name: b", f"description: Use {TOKEN}", "type: reference", f"owner: {TOKEN}"))
    editor = start()
    editor.type(A, memory("a", "owner: ", body=f"[[b]] [it]({TOKEN}.md) [[")[A])
    editor.wait(lambda _: editor.published.get(editor.uri(B)))
    answers = [editor.at("hover", A, "[[|b"), editor.at("completion", A, " [[|\n"), editor.actions(A)]
    answers.append(editor.at("completion", A, "owner: |"))
    said = json.dumps([answers, editor.published])
    assert "**b**" in said and "secret" in said and TOKEN[4:12] not in said


def test_a_file_can_be_typed_letter_by_letter(repo, start):
    repo.write(*PAIR)
    editor = start()
    text = memory("a", 'depends-on: ["b"]', "metadata:", "  domain:", "    - x", body="\0\ud83d [[b#c|d]]")[A]
    for length in range(len(text) + 1):
        editor.type(A, text[:length])
        for request in ("completion", "hover", "definition"):
            position = {"line": text.count("\n", 0, length), "character": 999}
            answer = editor.ask(
                f"textDocument/{request}", textDocument={"uri": editor.uri(A)}, position=position
            )
            assert "error" not in answer, text[:length]
        assert editor.actions(A) is not None
    editor.type(A, BROKEN[A])
    editor.shows(A, "broken-link")
    assert editor.shown == []


def test_it_outlives_a_malformed_message_and_ends_when_asked(repo, start):
    repo.write(BROKEN)
    editor = start()
    editor.tell("textDocument/didChange", textDocument=7)
    editor.type(A)
    editor.shows(A, "broken-link")
    editor.ask("shutdown")
    editor.tell("exit")
    assert editor.process.wait(20) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_flat(repo, start):
    repo.write(*PAIR).commit()
    editor = start()

    def kibibytes_after(numbers):
        for number in numbers:
            editor.type(A, memory("a", f"key{number}: 1", body=f"See [it](gone{number}.md).")[A])
            editor.diagnostics(A, lambda found, number=number: f"gone{number}.md" in str(found))
        with open(f"/proc/{editor.process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmRSS"))

    settled = kibibytes_after(range(100))
    assert kibibytes_after(range(100, 600)) - settled < 500


def test_help_does_not_import_pygls():
    script = "import sys; from memlint.cli import run; run(['--help']); sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
