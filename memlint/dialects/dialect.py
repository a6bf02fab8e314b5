"""What a dialect supplies, and what a store's settings add to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from memlint.model.finding import Severity
from memlint.model.settings import DialectName, IndexLimits, Policy

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile


class FileSettings(Struct, frozen=True):
    """All that reading a file depends on, besides its path and bytes. The cache is keyed by it."""

    dialect: DialectName
    # More values for `type`.
    types: tuple[str, ...] = ()
    has_schema: bool = False
    index: IndexLimits = IndexLimits()
    # From `.memory-config.json`. The longest pattern comes first.
    type_inference: tuple[tuple[str, str], ...] = ()
    skip_patterns: tuple[str, ...] = ()


class Dialect(Struct, frozen=True, kw_only=True):
    name: DialectName
    policy: Policy
    # Fills in the file's `Document` from its fields.
    describe: Callable[[MemoryFile], None]
    # The JSON Schema of its fields, in `grammar/`.
    schema: str | None = None
    # Fields under `metadata:` mean the same as at the top.
    nests: bool = False
    has_index: bool = False
    # The body holds observations and typed relations.
    structured_body: bool = False
    # Whether a file that has this name is no memory, and whether it is one that needs no frontmatter.
    skips: Callable[[str, FileSettings], bool] = lambda _name, _profile: False
    may_be_bare: Callable[[str], bool] = lambda _name: False
    # The fields that a file's path implies.
    implied: Callable[[str, FileSettings], dict[str, str]] = lambda _path, _profile: {}
    # The fields to propose for a file that has none, given a description.
    starter: Callable[[MemoryFile, str], dict[str, str]] = lambda _file, _description: {}
    # The list field that holds search terms.
    keywords: str = "keywords"
    # The types whose body has a statement, a Why and a How to apply.
    reasoned_types: tuple[str, ...] = ()
    # Of a wrong value in a field that is not required, where that is less than the rule's.
    optional_severity: Severity | None = None
    # Keys that are in use, though the schema leaves them free, and so are no misspelling.
    other_keys: frozenset[str] = frozenset()
