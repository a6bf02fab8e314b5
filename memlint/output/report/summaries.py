"""The figures of the report's overview, and the counts behind its charts."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from msgspec import Struct

from memlint.analysis.freshness import DUE_WITHIN
from memlint.model.finding import SEVERITIES, Finding, Severity
from memlint.parse.quoting import counted
from memlint.queries.health import CONDITIONS, Health, Memory

_STATUSES = ("stale", "due", "fresh", "never", "unknown")
# The last day of each column of the freshness chart.
_AGES = (7, 14, 30, 60, 90, 180, 365)
_FACETS: dict[str, Callable[[Memory], Iterable[str]]] = {
    "owner": lambda memory: [memory.owner],
    "domain": lambda memory: memory.domains or [""],
    "type": lambda memory: [memory.type],
}


class Tile(Struct, frozen=True):
    label: str
    figure: str
    note: str
    tone: str
    # The state of the page that lists just what it counts.
    state: dict[str, str]


class RuleCount(Struct, frozen=True):
    rule: str
    severity: Severity
    findings: int
    # How many have a fix of each kind.
    safe: int
    unsafe: int


class Group(Struct, frozen=True):
    """One bar of a chart."""

    value: str
    counts: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    @property
    def to_fix(self) -> int:
        return self.total - self.counts["healthy"]

    def segments(self, whole: int) -> Iterator[tuple[str, float, float]]:
        """Each colour, where it starts and how long it is, in percent of `whole`."""
        start = 0
        for tone, count in self.counts.items():
            if count:
                yield tone, round(100 * start / whole, 2), round(100 * count / whole, 2)
                start += count


def tiles(health: Health) -> list[Tile]:
    total = len(health.memories)
    healthy = sum(memory.condition == "healthy" for memory in health.memories)
    statuses = Counter(memory.status for memory in health.memories)
    drifted = sum(bool(memory.drift) for memory in health.memories)
    # Rounded down, so that 100% means all.
    share = f"{100 * healthy // total}%" if total else "–"
    out_of = f"{healthy:,} of {counted(total, 'memory', 'memories')}"
    due = f"{statuses['due']:,} due within {DUE_WITHIN} days"

    def tile(label: str, count: int, note: str, tone: str, **state: str) -> Tile:
        return Tile(label, f"{count:,}", note, tone if count else "plain", state)

    def severity(label: str, level: str) -> Tile:
        paths = [finding.path for finding, _ in health.findings if finding.severity == level]
        note = f"in {counted(len(set(paths)), 'file')}" if paths else "none found"
        return tile(label, len(paths), note, level, view="findings", severity=level)

    return [
        Tile("Healthy", share, out_of, "healthy", {"view": "memories", "show": "healthy"}),
        severity("Errors", "error"),
        severity("Warnings", "warning"),
        tile("Drifted", drifted, "cite code that changed", "drifted", view="memories", show="drifted"),
        tile("Stale", statuses["stale"], due, "stale", view="memories", show="stale"),
        tile("Near-duplicates", len(health.duplicates), "pairs of similar text", "info", view="duplicates"),
    ]


def rule_counts(findings: Iterable[Finding]) -> list[RuleCount]:
    """The findings of each rule: errors first, and within a severity the commonest."""
    groups: dict[tuple[str, Severity], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.severity), []).append(finding)
    counts = []
    for (rule, severity), group in groups.items():
        fixes = Counter(one.fix for one in group)
        counts.append(RuleCount(rule, severity, len(group), fixes["safe"], fixes["unsafe"]))
    return sorted(counts, key=lambda one: (SEVERITIES.index(one.severity), -one.findings, one.rule))


def breakdowns(memories: list[Memory]) -> dict[str, list[Group]]:
    """Group the memories.

    By owner, domain and type, where those are in use. The group with the most to fix comes first.
    """
    found = {}
    for facet, values_of in _FACETS.items():
        counts = Counter((value, memory.condition) for memory in memories for value in values_of(memory))
        groups = [_group(value, CONDITIONS, counts) for value in sorted({value for value, _ in counts})]
        if facet == "type" or any(group.value for group in groups):
            found[facet] = sorted(groups, key=lambda group: (-group.to_fix, -group.total))
    return found


def ages(memories: list[Memory]) -> list[Group]:
    labels = [*(f"{before + 1}–{last}" for before, last in pairwise((-1, *_AGES))), f"{_AGES[-1] + 1}+"]
    counts = Counter(
        ("No date" if memory.age is None else labels[bisect_left(_AGES, memory.age)], memory.status)
        for memory in memories
    )
    undated = ["No date"] if any(memory.age is None for memory in memories) else []
    return [_group(label, _STATUSES, counts) for label in labels + undated]


def _group(value: str, tones: Iterable[str], counts: Counter[tuple[str, str]]) -> Group:
    return Group(value, {tone: counts[value, tone] for tone in tones})
