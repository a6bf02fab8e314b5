"""Scratch copies of the example stores, for the fuzz targets that need a whole workspace."""

import os
import shutil
import subprocess
import tempfile
from datetime import date
from functools import cache
from pathlib import Path

from memlint.api import load

PROJECT = Path(__file__).resolve().parent.parent
SCRATCH = Path(tempfile.mkdtemp()).resolve()
_FILES = {
    "memlint.toml": "[index]\nmax-lines = 12\n",
    **dict.fromkeys(("CLAUDE.md", ".claude/rules/a.md", ".claude/rules/b.md"), "Use short names.\n"),
}


def changed(store, texts):
    """Derive the workspace of an example store, or of instruction files, with these texts in its folder."""
    folder, workspace = _loaded(store)
    return workspace.with_changes({os.path.normpath(folder / name): text for name, text in texts.items()})


@cache
def _loaded(store):
    root = Path(tempfile.mkdtemp(dir=SCRATCH))
    subprocess.run(["git", "init", "--quiet", root], check=True)
    for name, text in _FILES.items():
        if store == "instructions" or name.endswith(".toml"):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
    if store != "instructions":
        shutil.copytree(PROJECT / "examples", root, dirs_exist_ok=True)
    folder = root if store == "instructions" else root / store
    return folder, load(folder, today=date(2026, 6, 1), cache=False)
