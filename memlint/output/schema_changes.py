"""`schema diff`, as text."""

from collections import Counter

from memlint.parse.quoting import counted, quoted
from memlint.queries.schema_changes import Comparison
from memlint.schema.evolution.impact import IMPACTS


def render(comparison: Comparison) -> str:
    lines = []
    for change in sorted(comparison.changes, key=lambda change: -IMPACTS.index(change.impact)):
        details = change.details
        if change.possible_rename:
            details = [*details, f"possibly a rename to {quoted(change.possible_rename, 130)}"]
        line = f"{change.impact:<11}  {change.op:<15}  {change.target}"
        lines.append(f"{line}: {'; '.join(details)}" if details else line)
    if lines:
        lines.append("")
    for path, messages in comparison.reasons.items():
        lines += (f"{path}: {message}" for message in messages)
    if comparison.reasons:
        lines.append("")
    return "\n".join([*lines, _summary(comparison)]) + "\n"


def _summary(comparison: Comparison) -> str:
    counts = Counter(change.impact for change in comparison.changes)
    by_impact = ", ".join(f"{counts[impact]:,} {impact}" for impact in reversed(IMPACTS) if counts[impact])
    summary = f"{counted(len(comparison.changes), 'change')}: {by_impact}." if counts else "No changes."
    if comparison.memories is None:
        return summary
    tried = counted(comparison.memories, "memory", "memories")
    return f"{summary} {len(comparison.failing_files):,} of {tried} would stop passing."
