"""A `Fault` is what a rule yields. A `Finding` is what a user gets: a fault with its place and edits."""

from collections.abc import Iterable, Mapping, Sequence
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


class SameCause(Struct, array_like=True):
    """Another rule's fault that says the same better."""

    rule: str
    # None stands for any subject.
    subject: str | None = None
    # Relative to the store. None is the same file.
    path: str | None = None


class Fault(Struct, array_like=True):
    span: Span
    message: str
    help: str | None = None
    # What tells this fault from the rule's others in the file. Baselines keep it, so it holds no line
    # number and no count.
    subject: str = ""
    # What fixes it, all together.
    edits: tuple[Fix, ...] = ()
    related: Pointer | None = None
    # In place of the dialect's level. The configuration still wins.
    severity: Severity | None = None
    # If one of these is reported, this fault is dropped, and that one takes the higher severity.
    yields_to: tuple[SameCause, ...] = ()
    # Text output shows a rule's faults with one cause as one block.
    cause: str = ""
    # For a fault that involves several memories: their names. It is new to a ratchet if any of them is.
    parts: tuple[str, ...] = ()
    # Filled in by the engine.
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
    # The file's absolute path, and the offsets in its text.
    file: str = ""
    span: Span = (0, 0)
    # As in `Fault`.
    subject: str = ""
    edits: tuple[Fix, ...] = ()
    cause: str = ""


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


class RuleText(Struct, frozen=True):
    """What a rule says of itself."""

    id: str
    summary: str
    explanation: list[str]
    fix: Safety | None


class StoreSummary(Struct, frozen=True):
    path: str
    dialect: str
    files: int
    # For cards: how many are in each tier today.
    tiers: dict[str, int] | None = None


class Result(Struct, frozen=True):
    stores: Sequence[StoreSummary]
    findings: Sequence[Finding]
    # Schema and records files, which are named one by one.
    other_files: Sequence[str] = ()
    # Findings left out because a baseline or an earlier commit has them.
    known: int = 0
    # By id, the rules that have a finding.
    rules: Mapping[str, RuleText] = {}
    # What could not be looked at, a line each.
    notes: Sequence[str] = ()

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, level: Severity = "error") -> bool:
        """Whether any finding is at or above `level`."""
        failing = SEVERITIES[: SEVERITIES.index(level) + 1]
        return any(finding.severity in failing for finding in self.findings)
