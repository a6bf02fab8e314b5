"""The shape of a rule.

A rule is a generator function. Its docstring is its manual page, and its `bad` and `good` examples are
both shown there and run as its tests. It does no I/O and never asks which dialect it is in: it declares a
severity for each dialect that it applies to, and the dialect supplies data.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal, Required, TypedDict, Unpack

from msgspec import Struct

from memlint.model.document import Document
from memlint.model.finding import Fault, Safety, Severity

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView
    from memlint.dialects.file import MemoryFile

ERROR: Severity = "error"
WARNING: Severity = "warning"
INFO: Severity = "info"

Severities = dict[str, Severity]
Faults = Iterator[Fault]
StoreFaults = Iterator[tuple[Document, Fault]]
FileCheck = Callable[["MemoryFile"], Faults]
StoreCheck = Callable[["StoreView"], StoreFaults]
# File names and their text.
Example = dict[str, str]
# What a file rule needs: a memory whose fields could be read, any memory, or any file, exempt ones too.
Scope = Literal["fields", "memory", "file"]


class Declaration(TypedDict, total=False):
    # By dialect, or by `xmd` and `records` for files outside stores. The examples are in the first one.
    severities: Required[dict[str, Severity]]
    bad: Required[Example]
    good: Required[Example]
    before: Example
    fix: Safety
    volatile: bool
    once_a_store: bool


class Rule(Struct, frozen=True, kw_only=True):
    id: str
    doc: str
    severities: dict[str, Severity]
    bad: Example
    good: Example
    # The files as they were committed, for a rule that compares with git.
    before: Example = {}
    fix: Safety | None = None
    # It depends on the date or on git, so a suppression that is idle today may be needed tomorrow.
    volatile: bool = False
    # The fault is the store's, whichever file it is shown on.
    once_a_store: bool = False
    check_file: FileCheck | None = None
    scope: Scope = "fields"
    check_store: StoreCheck | None = None

    @property
    def summary(self) -> str:
        return self.doc.strip().partition("\n")[0]

    @property
    def explanation(self) -> list[str]:
        """The paragraphs after the summary."""
        return [" ".join(paragraph.split()) for paragraph in self.doc.strip().split("\n\n")[1:]]


RULES: dict[str, Rule] = {}


def file_rule(
    rule_id: str, scope: Scope = "fields", **declared: Unpack[Declaration]
) -> Callable[[FileCheck], FileCheck]:
    """A rule that sees one file. It runs in a worker and is cached, so it may depend on nothing else."""

    def register(check: FileCheck) -> FileCheck:
        RULES[rule_id] = Rule(id=rule_id, doc=check.__doc__ or "", check_file=check, scope=scope, **declared)
        return check

    return register


def store_rule(rule_id: str, **declared: Unpack[Declaration]) -> Callable[[StoreCheck], StoreCheck]:
    """A rule that sees every document's record, the date and the resolved links."""

    def register(check: StoreCheck) -> StoreCheck:
        RULES[rule_id] = Rule(id=rule_id, doc=check.__doc__ or "", check_store=check, **declared)
        return check

    return register


def declare(rule_id: str, doc: str, **declared: Unpack[Declaration]) -> None:
    """A rule whose faults arise elsewhere, such as in a reader that cannot go on."""
    RULES[rule_id] = Rule(id=rule_id, doc=doc, **declared)


def everywhere(severity: Severity) -> dict[str, Severity]:
    return dict.fromkeys(("governed", "claude", "cards", "notes"), severity)
