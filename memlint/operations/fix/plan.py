"""Making the fixes that the rules propose, round after round in memory, until none is left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from memlint.findings import Selection, Verdict, judge
from memlint.model.fix import AddFrontmatter, AddToIndex, Move, Rename, Replace
from memlint.operations.draft import Draft
from memlint.operations.fix.text_edits import Attempt, fix_files
from memlint.operations.indexing import FULL, add_entries
from memlint.operations.named import find_document
from memlint.operations.rename.plan import Relocation, relocate
from memlint.parse.edits import EditError
from memlint.rules import RULES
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
    # How many findings of each rule are mended.
    mended: Counter[str]
    declined: list[Unfixed]


def plan_fixes(workspace: Workspace, selection: Selection | None = None, *, unsafe: bool = False) -> FixPlan:
    """Work out what `check --fix` would change. This reads files and writes none."""
    plan = FixPlan(Draft(workspace), workspace, Counter(), [])
    # A fix that did not cure its fault is not made again. A fault that was cured may come back once, as
    # when a rename gives its subject a new meaning.
    made: set[_Key] = set()
    cured: set[_Key] = set()
    while True:
        verdicts = judge(plan.draft.workspace, selection or Selection())
        allowed = [(one, _key(plan.draft, one)) for one in verdicts if _is_allowed(one, unsafe)]
        gone = made - cured - {key for _, key in allowed}
        made, cured = made - gone, cured | gone
        fixable = [one for one, key in allowed if key not in made]
        plan.declined = [Unfixed(one.path, one.fault.rule, FULL) for one in verdicts if _lacks_room(one)]
        for stage, batch in groupby(sorted(fixable, key=_stage), key=_stage):
            if _make(plan, stage, list(batch), made):
                break
        else:
            return plan


def _make(plan: FixPlan, stage: int, verdicts: list[Verdict], made: set[_Key]) -> bool:
    """Whether any of the fixes was made."""
    keys = {id(verdict): _key(plan.draft, verdict) for verdict in verdicts}
    waiting = Counter(keys.values())
    changes = plan.draft.changes
    applied = set()
    for verdict, reason in _attempts(plan, stage, verdicts):
        waiting[keys[id(verdict)]] -= 1
        if reason:
            plan.declined.append(Unfixed(verdict.path, verdict.fault.rule, reason))
        else:
            plan.mended[verdict.fault.rule] += 1
            applied.add(keys[id(verdict)])
    # A fault with a twin that had to wait gets another round, for as long as the text keeps changing.
    stuck = plan.draft.changes == changes
    made.update(key for key in applied if stuck or not waiting[key])
    return bool(applied)


def _attempts(plan: FixPlan, stage: int, verdicts: list[Verdict]) -> Iterator[Attempt]:
    if stage in (_RENAME, _MOVE):
        refused = _relocate(plan, verdicts)
        yield from ((verdict, refused.get(verdict.path)) for verdict in verdicts)
    elif stage == _INDEX:
        for _, of_store in groupby(verdicts, key=lambda verdict: verdict.folder):
            yield from _index(plan.draft, list(of_store))
    else:
        yield from fix_files(plan.draft, verdicts)


def _relocate(plan: FixPlan, verdicts: list[Verdict]) -> dict[str, str]:
    """An untracked file is not fixed under `--tracked`, but its name and its references count."""
    is_partial = plan.start.tree.is_restricted
    draft = plan.draft.rebased(plan.start.seen_through(Tree(), set())) if is_partial else plan.draft
    wanted = {one.path: _relocation(draft.workspace, one) for one in verdicts}
    draft, refused = relocate(draft, wanted)
    plan.draft = draft.rebased(plan.start) if is_partial else draft
    return refused


def _relocation(workspace: Workspace, verdict: Verdict) -> Relocation:
    view, document = find_document(workspace, verdict.path) or (verdict.view, verdict.document)
    fix = verdict.fault.fix
    if isinstance(fix, Move):
        return Relocation(view, document, destination=join(parent(verdict.path), fix.file_name))
    assert isinstance(fix, Rename)
    return Relocation(view, document, name=fix.name)


def _index(draft: Draft, verdicts: Sequence[Verdict]) -> list[Attempt]:
    entries = [fix.entry for verdict in verdicts if isinstance(fix := verdict.fault.fix, AddToIndex)]
    try:
        added = add_entries(draft, verdicts[0].view, entries)
    except EditError as error:
        return [(verdict, str(error)) for verdict in verdicts]
    return [(verdict, None if at < added else FULL) for at, verdict in enumerate(verdicts)]


def _is_allowed(verdict: Verdict, unsafe: bool) -> bool:
    return verdict.fault.fix is not None and (unsafe or RULES[verdict.fault.rule].fix == "safe")


def _lacks_room(verdict: Verdict) -> bool:
    return verdict.fault.rule == "unindexed" and verdict.fault.fix is None


def _key(draft: Draft, verdict: Verdict) -> _Key:
    return draft.origin(verdict.path), verdict.fault.rule, verdict.fault.subject


def _stage(verdict: Verdict) -> int:
    match verdict.fault.fix:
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
