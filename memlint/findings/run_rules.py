"""Running the rules over a workspace."""

from collections.abc import Iterator

from memlint.analysis.view import StoreView
from memlint.findings.selection import Levels, Report, Selection, Verdict
from memlint.findings.suppress import suppress
from memlint.model.document import Document
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.source import source_text
from memlint.rules import RULES
from memlint.system.paths import parent, relative
from memlint.system.reading import UnreadableError
from memlint.workspace.workspace import Workspace


def judge(workspace: Workspace, selection: Selection) -> list[Verdict]:
    """The verdicts on the part of the stores that was asked about, in the order of paths and places."""
    return [
        verdict for view in workspace.views for verdict in _judge(view, workspace.documents(view), selection)
    ]


def judge_around(workspace: Workspace, selection: Selection, path: str) -> list[Verdict]:
    """The verdicts on one file, and on those that are reported as its duplicates."""
    verdicts: list[Verdict] = []
    for view in workspace.views:
        # It goes first, so that what is said once a store is said of it.
        own = relative(path, view.store.path)
        documents = sorted(view.store.documents, key=lambda document: document.path != own)
        verdicts += (one for one in _judge(view, documents, selection) if _concerns(one, own))
    return verdicts


def _concerns(verdict: Verdict, path: str) -> bool:
    """Of two duplicates the later in path order is reported, whichever was just written."""
    twin = verdict.fault.related if verdict.fault.rule.startswith("duplicate-") else None
    return verdict.document.path == path or bool(twin and twin.path == path)


def judge_xmd_files(workspace: Workspace, selection: Selection) -> list[Report]:
    reports = []
    for path, project in workspace.xmd_files.items():
        from memlint.schema.xmd.check import check_xmd

        try:
            faults = check_xmd(source_text(workspace.tree.read(path))[0])
        except UnreadableError as error:
            faults = [Fault(WHOLE_FILE, f"the file {error}", rule="unreadable-file")]
        reports += judge_file(path, project.root, faults, selection.levels("xmd", project.config))
    return reports


def judge_file(path: str, root: str, faults: list[Fault], levels: Levels) -> list[Report]:
    """For a file that belongs to no store."""
    standing = sorted(filter(levels.reports, faults), key=_place)
    return [Report(path, parent(path), root, fault, levels.severity(fault)) for fault in standing]


def _judge(view: StoreView, documents: list[Document], selection: Selection) -> Iterator[Verdict]:
    store = view.store
    levels = selection.levels(store.dialect, store.config)
    by_path: dict[str, list[Fault]] = {}
    for rule in levels.defaults:
        if check := RULES[rule].check_store:
            for document, fault in check(view):
                fault.rule = rule
                by_path.setdefault(document.path, []).append(fault)

    once = {rule for rule in levels.defaults if RULES[rule].once_a_store}
    said: set[tuple[str, str]] = set()
    for document in documents:
        if not (document.faults or document.suppressions or document.path in by_path):
            continue
        faults = list(filter(levels.reports, document.faults + by_path.get(document.path, [])))
        if document.suppressions:
            faults = suppress(document, faults, levels)
        for fault in sorted(faults, key=_place):
            if fault.rule in once:
                if (fault.rule, fault.subject) in said:
                    continue
                said.add((fault.rule, fault.subject))
            path = store.path_of(document)
            yield Verdict(path, store.path, store.root, fault, levels.severity(fault), view, document)


def _place(fault: Fault) -> tuple[int, str]:
    return fault.span[0], fault.rule
