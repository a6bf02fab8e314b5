"""A `Fault` is what a rule yields. A `Finding` is a fault with a severity, a line and a column."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from memlint.model.fix import Fix
from memlint.model.syntax import Span

Severity = Literal["error", "warning", "info"]
Safety = Literal["safe", "unsafe"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


class Pointer(Struct, array_like=True):
    """A second place that a fault involves. `path` is relative to the store; None is the same file."""

    path: str | None
    span: Span
    message: str


class Fault(Struct, array_like=True):
    span: Span
    message: str
    help: str | None = None
    # What tells this fault from the rule's others in the file. Baselines keep it, so it holds no line
    # number and no count.
    subject: str = ""
    fix: Fix | None = None
    related: Pointer | None = None
    # In place of the rule's default. The configuration still wins.
    severity: Severity | None = None
    # A rule that reports the same cause better. While that rule is on, this fault is dropped.
    yields_to: str | None = None
    # Filled in by whoever runs the rule.
    rule: str = ""


class Related(Struct, frozen=True):
    path: str
    line: int
    column: int
    message: str


class Finding(Struct, frozen=True, gc=False):
    """Lines and columns start at 1 and count characters. `end_column` is one past the end."""

    rule: str
    severity: Severity
    # Relative to the working folder.
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    help: str | None
    related: tuple[Related, ...]
    fix: Safety | None
    # Relative to the root of the repository.
    root_path: str
    # Survives moved lines and passing days. No two findings of a run share one.
    fingerprint: str
    # The source line with secrets masked, cut down if it is long, and the column that it starts at.
    excerpt: str
    excerpt_column: int


class StoreSummary(Struct, frozen=True):
    path: str
    dialect: str
    files: int
    # For cards: how many are in each tier today.
    tiers: dict[str, int] | None = None


class Result(Struct, frozen=True):
    stores: Sequence[StoreSummary]
    findings: Sequence[Finding]
    # Schema and records files, which belong to no store.
    other_files: Sequence[str] = ()
    # Findings left out because a baseline or an earlier commit has them.
    known: int = 0

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, level: Severity = "error") -> bool:
        """Whether any finding is at or above `level`."""
        failing = SEVERITIES[: SEVERITIES.index(level) + 1]
        return any(finding.severity in failing for finding in self.findings)
