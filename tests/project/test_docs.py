"""The manual says what the product does: its commands are run, its links followed, its tables derived."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from memlint.cli import memlint

from kit import PROJECT

PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def as_pattern(output):
    """A line of `…` stands for any lines."""
    lines = (
        r"(?:.*\n)*?" if line.strip() == "…" else re.escape(line.rstrip()) + r" *\n"
        for line in output.splitlines()
    )
    return "".join(lines) + r"\s*"


@pytest.fixture
def in_examples(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(shutil.copytree(PROJECT / "examples", tmp_path / "examples"))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_commands_print_what_the_page_shows(page, in_examples, tmp_path):
    """A page is followed in one shell: a `cd` holds for the commands after it."""
    folder = tmp_path / "folder"
    folder.write_text(str(tmp_path if page.name == "README.md" else Path.cwd()))
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block):
            done = subprocess.run(
                ["bash", "-c", f'cd "$(< "$0")"\n{command}\npwd > "$0"', folder],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            assert re.fullmatch(as_pattern(shown.rstrip()), done.stdout), f"$ {command}\n{done.stdout}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, in_examples):
    for block in blocks(page, "python"):
        done = subprocess.run([sys.executable, "-c", block], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        assert done.stdout.splitlines() == re.findall(r"(?m)^# > (.*)", block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_generated_files_are_current():
    for name, text in runpy.run_path(str(PROJECT / "tools/generate.py"))["generated"]().items():
        assert (PROJECT / name).read_text(encoding="utf-8") == text, "run `make generate`"


def commands(command=memlint, path=()):
    yield path
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*path, name))


@pytest.mark.parametrize("path", list(commands()), ids=" ".join)
def test_every_command_has_help_with_an_example(repo, path):
    done = repo.run(*path, "--help")
    assert done.returncode == 0
    assert re.search(rf"Examples?:\n(?:.*\n)*?.*memlint {' '.join(path)}", done.stdout)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("st", "stale"),
        ("schema comp", "compile"),
        ("check --format sa", "sarif"),
        ("rule index-o", "index-overflow"),
    ],
)
def test_bash_completes(in_examples, typed, offered):
    script = f"""
        eval "$(_MEMLINT_COMPLETE=bash_source memlint)"
        COMP_WORDS=(memlint {typed}) COMP_CWORD={len(typed.split())}
        _memlint_completion memlint
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout.split() == [offered]
