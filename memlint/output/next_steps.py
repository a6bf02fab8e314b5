"""What is left to do in a store that has just been set up, with the command for each kind of work."""

from collections import Counter
from collections.abc import Sequence

from memlint.model.finding import SEVERITIES, Finding
from memlint.output.terminal import aligned
from memlint.parse.quoting import counted
from memlint.workspace.workspace import Workspace

_FIXES = {"safe": "memlint check --fix", "unsafe": "memlint check --fix --unsafe-fixes"}
_COMMANDS = {
    **dict.fromkeys(("index-overflow", "index-near-limit", "unindexed"), "memlint index --split"),
    **dict.fromkeys(("stale", "dead-path", "dead-symbol"), "memlint review"),
    "long-description": "memlint set description TEXT FILE",
    "missing-field": "memlint set KEY VALUE --missing",
    "unregistered-owner": "memlint set owner OWNER --where owner=OLD",
    "superseded-exists": "memlint retire OLD --into NEW",
    "duplicate-content": "memlint retire OLD --into NEW",
    "duplicate-name": "memlint mv FILE FILE --name NAME",
}


def next_steps(findings: Sequence[Finding], workspace: Workspace) -> str:
    """Count the errors and warnings by rule and by the command that settles them."""
    memories = {view.store.path_of(one) for view in workspace.views for one in view.store.documents}
    counts = Counter(
        (one.severity, one.rule, _command(one, one.file in memories))
        for one in findings
        if one.severity != "info"
    )
    order = sorted(counts, key=lambda key: (SEVERITIES.index(key[0]), -counts[key], key))
    rows: list[tuple[str, ...]] = [(f"{counts[key]:>7,}", *key) for key in order]
    governed = (memory for view, memory in workspace.memories() if "owner" in view.store.registries)
    if unowned := sum(memory.owner is None for memory in governed):
        rows.append((f"{unowned:>7,}", "", "no owner", "memlint set owner OWNER --missing"))
    if not rows:
        return "\n`memlint check` passes, and nothing is left to do.\n"
    lines = ["", "What is left, and what settles it:", *("  ".join(row) for row in aligned(rows))]
    if not (errors := sum(one.severity == "error" for one in findings)):
        lines.append("There is no error, so `memlint check` passes.")
    else:
        accept = "check --write-baseline" if workspace.config.baseline else "init --baseline"
        lines.append(
            f"{counted(errors, 'error')} would fail a gate. "
            f"After the fixes, `memlint {accept} FILE` accepts the rest."
        )
    return "\n".join(lines) + "\n"


def _command(finding: Finding, in_store: bool) -> str:
    if finding.fix:
        return _FIXES[finding.fix]
    return (
        in_store and _COMMANDS.get(finding.rule)
    ) or f"edit what `memlint check --select {finding.rule}` lists"
