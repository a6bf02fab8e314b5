"""Instruction files: the memory that people write, and that loads in every conversation."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect, Scattered
from memlint.dialects.levels import HARMLESS, MARKDOWN, Levels
from memlint.model.syntax import Text
from memlint.parse.globs import split_patterns
from memlint.parse.imports import read_imports
from memlint.parse.links import is_markdown
from memlint.parse.source import line_at

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

NAMES = frozenset({"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"})
RULES_FOLDER = "/.claude/rules/"
_RULES: Levels = MARKDOWN | {
    "unreadable-file": "warning",
    "invalid-frontmatter": "warning",
    "misspelled-field": "warning",
    "broken-import": "warning",
    "unmatched-glob": "warning",
}


def _candidates(folder: str, names: set[str]) -> Iterable[str]:
    return filter(is_markdown, names) if RULES_FOLDER in folder else NAMES & names


def _describe(file: MemoryFile) -> None:
    file.document.imports = read_imports(file.text, file.markdown, file.body_start)
    if RULES_FOLDER not in f"/{file.path}":
        # Only a rule file's fields mean anything.
        file.frontmatter, file.document.opaque = None, False
    elif file.frontmatter and file.frontmatter.root:
        # Claude Code reads a key's value that only lacks quotes, such as `**/*.ts`, but not a list's item.
        lines = (file.text[line_at(file.text, one.start)[0]] for one in file.frontmatter.repairs)
        if all(first.isalpha() for first in lines):
            file.frontmatter.error = None
        if paths := file.fields.get("paths"):
            nodes = paths.value if isinstance(paths.value, list) else [paths]
            values = [(node.value, node.span) for node in nodes if isinstance(node.value, str)]
            file.document.globs = [
                Text(one, *span) for value, span in values for one in split_patterns(value)
            ]


INSTRUCTIONS = Dialect(
    name="instructions",
    rules=_RULES,
    minor=HARMLESS | dict.fromkeys(("broken-link", "broken-import", "unmatched-glob"), "info"),
    scattered=Scattered("instruction file", _candidates),
    describe=_describe,
    schema="instructions",
    mistaken_keys=(("globs", "paths"),),
)
