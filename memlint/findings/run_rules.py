"""Running the rules over a workspace. Nothing here knows any rule by its id."""

from msgspec.structs import replace

from memlint.analysis.suggest import unknown
from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.findings.selection import Selection
from memlint.findings.suppress import suppress
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.finding import SEVERITIES, Fault, Severity
from memlint.parse.secret_lines import unquoted
from memlint.rules.rule import Rule, SuppressionUse
from memlint.rules.rule_set import RuleSet
from memlint.workspace.workspace import Workspace

# A fault that stands, with its `severity` filled in, and where it is.
StoreFault = tuple[StoreView, Document, Fault]


def run_rules(workspace: Workspace, selection: Selection | None = None) -> list[StoreFault]:
    """List the faults in the part that was asked about, in the order of stores, paths and places."""
    faults: list[StoreFault] = []
    for view in workspace.checked_views:
        # A file that another store has is searched for secrets there.
        others = [
            one for one in view.store.others if one.faults and not workspace.find(view.store.path_of(one))
        ]
        documents = workspace.documents(view) + workspace.documents(view, others)
        if documents:
            faults += faults_in(workspace, view, documents, selection or Selection())
    return faults


def faults_in(
    workspace: Workspace, view: StoreView, documents: list[Document], selection: Selection
) -> list[StoreFault]:
    """List the faults of some of a store's documents."""
    rules, levels = rules_of(workspace, view), levels_of(workspace, view, selection)
    running = [rules[rule] for rule in levels]
    if view.code and any(rule.needs == "repository" for rule in running):
        view.code.prepare()
    by_path: dict[str, list[Fault]] = {}
    for rule in running:
        if rule.kind == "store":
            for document, fault in rule.check(view):
                fault.rule = rule.id
                by_path.setdefault(document.path, []).append(fault)
    standing: list[StoreFault] = []
    said: set[tuple[str, str]] = set()
    for document in documents:
        if not (document.faults or document.suppressions or document.path in by_path):
            continue
        faults = [fault for fault in document.faults if fault.rule in levels] + by_path.get(document.path, [])
        if document.suppressions:
            faults = _unsuppressed(document, faults, rules, running)
        for fault in sorted(faults, key=lambda fault: (fault.span[0], fault.rule)):
            rule = rules[fault.rule]
            if rule.once_a_store:
                if (rule.id, fault.subject) in said:
                    continue
                said.add((rule.id, fault.subject))
            # A copy, since a file rule's fault is shared with other snapshots.
            severity = _severity(view, document, fault, rule, levels[rule.id])
            standing.append(
                (view, document, replace(unquoted(fault, document.secret_lines), severity=severity))
            )
    return _one_for_each_cause(standing)


def rules_of(workspace: Workspace, view: StoreView) -> RuleSet:
    return workspace.record_of[view].files.project.rules


def levels_of(workspace: Workspace, view: StoreView, selection: Selection) -> dict[str, Severity]:
    dialect = DIALECTS[view.store.dialect]
    defaults = {rule.id: rule.level_in(dialect) for rule in rules_of(workspace, view).values()}
    return selection.levels(defaults, view.store.config)


def check_selection(workspace: Workspace, selection: Selection) -> None:
    """Refuse an unknown rule, and a selection that would pass by checking nothing."""
    known = {rule.id: rule for project in workspace.projects for rule in project.rules.values()}
    for rule in sorted((selection.select | selection.ignore) - known.keys()):
        raise MemlintError(unknown("rule", rule, known))
    if not selection.select:
        return
    views = workspace.checked_views
    running = [(view, known[rule]) for view in views for rule in levels_of(workspace, view, selection)]
    if not running:
        kind = views[0].store.dialect
        raise MemlintError(f"none of the selected rules applies to {kind} files, so nothing was checked")
    if all(rule.needs == "past" and view.store.previous is None for view, rule in running):
        raise MemlintError(f"`{running[0][1].id}` needs --since or --tracked, so nothing was checked")


def _unsuppressed(
    document: Document, faults: list[Fault], rules: RuleSet, running: list[Rule]
) -> list[Fault]:
    kept, used = suppress(document.suppressions, faults)
    settled = {rule.id for rule in running if not rule.volatile and rule.kind != "suppressions"}
    use = SuppressionUse(document, used, rules, settled)
    late = [
        replace(fault, rule=rule.id)
        for rule in running
        if rule.kind == "suppressions"
        for fault in rule.check(use)
    ]
    return kept + suppress(document.suppressions, late)[0]


def _severity(view: StoreView, document: Document, fault: Fault, rule: Rule, level: Severity) -> Severity:
    if view.store.config.rules.get(rule.id, "off") != "off":
        return level
    minor = DIALECTS[view.store.dialect].minor.get(rule.id)
    if minor and rule.minor_if and rule.minor_if(view, document, fault):
        return minor
    return fault.severity or level


def _one_for_each_cause(standing: list[StoreFault]) -> list[StoreFault]:
    """Drop each fault that yields to one that is reported, which then takes the higher severity."""
    wanted = {cause.rule for _, _, fault in standing for cause in fault.yields_to}
    reported: dict[tuple[str, str, str | None], Fault] = {}
    for _, document, fault in standing:
        if fault.rule in wanted:
            for subject in (None, fault.subject):
                reported.setdefault((document.path, fault.rule, subject), fault)
    if not reported:
        return standing
    kept = []
    taken_over: dict[int, Fault] = {}
    for one in standing:
        _, document, fault = one
        causes = ((cause.path or document.path, cause.rule, cause.subject) for cause in fault.yields_to)
        better = next(filter(None, map(reported.get, causes)), None)
        if better is None:
            kept.append(one)
            continue
        taken_over[id(fault)] = better
        # That one may have yielded in turn.
        while better:
            better.severity = min(better.severity or "info", fault.severity or "info", key=SEVERITIES.index)
            better = taken_over.get(id(better))
    return kept
