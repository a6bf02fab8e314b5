"""What an agent should hear about its own writes."""

import os
from collections.abc import Iterable

from memlint.api import known_findings, lint
from memlint.discovery.markers import nearest_marked
from memlint.discovery.search import NoStoreError
from memlint.findings.locate import locate
from memlint.findings.ratchet import without_known
from memlint.findings.run_rules import faults_in, rules_of
from memlint.findings.selection import Selection
from memlint.model.finding import Finding
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, working_folder
from memlint.workspace.opening import open_workspace
from memlint.workspace.options import LoadOptions
from memlint.workspace.workspace import Workspace


def about_file(path: str, options: LoadOptions) -> list[Finding]:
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
        for _, document, fault in faults_in(workspace, view, documents, selection)
        if document is written
        or (rules[fault.rule].mutual and fault.related and fault.related.path == written.path)
    ]
    known = known_findings(workspace, selection)[1]
    return _worth_saying(locate(workspace, without_known(workspace, faults, known)))


def since_head(options: LoadOptions) -> list[Finding]:
    root = git_root(working_folder())
    # The agent may have moved to a subfolder after it wrote.
    workspace = root and (_open([], options) or _open([root], options))
    if not workspace:
        return []
    has_head = workspace.repository is not None and workspace.repository.head is not None
    workspace, known = known_findings(workspace, Selection(), "HEAD" if has_head else None)
    findings = _worth_saying(lint(workspace, None, known).findings)
    # What git ignores has no past, so its old findings would stop the agent on every turn.
    return [one for one in findings if not workspace.projects[0].is_ignored(one.file)]


def _open(paths: list[str], options: LoadOptions) -> Workspace | None:
    try:
        return open_workspace(paths, options)
    except NoStoreError:
        return None


def _worth_saying(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "info"]
