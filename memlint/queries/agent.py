"""What an agent should hear about its memory: at the start, after a write, and before it stops."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.view import StoreView
from memlint.api import known_findings
from memlint.discovery.home import home_memory
from memlint.discovery.markers import nearest_marked
from memlint.discovery.search import NoStoreError
from memlint.findings.locate import locate
from memlint.findings.ratchet import identities, without_known
from memlint.findings.run_rules import StoreFault, faults_in, rules_of, run_rules
from memlint.findings.selection import Selection
from memlint.model.document import INDEX_NAME, Document
from memlint.model.finding import Finding
from memlint.queries.conversation import Conversation
from memlint.system.git import git_root
from memlint.system.paths import absolute, join, parent, within
from memlint.workspace.at_commit import Past, at_commit
from memlint.workspace.opening import open_workspace
from memlint.workspace.options import LoadOptions
from memlint.workspace.workspace import Workspace

# Outside git the working folder may hold anything, so only these are looked at.
_USUAL_STORES = ("memory", ".claude/memory")


class Briefing(Struct):
    """What an agent cannot see by reading its memory."""

    outdated: list[Finding] = []
    # The indexes that stop loading early, and the memories that no loaded line leads to, by absolute path.
    cut_indexes: list[str] = []
    lost: list[str] = []


def at_start(conversation: Conversation, options: LoadOptions, *, is_new: bool) -> Briefing:
    """Find what is out of date or out of reach. If it `is_new`, the conversation notes all findings."""
    briefing = Briefing()
    for folder, workspace, earlier in _workspaces(conversation, options):
        faults = _faults(workspace, earlier)
        if is_new:
            conversation.remember(folder, identities(workspace, faults))
        faults = without_known(workspace, faults, known_findings(workspace, Selection())[1])
        outdated = []
        for view, document, fault in faults:
            proves = rules_of(workspace, view)[fault.rule].proves
            if proves == "outdated":
                outdated.append((view, document, fault))
            elif proves == "unreachable" and fault.severity != "info":
                if document is view.index:
                    briefing.cut_indexes.append(view.store.path_of(document))
                briefing.lost += map(view.store.path_of, _hidden_by(view, document))
        briefing.outdated += locate(workspace, outdated)
    return briefing


def _hidden_by(view: StoreView, document: Document) -> list[Document]:
    """List the memories that a cut index, a sub-index that nothing links, or a missing entry hides."""
    if document is view.index:
        return view.indexing.lost(document)
    return next((hidden for index, hidden in view.indexing.detached if index is document), [document])


def after_write(path: str, options: LoadOptions) -> list[Finding]:
    """List the findings on one file, and on those that are reported as its duplicates."""
    workspace = _open([path], options)
    # A folder that is marked by a symlink's name is found only from above.
    if not workspace and (marked := nearest_marked(parent(os.path.abspath(path)))) and os.path.islink(marked):
        workspace = _open([parent(marked)], options)
    if not workspace or not (found := workspace.find(absolute(path))):
        return []
    view, written = found
    rules = rules_of(workspace, view)
    selection = Selection(ignore=frozenset(rule.id for rule in rules.values() if rule.spans_writes))
    # It goes first, so that what is said once a store is said of it.
    documents = sorted(view.store.documents, key=lambda document: document is not written)
    faults = [
        (view, document, fault)
        for _, document, fault in _worth_saying(faults_in(workspace, view, documents, selection))
        if document is written
        or (rules[fault.rule].mutual and fault.related and fault.related.path == written.path)
    ]
    return locate(workspace, without_known(workspace, faults, known_findings(workspace, selection)[1]))


def before_stop(conversation: Conversation, options: LoadOptions) -> list[Finding]:
    """List the findings that are new in this conversation, and that the last commit does not have."""
    findings = []
    for folder, workspace, earlier in _workspaces(conversation, options):
        past = at_commit(workspace, "HEAD") if workspace.repository and workspace.repository.head else None
        workspace = past.now if past else workspace
        faults = _worth_saying(_faults(workspace, earlier))
        at_first = conversation.old_findings(folder)
        known = known_findings(workspace, Selection())[1] | (at_first or Counter())
        if not (new := without_known(workspace, faults, known)):
            continue
        in_git = {id(one) for one in new if _is_in_git(workspace, _path(one))}
        wanted = _uncommitted(past, faults) if past else set(in_git)
        start = conversation.start_time()
        # What git does not keep has no last commit, so there a finding counts if this conversation caused it.
        for one in new:
            is_proved_new = at_first is not None and not rules_of(workspace, one[0])[one[2].rule].volatile
            if id(one) not in in_git and (is_proved_new or (start and _modified(_path(one)) >= start)):
                wanted.add(id(one))
        findings += locate(workspace, [one for one in new if id(one) in wanted])
    return findings


def _uncommitted(past: Past, faults: list[StoreFault]) -> set[int]:
    """Pick the faults that an uncommitted change caused, as their `id`s."""
    now, project = past.now, past.now.projects[0]
    # A file that git ignores is taken as it is now, like one at home, so that only the code differs.
    paths = (view.store.path_of(one) for view in now.checked_views for one in view.store.documents)
    ignored = [path for path in paths if within(path, project.root) and project.is_ignored(path)]
    then = past.then.with_changes(now.tree.keep(ignored)) if ignored else past.then
    return set(
        map(id, without_known(now, faults, identities(then, run_rules(then), past.moved, past.renamed)))
    )


def _workspaces(
    conversation: Conversation, options: LoadOptions
) -> Iterator[tuple[str, Workspace, list[Workspace]]]:
    """Open each of the conversation's folders, with its memory at home. Each comes with those before it."""
    earlier: list[Workspace] = []
    for folder in conversation.folders():
        paths = []
        if not git_root(folder):
            paths = [join(folder, name) for name in _USUAL_STORES]
            paths = [path for path in paths if os.path.isfile(join(path, INDEX_NAME))] or [
                home_memory(folder)
            ]
            if not os.path.isdir(paths[0]):
                continue
        workspace = _open(paths, replace(options, home=True), folder)
        if workspace and workspace.records:
            yield folder, workspace, earlier
            earlier = [*earlier, workspace]


def _open(paths: list[str], options: LoadOptions, folder: str | None = None) -> Workspace | None:
    with suppress(NoStoreError):
        return open_workspace(paths, options, folder)
    return None


def _faults(workspace: Workspace, earlier: list[Workspace]) -> list[StoreFault]:
    return [one for one in run_rules(workspace) if not any(other.find(_path(one)) for other in earlier)]


def _worth_saying(faults: Iterable[StoreFault]) -> list[StoreFault]:
    return [one for one in faults if one[2].severity != "info"]


def _path(one: StoreFault) -> str:
    return one[0].store.path_of(one[1])


def _is_in_git(workspace: Workspace, path: str) -> bool:
    project = workspace.projects[0]
    return project.repository is not None and within(path, project.root) and not project.is_ignored(path)


def _modified(path: str) -> float:
    with suppress(OSError):
        return os.stat(path).st_mtime
    return 0
