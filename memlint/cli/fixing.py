"""`memlint check --fix` and `--diff`."""

from memlint.cli.streams import note
from memlint.cli.writing import deliver, did
from memlint.findings.ratchet import Known
from memlint.findings.selection import Selection
from memlint.operations.fix.backup import back_up_home_memory
from memlint.operations.fix.plan import FixPlan, Unfixed, plan_fixes
from memlint.operations.fix.scope import known_after_moves
from memlint.parse.quoting import counted, listing
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace

_MOST_REASONS = 10


def run_fixes(
    workspace: Workspace, selection: Selection, known: Known, *, unsafe: bool, diff: bool, verbose: bool
) -> tuple[Workspace, set[tuple[str, str]]]:
    """Fix. Gives the workspace to report on, and the rule and shown path of each declined fix.

    `known` learns the new paths of the files that are moved.
    """
    plan = plan_fixes(workspace, selection, unsafe=unsafe, known=known)
    after = workspace
    if not diff:
        for folder in back_up_home_memory(workspace, plan.draft) if unsafe else ():
            note(f"Kept a copy of the files as they were in {folder}")
        after = plan.draft.applied_to(workspace) if workspace.tree.is_restricted else plan.draft.workspace
        known.update(known_after_moves(known, plan.draft))
    deliver(plan.draft, diff=diff)
    _report_fixed(plan, diff)
    _report_unfixed(plan.declined, verbose)
    return after, {(one.rule, shown(one.path)) for one in plan.declined}


def _report_fixed(plan: FixPlan, diff: bool) -> None:
    if changes := plan.draft.changes:
        findings, files = counted(plan.fixed.total(), "finding"), counted(len(changes), "file")
        note(f"{did('Fixed', 'fix', diff=diff)} {findings} in {files}:")
        for rule, count in sorted(plan.fixed.items(), key=lambda item: (-item[1], item[0])):
            note(f"{count:>7,}  {rule}")
    else:
        note(f"{did('Fixed', 'fix', diff=diff)} nothing." if plan.declined else "Nothing to fix.")


def _report_unfixed(declined: list[Unfixed], verbose: bool) -> None:
    by_rule: dict[str, dict[str, dict[str, None]]] = {}
    for one in declined:
        by_rule.setdefault(one.rule, {}).setdefault(one.reason, {})[shown(one.path)] = None
    for rule, by_reason in by_rule.items():
        reasons = list(by_reason)
        most = len(reasons) if verbose else _MOST_REASONS
        for reason in reasons[:most]:
            note(f"Not fixed: {rule} in {listing(list(by_reason[reason]), most=3)}: {reason}")
        if others := {path for reason in reasons[most:] for path in by_reason[reason]}:
            note(f"Not fixed: {rule} in {counted(len(others), 'more file')}: --verbose says why")
