"""Making the fixes that the rules propose, round after round in memory, until none is left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from memlint.analysis.indexing import FULL
from memlint.analysis.view import StoreView
from memlint.findings.locate import locate
from memlint.findings.run_rules import run_rules
from memlint.findings.selection import Selection
from memlint.model.document import Document
from memlint.model.finding import Finding
from memlint.model.fix import AddFrontmatter, AddToIndex, Move, Rename, Replace, Unfixable
from memlint.operations.draft import Draft
from memlint.operations.fix.text_edits import Attempt, fix_files
from memlint.operations.indexing import add_entries
from memlint.operations.rename.plan import Relocation, relocate
from memlint.parse.edits import EditError
from memlint.system.paths import join, parent
from memlint.system.tree import Tree
from memlint.workspace.workspace import Workspace

# What stays of a fault when its file is edited or moved: the path on disk, the rule and the subject.
_Key = tuple[str, str, str]
# The order of the fixes. A rename can carry only the references that can be read, so text comes first.
# What looks dead or unused may be revived by a rename. The index comes last, when its room is known.
_TEXT, _FRONTMATTER, _RENAME, _MOVE, _DELETION, _INDEX = range(6)


class Unfixed(Struct, frozen=True):
    path: str
    rule: str
    reason: str


class FixPlan(Struct):
    # Its `workspace` is the stores as they would be, and `save` writes it.
    draft: Draft
    # The stores as they are.
    start: Workspace
    # How many findings of each rule are fixed.
    fixed: Counter[str]
    declined: list[Unfixed]


def plan_fixes(workspace: Workspace, selection: Selection | None = None, *, unsafe: bool = False) -> FixPlan:
    """Work out what `check --fix` would change. This reads files and writes none."""
    plan = FixPlan(Draft(workspace), workspace, Counter(), [])
    # A fix that did not cure its fault is not made again. A fault that was cured may come back once, as
    # when a rename gives its subject a new meaning.
    made: set[_Key] = set()
    cured: set[_Key] = set()
    while True:
        now = plan.draft.workspace
        findings = locate(now, (one for one in run_rules(now, selection) if one[2].edits))
        allowed = [(one, _key(plan.draft, one)) for one in findings if _is_allowed(one, unsafe)]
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


def _make(plan: FixPlan, stage: int, findings: list[Finding], made: set[_Key]) -> bool:
    """Whether any of the fixes was made."""
    keys = {id(finding): _key(plan.draft, finding) for finding in findings}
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
        refused = _relocate(plan, findings)
        yield from ((finding, refused.get(finding.file)) for finding in findings)
    elif stage == _INDEX:
        by_store: dict[StoreView, list[Finding]] = {}
        for finding in findings:
            found = plan.draft.workspace.find(finding.file)
            assert found
            by_store.setdefault(found[0], []).append(finding)
        for view, of_store in by_store.items():
            yield from _index(plan.draft, view, of_store)
    else:
        yield from fix_files(plan.draft, findings)


def _relocate(plan: FixPlan, findings: list[Finding]) -> dict[str, str]:
    """An untracked file is not fixed under `--tracked`, but its name and its references count."""
    is_partial = plan.start.tree.is_restricted
    draft = plan.draft.rebased(plan.start.seen_through(Tree(), set())) if is_partial else plan.draft
    wanted = {
        one.file: _relocation(draft.workspace.find(one.file) or plan.draft.workspace.find(one.file), one)
        for one in findings
    }
    done = relocate(draft, wanted)
    plan.draft = done.draft.rebased(plan.start) if is_partial else done.draft
    return done.refused


def _relocation(found: tuple[StoreView, Document] | None, finding: Finding) -> Relocation:
    (edit,) = finding.edits
    assert found
    if isinstance(edit, Move):
        return Relocation(*found, destination=join(parent(finding.file), edit.file_name))
    assert isinstance(edit, Rename)
    return Relocation(*found, name=edit.name)


def _index(draft: Draft, view: StoreView, findings: Sequence[Finding]) -> list[Attempt]:
    entries = [edit.entry for finding in findings for edit in finding.edits if isinstance(edit, AddToIndex)]
    try:
        added = add_entries(draft, view, entries)
    except EditError as error:
        return [(finding, str(error)) for finding in findings]
    return [(finding, None if at < added else FULL) for at, finding in enumerate(findings)]


def _is_allowed(finding: Finding, unsafe: bool) -> bool:
    return finding.fix == "safe" or (unsafe and finding.fix is not None)


def _key(draft: Draft, finding: Finding) -> _Key:
    return draft.origin(finding.file), finding.rule, finding.subject


def _stage(finding: Finding) -> int:
    match finding.edits[0]:
        case AddFrontmatter():
            return _FRONTMATTER
        case Rename():
            return _RENAME
        case Move():
            return _MOVE
        case Replace(text=""):
            return _DELETION
        case AddToIndex():
            return _INDEX
    return _TEXT
