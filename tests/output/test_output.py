"""Findings as text, as JSON and through the Python API."""

import re
from datetime import date

import pytest

import memlint

from kit import index, memory, page

TYPO = memory("a", "depends-on: [hsots]") | memory("hosts")


def test_text_shows_the_place_the_source_line_and_a_suggestion(repo):
    done = repo.write(TYPO).run("check")
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.splitlines() == [
        "memory/reference_a.md:5:14: error[missing-dependency] `a` depends on `hsots`, which does not exist",
        "  5 | depends-on: [hsots]",
        "    |              ^^^^^",
        "    = help: did you mean `hosts`?",
        "",
        "Checked 2 files in memory (governed): 1 error.",
    ]


def test_a_clean_store_gets_one_line(repo):
    assert repo.write(memory("a")).run("check") == (
        0,
        "Checked 1 file in memory (governed): no problems.\n",
        "",
    )


@pytest.mark.parametrize(("before", "indent"), [("日本 ", 5), ("a\tb ", 4), ("word " * 999, 41)])
def test_the_marks_stand_under_the_fault(repo, before, indent):
    lines = repo.write(memory("a", body=f"{before}[[x]]")).run("check").stdout.splitlines()
    assert lines[2] == f"    | {' ' * indent}^^^^^"


def test_infos_and_repeated_warnings_are_counted_and_listed_with_v(repo):
    repo.write(memory("a", body="[[x]] " + "[a](x.md) " * 12), index("- [A](reference_a.md)"))
    short, full = (repo.run("check", "--dialect", "claude", *more).stdout for more in ([], ["-v"]))
    assert [(out.count("[broken-link]"), out.count("[unresolved-wikilink]")) for out in (short, full)] == [
        (10, 0),
        (12, 1),
    ]
    assert "12  warning  broken-link" in short
    assert "12 warnings, 1 info" in short
    assert len(repo.findings("--dialect", "claude", infos=True)) == 13


@pytest.mark.parametrize(("dialect", "statuses"), [("governed", [0, 1, 1]), ("claude", [0, 0, 1])])
def test_fail_on_sets_the_threshold(repo, dialect, statuses):
    repo.write(memory("a", body="[[x]]"), index("- [A](reference_a.md)"))
    levels = ("error", "warning", "info")
    assert [
        repo.run("check", "--dialect", dialect, "--fail-on", one).returncode for one in levels
    ] == statuses


@pytest.mark.parametrize(
    "command",
    [
        *(f"check -v --format {format}" for format in ("text", "json")),
        *(f"stale --all --format {format}" for format in ("text", "json", "markdown", "csv")),
        *(f"graph --format {format}" for format in ("mermaid", "dot", "json", "graphml")),
        *(f"show * --format {format}" for format in ("text", "json")),
    ],
)
def test_nothing_from_a_file_can_drive_the_terminal(repo, command):
    fields = (r'name: "a\e[2J\x9b\a"', "type: user", r'owner: "\e[1m\r"')
    repo.write(page("memory/\x1b[31m\n::error::.md", *fields, body="[[b\x1b[2J\x7f\u202e]]"))
    done = repo.run(*command.split())
    assert done.returncode < 2
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|(?m:^\s*::)", done.stdout + done.stderr)


@pytest.mark.parametrize(("names", "coloured"), [([], False), (["FORCE"], True), (["FORCE", "NO"], False)])
def test_colour_follows_the_environment(repo, monkeypatch, names, coloured):
    for name in names:
        monkeypatch.setenv(f"{name}_COLOR", "1")
    assert ("\x1b[" in repo.write(TYPO).run("check").stdout) == coloured


def test_json_has_the_promised_keys_with_paths_from_the_working_folder(repo):
    result = repo.write(memory("a", "x: 1", "x: 2"), {"src/keep": ""}).commit().json("check", "..", cwd="src")
    [finding] = result["findings"]
    path = "../memory/reference_a.md"
    assert result["stores"] == [{"path": "../memory", "dialect": "governed", "files": 1}]
    assert result["summary"].items() >= {"errors": 1, "warnings": 0, "infos": 0}.items()
    assert finding.keys() >= {"message", "help", "fingerprint"}
    assert finding["related"] == [{"path": path, "line": 5, "column": 1, "message": "first set here"}]
    place = [
        finding[key]
        for key in ("rule", "severity", "path", "line", "column", "end_line", "end_column", "fix")
    ]
    assert place == ["duplicate-key", "error", path, 6, 1, 6, 2, None]


def test_the_api_gives_what_the_command_does_and_prints_nothing(repo, capsys):
    repo.write(TYPO, memory("old", "created: 2026-01-01"))
    result = memlint.check(repo.root / "memory", today=date(2026, 6, 1))
    printed = repo.json("check")["findings"]
    assert [(one.rule, one.path, one.line) for one in result.findings] == [
        (one["rule"], one["path"], one["line"]) for one in printed
    ]
    assert (result.fails(), result.count("warning"), capsys.readouterr()) == (True, 1, ("", ""))
    assert not memlint.check(select=["stale"]).fails()


def test_a_loaded_workspace_can_be_read_and_linted_as_it_would_be_after_an_edit(repo):
    workspace = memlint.load(repo.write(TYPO).root)
    assert [document.label for _, document in workspace.memories()] == ["a", "hosts"]
    after = workspace.with_changes(
        {f"{repo.root}/{path}": text.encode() for path, text in memory("hsots").items()}
    )
    assert [len(memlint.lint(one).findings) for one in (workspace, after)] == [1, 0]


@pytest.mark.parametrize("options", [{"dialect": "note"}, {"select": ["nope"]}, {"config": "gone.toml"}])
def test_the_api_raises_one_kind_of_error(repo, options):
    repo.write(TYPO)
    with pytest.raises(memlint.MemlintError):
        memlint.check(**options)


def test_every_public_name_can_be_imported():
    assert all(getattr(memlint, name) for name in memlint.__all__)


def messy(count):
    return [
        page(
            f"memory/user_m{n}.md",
            f"name: M {n}",
            "description: Rule: do",
            "type: user",
            "keywords: x",
            f"depends-on: x{n}",
            "owner: a",
            body=f"[[y{n}]] [z](z{n}.md)",
        )
        for n in range(count)
    ]


def test_a_long_run_fits_a_few_screens_and_ends_with_a_table(repo):
    lines = repo.write(*messy(100)).run("check").stdout.splitlines()
    table = repo.run("check", "--statistics").stdout.splitlines()
    assert len(lines) < 170
    assert lines[-3 - len(table) : -3] == table
    assert ["100", "error", "invalid-frontmatter", "--fix", "fixes", "all"] in map(str.split, table)
    assert all(any(f"[{row.split()[2]}]" in line for line in lines) for row in table)
    assert len(repo.run("check", "--format", "concise").stdout.splitlines()) == 601 + 2


def test_one_cause_is_one_block(repo):
    out = repo.write(memory("a"), page("memory/user_b.md", "type: user")).run("check").stdout
    assert (out.count("[missing-field]"), "`description` is missing" in out, "2 errors" in out) == (
        1,
        True,
        True,
    )
