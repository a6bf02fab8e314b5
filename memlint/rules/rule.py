"""The shape of a rule.

A rule is a generator function. Its docstring is its manual page, and its `bad` and `good` examples are
both shown there and run as its tests. It does no I/O and never asks which dialect it is in: a dialect names
the rules that apply to it, and supplies data.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING, Any, Literal, Required, TypedDict, Unpack

from msgspec import Struct

from memlint.model.document import Document
from memlint.model.finding import Fault, RuleText, Safety, Severity
from memlint.model.settings import Level

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView
    from memlint.dialects.dialect import Dialect
    from memlint.dialects.file import MemoryFile

Faults = Iterator[Fault]
StoreFaults = Iterator[tuple[Document, Fault]]
# File names and their text.
Example = dict[str, str]
# Which files a file rule sees: memories whose fields could be read; all memories; all Markdown, the index
# included; or every text file, readable or not.
Scope = Literal["fields", "memory", "markdown", "text"]
# What a rule sees: a `MemoryFile`, a `StoreView`, a `SuppressionUse`, or the records of `schema validate`.
Kind = Literal["file", "store", "suppressions", "records"]


class BadRuleError(Exception):
    """A house rule cannot be used. `key` is the setting at fault, and `number` its table's place."""

    def __init__(self, key: str, message: str, number: int = 0) -> None:
        super().__init__(message)
        self.key = key
        self.number = number


class SuppressionUse(Struct, frozen=True):
    """What a document's suppressions did, once the other rules have run."""

    document: Document
    # Where the names start of the rules that silenced a fault.
    used: set[int]
    # The ids of all rules, and of those that ran and would give the same answer on any day.
    known: Collection[str]
    settled: Collection[str]


class Declaration(TypedDict, total=False):
    """The arguments of the decorators below. `Rule` explains them."""

    bad: Required[Example]
    good: Required[Example]
    before: Example
    dialect: str
    fix: Safety
    needs: Literal["repository", "past"]
    volatile: bool
    once_a_store: bool
    mutual: bool
    spans_writes: bool
    proves: Literal["outdated", "unreachable"]
    minor_if: Callable[[StoreView, Document, Fault], bool]
    check_records: Callable[[Any], Faults]


class Rule(Struct, frozen=True, kw_only=True):
    id: str
    doc: str
    kind: Kind
    check: Callable[[Any], Iterator[Any]]
    scope: Scope = "fields"
    bad: Example = {}
    good: Example = {}
    # The files as they were committed, for a rule that compares with git.
    before: Example = {}
    # The dialect that the examples are in, if not the first that has the rule.
    dialect: str | None = None
    # A house rule's level. That of a built-in rule is each dialect's to give.
    severity: Severity | None = None
    fix: Safety | None = None
    # It reads `view.repository`, or the earlier versions in `store.previous`.
    needs: Literal["repository", "past"] | None = None
    # It depends on the date or on git, so a suppression that is idle today may be needed tomorrow.
    volatile: bool = False
    # The fault is the store's, whichever file it is shown on.
    once_a_store: bool = False
    # The fault is as much that of its related file.
    mutual: bool = False
    # An agent settles it with its next write, so the hook waits until the agent stops.
    spans_writes: bool = False
    # What it shows of a memory, where an agent should hear that as a conversation starts.
    proves: Literal["outdated", "unreachable"] | None = None
    # Picks the faults that take a dialect's `minor` level, where it has one for this rule.
    minor_if: Callable[[StoreView, Document, Fault], bool] | None = None
    # What a store rule looks for under `schema validate`, if it runs there too.
    check_records: Callable[[Any], Faults] | None = None

    def level_in(self, dialect: Dialect) -> Level | None:
        """Give the default level, or None where the rule does not apply. A house rule is for all memories."""
        return dialect.rules.get(self.id) or (self.severity if dialect.role == "memory" else None)

    @property
    def summary(self) -> str:
        return self.doc.strip().partition("\n")[0]

    @property
    def text(self) -> RuleText:
        paragraphs = [" ".join(paragraph.split()) for paragraph in self.doc.strip().split("\n\n")[1:]]
        return RuleText(self.id, self.summary, paragraphs, self.fix)


def file_rule(
    rule_id: str, scope: Scope = "fields", **declared: Unpack[Declaration]
) -> Callable[[Callable[[MemoryFile], Faults]], Rule]:
    """Make a rule that sees one file. It runs in a worker and is cached, so it may depend on nothing else."""
    return _decorator(rule_id, "file", declared, scope)


def store_rule(
    rule_id: str, **declared: Unpack[Declaration]
) -> Callable[[Callable[[StoreView], StoreFaults]], Rule]:
    """Make a rule that sees every document's record, the date and the resolved links."""
    return _decorator(rule_id, "store", declared)


def suppression_rule(
    rule_id: str, **declared: Unpack[Declaration]
) -> Callable[[Callable[[SuppressionUse], Faults]], Rule]:
    """Make a rule that runs after all others, on each document that has a suppression."""
    return _decorator(rule_id, "suppressions", declared)


def records_rule(rule_id: str, **declared: Unpack[Declaration]) -> Callable[[Callable[[Any], Faults]], Rule]:
    """Make a rule of `schema validate`."""
    return _decorator(rule_id, "records", declared)


def _decorator(
    rule_id: str, kind: Kind, declared: Declaration, scope: Scope = "fields"
) -> Callable[[Any], Rule]:
    return lambda check: Rule(
        id=rule_id, doc=check.__doc__ or "", kind=kind, check=check, scope=scope, **declared
    )
