"""What a dialect supplies, and what a store's settings add to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from memlint.dialects.levels import Levels
from memlint.dialects.outline import Outline, Request, plain_outline
from memlint.dialects.traits import Signs
from memlint.model.document import Role
from memlint.model.finding import Severity
from memlint.model.settings import IndexLimits, Policy

if TYPE_CHECKING:
    from datetime import date

    from memlint.dialects.file import MemoryFile


class FileSettings(Struct, frozen=True):
    """All that reading a file depends on, besides its path and bytes. The cache is keyed by it."""

    dialect: str
    # More values for `type`.
    types: tuple[str, ...] = ()
    has_schema: bool = False
    index: IndexLimits = IndexLimits()
    # From `.memory-config.json`. The longest pattern comes first.
    type_inference: tuple[tuple[str, str], ...] = ()
    skip_patterns: tuple[str, ...] = ()
    # The rule set's fingerprint.
    rules: str = ""
    # The store's path from the configuration's folder, which a house rule's `path` starts at.
    folder: str = "."


class Scattered(Struct, frozen=True):
    """Says which files are a dialect's own, wherever in a project they lie. They form one store.

    They are checked, and are no memories: `stale`, `show`, `mv` and the like pass them by.
    """

    # What to call one of them.
    noun: str
    # Given a folder's path, which ends as in `/docs/`, and its files' names: those that may be its own.
    candidates: Callable[[str, set[str]], Iterable[str]]
    # Given a candidate's name and a way to read it: whether it is.
    confirm: Callable[[str, Callable[[], bytes]], bool] = lambda _name, _read: True
    # Results name each file, and not the store.
    listed_by_file: bool = False
    role: Role = "instructions"


class Dialect(Struct, frozen=True, kw_only=True):
    name: str
    # The rules that apply, each with its level.
    rules: Levels
    # Added to the help for a file that lacks what every memory has.
    how_to_exempt: str = ""
    # A lower level for the faults that a rule's `minor_if` picks.
    minor: dict[str, Severity] = {}

    # Which files are its own. Either a folder, which holds the file `marker` or whose files it `fits`,
    marker: str | None = None
    fits: Callable[[Signs], bool] = lambda _signs: False
    # or files that are scattered over the project.
    scattered: Scattered | None = None
    is_markdown: bool = True

    policy: Policy = Policy(lookups=("path", "stem"))
    # Fills in the file's `Document` from its fields. Type, description, owner and links are there.
    describe: Callable[[MemoryFile], None] = lambda _file: None
    # The JSON Schema of its fields, in `grammar/`, and the fields of that schema that it leaves free.
    schema: str | None = None
    free_keys: tuple[str, ...] = ()
    # Fields under `metadata:` mean the same as at the top.
    nests: bool = False
    has_index: bool = False
    # The body holds observations and typed relations.
    structured_body: bool = False
    # The role of a file that only looks like a memory, once its fields are read.
    other_role: Callable[[MemoryFile], Role | None] = lambda _file: None
    # Whether a file that has this name needs no frontmatter.
    may_be_bare: Callable[[str], bool] = lambda _name: False
    # The fields that a file's path implies.
    implied: Callable[[str, FileSettings], dict[str, str]] = lambda _path, _settings: {}
    # The fields to propose for a file that has none, given a description.
    starter: Callable[[MemoryFile, str], dict[str, str]] = lambda _file, _description: {}
    # The name, fields and body of the file that `memlint new` writes.
    outline: Callable[[Request, date], Outline] = plain_outline
    # The list field that holds search terms.
    keywords: str = "keywords"
    # The types whose body has a statement, a Why and a How to apply.
    reasoned_types: tuple[str, ...] = ()
    # Keys that are in use, though the schema leaves them free, and so are no misspelling.
    other_keys: frozenset[str] = frozenset()
    # Keys that belong to another tool, each with the one that this format has in its place.
    mistaken_keys: tuple[tuple[str, str], ...] = ()

    @property
    def role(self) -> Role:
        """What each of its files is, unless its name makes it an index or exempt."""
        return self.scattered.role if self.scattered else "memory"
