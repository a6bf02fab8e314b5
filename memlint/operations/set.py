"""Giving a field one value in many memories."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.findings.run_rules import StoreFault, rules_of, run_rules
from memlint.findings.selection import Selection
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.finding import Fault
from memlint.model.syntax import Node
from memlint.operations.draft import Declined, Draft
from memlint.operations.fields import put_fields, typed_value
from memlint.parse.edits import EditError
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.names import fold, nfc
from memlint.parse.quoting import counted, quoted
from memlint.system.paths import shown
from memlint.validation.values import items
from memlint.workspace.workspace import Workspace

_SHOWN = 5
# Whether a memory was chosen, and why it was left as it is.
_Outcome = tuple[bool, str | None]


class Choice(Struct, frozen=True):
    """Which of the memories that were asked about get the value."""

    # Each of these fields must have one of its values.
    where: Mapping[str, Sequence[str]] = {}
    # Only those in which the field is absent or empty.
    missing: bool = False


class Setting(Struct):
    draft: Draft
    # How many memories were chosen, those that have the value already included.
    chosen: int
    declined: list[Declined]


def plan_set(workspace: Workspace, key: str, typed: str, choice: Choice) -> Setting:
    """Plan the change, or raise `MemlintError` if the value would cause a finding."""
    fields = {key: typed_value(key, typed.strip())}
    _check_settable(workspace, key, typed)
    draft = Draft(workspace)

    def edit(job: tuple[StoreView, Document]) -> _Outcome:
        try:
            if not _is_chosen(workspace, *job, key, choice):
                return False, None
            put_fields(draft, *job, fields)
        except EditError as error:
            return False, str(error)
        return True, None

    jobs = {view.store.path_of(memory): (view, memory) for view, memory in workspace.memories()}
    outcomes = draft.edit_each(jobs, edit, _Outcome)
    if draft.changes and (caused := _caused(workspace, draft.workspace, key)):
        raise MemlintError(_refusal(key, caused))
    declined = [Declined(path, reason) for path, (_, reason) in zip(jobs, outcomes, strict=True) if reason]
    return Setting(draft, sum(chosen for chosen, _ in outcomes), declined)


def _check_settable(workspace: Workspace, key: str, typed: str) -> None:
    if fold(key) == fold("last-verified"):
        raise MemlintError(
            f"`{key}` says that someone has read the memory: use `memlint verify` or `memlint review`"
        )
    if any(key == view.store.policy.name_field for view in workspace.views):
        raise MemlintError(f"other memories refer to a memory by its `{key}`: use `memlint mv --name`")
    if not typed.strip():
        raise MemlintError(f"the value for `{key}` is empty")


def _is_chosen(workspace: Workspace, view: StoreView, memory: Document, key: str, choice: Choice) -> bool:
    if not (choice.where or choice.missing):
        return True
    if memory.opaque:
        raise EditError("its fields cannot be read")
    frontmatter = read_frontmatter(workspace.text(view.store.path_of(memory)))
    fields = frontmatter.fields if frontmatter else {}
    if DIALECTS[view.store.dialect].nests and "metadata" in fields:
        nested = fields["metadata"].value
        fields = (nested if isinstance(nested, dict) else {}) | fields
    if choice.missing and _values(fields.get(key)):
        return False
    # A card's folder may imply its type.
    fields = fields | {"type": Node(memory.type, 0, 0)}
    return all(
        not _values(fields.get(name)).isdisjoint(nfc(value).strip().casefold() for value in wanted)
        for name, wanted in choice.where.items()
    )


def _values(node: Node | None) -> set[str]:
    """Give a field's whole value and each of its items, without letter case."""
    members = items(node) if node else []
    return {nfc(str(one.value)).strip().casefold() for one in [*members, node] if members and one}


def _caused(before: Workspace, after: Workspace, key: str) -> list[StoreFault]:
    """List the findings that the change brings, anywhere in the stores.

    One that depends on the date counts only if it is about this field: a shorter `staleness-days` is meant to
    make memories stale. A hint about the store as a whole does not count.
    """
    rules = {rule.id: rule for view in before.views for rule in rules_of(before, view).values()}
    selection = Selection(ignore=frozenset(rule.id for rule in rules.values() if rule.needs))
    stores = [store.path for store in before.stores]

    def identity(found: StoreFault) -> tuple[str, ...]:
        view, document, fault = found
        place = "" if rules[fault.rule].once_a_store else document.path
        return view.store.path, place, fault.rule, fault.subject, fault.message

    def counts(fault: Fault) -> bool:
        rule = rules[fault.rule]
        return fault.subject == key if rule.volatile else not (rule.once_a_store and fault.severity == "info")

    faults = [found for found in run_rules(after.asking(stores), selection) if counts(found[2])]
    # Only these rules need to run on the stores as they are, unless one asks what all the others did.
    broken = frozenset(fault.rule for _, _, fault in faults)
    if not any(rules[rule].kind == "suppressions" for rule in broken):
        selection = Selection(select=broken)
    known = Counter(map(identity, run_rules(before.asking(stores), selection) if faults else ()))
    new = []
    for found in faults:
        known[identity(found)] -= 1
        if known[identity(found)] < 0:
            new.append(found)
    return new


def _refusal(key: str, caused: list[StoreFault]) -> str:
    places: dict[str, list[str]] = {}
    for view, document, fault in caused:
        said = f"{fault.rule}: {fault.message}" + (f"; {fault.help}" if fault.help else "")
        places.setdefault(said, []).append(view.store.path_of(document))
    lines = [
        f"{said} ({shown(paths[0]) if len(paths) == 1 else counted(len(paths), 'file')})"
        for said, paths in list(places.items())[:_SHOWN]
    ]
    if len(places) > _SHOWN:
        lines.append(f"and {len(places) - _SHOWN:,} more")
    heading = f"that value for {quoted(key)} would not pass the check, so nothing was written:"
    return "\n  ".join([heading, *lines])
