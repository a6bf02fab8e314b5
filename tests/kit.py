"""Builders for small stores, and a way to run memlint on them."""

import io
import json
import os
import re
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from memlint.cli import run
from memlint.rules.examples import TODAY

PROJECT = Path(__file__).parent.parent
MEMLINT = [sys.executable, "-m", "memlint"]
_REASONS = "Tests run first.\n\n**Why:** CI is slow.\n\n**How to apply:** Run them before pushing."


def page(path, *fields, body="Text."):
    """A Markdown file whose fields start on line 2."""
    return {path: "".join(f"{line}\n" for line in ("---", *fields, "---", body))}


def memory(name, *fields, type="reference", body=None):
    """A valid governed memory in `memory/`, whose further fields start on line 5."""
    if body is None:
        body = _REASONS if type in ("feedback", "project") else "Look in the wiki."
    path = f"memory/{type}_{name.replace('-', '_')}.md"
    return page(path, f"name: {name}", "description: A thing to know", f"type: {type}", *fields, body=body)


def card(name, *fields, type="note", status="active", body="Text."):
    """A valid card in `memory/`, whose further fields start on line 6."""
    head = (f"type: {type}", "description: A thing to know", "tags: [one, two]", f"status: {status}")
    return page(f"memory/{name}.md", *head, *fields, body=body)


def saved(folder, name, *fields, body="Text."):
    """A memory as Claude Code saves it, whose further fields start on line 6."""
    nested = (f"  {field}" for field in ("type: project", *fields))
    return page(
        f"{folder}/{name}.md", f"name: {name}", "description: A thing", "metadata:", *nested, body=body
    )


def home_of(root):
    """The folder at home in which Claude Code keeps a project's memory."""
    return Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", re.sub("[^A-Za-z0-9]", "-", str(root)), "memory")


def home_index(folder, *names):
    return {f"{folder}/MEMORY.md": "".join(f"- [{name}]({name}.md)\n" for name in names)}


def index(*lines):
    return {"memory/MEMORY.md": "".join(f"{line}\n" for line in lines)}


class Done(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


class Repo:
    def __init__(self, root):
        self.root = root

    def write(self, *groups):
        for name, content in (item for group in groups for item in group.items()):
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                content if isinstance(content, bytes) else content.encode(errors="surrogateescape")
            )
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *args, stdin="", cwd="."):
        """Run a command in this process."""
        out, err = io.StringIO(), io.StringIO()
        typed = io.TextIOWrapper(io.BytesIO(stdin.encode()))
        with chdir(self.root / cwd), redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", typed):
            status = run([str(arg) for arg in args])
        return Done(status, out.getvalue(), err.getvalue())

    def spawn(self, *args, **options):
        """Run a command in a process of its own."""
        command = [*MEMLINT, *map(str, args)]
        return subprocess.run(
            command, cwd=self.root, capture_output=True, encoding="utf-8", check=False, **options
        )

    def json(self, *args, **options):
        today = () if args[0] == "schema" or "--today" in args else ("--today", TODAY)
        done = self.run(*args, "--format", "json", *today, **options)
        assert done.returncode < 2, done.stderr
        return json.loads(done.stdout)

    def findings(self, *args, infos=False):
        """What `check` finds, as sorted "rule file:line" strings."""
        found = self.json("check", *args)["findings"]
        wanted = [finding for finding in found if infos or finding["severity"] != "info"]
        return sorted(f"{one['rule']} {Path(one['path']).name}:{one['line']}" for one in wanted)

    def git(self, *args, day=TODAY, check=True):
        dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
        return subprocess.run(
            ["git", *args], cwd=self.root, env=os.environ | dates, capture_output=True, text=True, check=check
        )

    def commit(self, day=TODAY):
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=change", day=day)
        return self
