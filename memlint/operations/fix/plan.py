"""Making the fixes that the rules propose, round after round in memory, until none is left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from memlint.analysis.indexing import FULL
from memlint.analysis.view import StoreView
from memlint.findings.locate import locate
from memlint.findings.ratchet import Known
from memlint.findings.run_rules import run_rules
from memlint.findings.selection import Selection
from memlint.model.finding import Finding
from memlint.model.fix import AddFrontmatter, AddToIndex, DropEntry, Move, Rename, Replace, Unfixable
from memlint.operations.draft import Draft
from memlint.operations.fix.frontmatter import add_frontmatter
from memlint.operations.fix.renames import rename_all
from memlint.operations.fix.scope import Key, scope_of
from memlint.operations.fix.text_edits import Attempt, fix_files
from memlint.operations.indexing import add_entries
from memlint.parse.edits import EditError
from memlint.workspace.workspace import Workspace

# The order of the fixes. A rename can carry only the references that can be read, so text comes first.
# What looks dead or unused may be revived by a rename. The index comes last, when its room is known.
_TEXT, _FRONTMATTER, _RENAME, _MOVE, _DELETION, _INDEX = range(6)
# A fault with the stage of its fix, since twins may need different ones.
_Try = tuple[Key, int]


class Unfixed(Struct, frozen=True):
    path: str
    rule: str
    reason: str


class FixPlan(Struct):
    # Its `workspace` is the stores as they would be, and `save` writes it.
    draft: Draft
    # How many findings of each rule are fixed.
    fixed: Counter[str]
    declined: list[Unfixed]


def plan_fixes(
    workspace: Workspace,
    selection: Selection | None = None,
    *,
    unsafe: bool = False,
    known: Known | None = None,
) -> FixPlan:
    """Work out what `check --fix` would change, leaving the `known` findings alone. This writes no file."""
    scope = scope_of(workspace, selection, known)
    plan = FixPlan(Draft(scope.on_disk), Counter(), [])
    # A fix that did not cure its fault is not made again. A fault that was cured may come back once, as
    # when a rename gives its subject a new meaning.
    made: set[_Try] = set()
    cured: set[_Try] = set()
    while True:
        now = plan.draft.workspace
        findings = locate(now, (one for one in run_rules(now, selection) if one[2].edits))
        findings = [one for one in findings if scope.includes(_key(plan.draft, one))]
        allowed = [
            (one, (_key(plan.draft, one), _stage(one))) for one in findings if _is_allowed(one, unsafe)
        ]
        gone = made - cured - {key for _, key in allowed}
        made, cured = made - gone, cured | gone
        fixable = [one for one, key in allowed if key not in made]
        plan.declined = [
            Unfixed(one.file, one.rule, edit.reason)
            for one in findings
            if isinstance(edit := one.edits[0], Unfixable)
        ]
        for stage, batch in groupby(sorted(fixable, key=_stage), key=_stage):
            if _make(plan, stage, list(batch), made):
                break
        else:
            return plan


def plan_fix(workspace: Workspace, finding: Finding) -> Draft:
    """Work out the fix of one finding, safe or not. The draft has no changes if it cannot be made."""
    plan = FixPlan(Draft(workspace), Counter(), [])
    _make(plan, _stage(finding), [finding], set())
    return plan.draft


def _make(plan: FixPlan, stage: int, findings: list[Finding], made: set[_Try]) -> bool:
    """Make one stage's fixes, and tell whether any was made."""
    keys = {id(finding): (_key(plan.draft, finding), stage) for finding in findings}
    waiting = Counter(keys.values())
    changes = plan.draft.changes
    applied = set()
    for finding, reason in _attempts(plan, stage, findings):
        waiting[keys[id(finding)]] -= 1
        if reason:
            plan.declined.append(Unfixed(finding.file, finding.rule, reason))
        else:
            plan.fixed[finding.rule] += 1
            applied.add(keys[id(finding)])
    # A fault with a twin that had to wait gets another round, for as long as the text keeps changing.
    stuck = plan.draft.changes == changes
    made.update(key for key in applied if stuck or not waiting[key])
    return bool(applied)


def _attempts(plan: FixPlan, stage: int, findings: list[Finding]) -> Iterator[Attempt]:
    if stage in (_RENAME, _MOVE):
        plan.draft, refused = rename_all(plan.draft, findings)
        yield from ((finding, refused.get(finding.file)) for finding in findings)
    elif stage == _INDEX:
        by_store: dict[StoreView, list[Finding]] = {}
        for finding in findings:
            found = plan.draft.workspace.find(finding.file)
            assert found
            by_store.setdefault(found[0], []).append(finding)
        for view, of_store in by_store.items():
            yield from _index(plan.draft, view, of_store)
    elif stage == _FRONTMATTER:
        yield from add_frontmatter(plan.draft, findings)
    else:
        yield from fix_files(plan.draft, findings)


def _index(draft: Draft, view: StoreView, findings: Sequence[Finding]) -> list[Attempt]:
    entries = [
        view.by_path[edit.path]
        for finding in findings
        for edit in finding.edits
        if isinstance(edit, AddToIndex)
    ]
    try:
        added = add_entries(draft, view, entries)
    except EditError as error:
        return [(finding, str(error)) for finding in findings]
    return [(finding, None if at < added else FULL) for at, finding in enumerate(findings)]


def _is_allowed(finding: Finding, unsafe: bool) -> bool:
    return finding.fix == "safe" or (unsafe and finding.fix is not None)


def _key(draft: Draft, finding: Finding) -> Key:
    return draft.origin(finding.file), finding.rule, finding.subject


def _stage(finding: Finding) -> int:
    match finding.edits[0]:
        case AddFrontmatter():
            return _FRONTMATTER
        case Rename():
            return _RENAME
        case Move():
            return _MOVE
        case Replace(text="") | DropEntry():
            return _DELETION
        case AddToIndex():
            return _INDEX
    return _TEXT
