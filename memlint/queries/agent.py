"""What an agent should hear about its own writes. Both look in marked folders only."""

import os
from collections.abc import Iterable
from datetime import date

from memlint.api import known_findings, lint
from memlint.discovery.markers import nearest_marked
from memlint.discovery.search import NoStoreError
from memlint.findings import Selection, locate
from memlint.findings.run_rules import judge_around
from memlint.model.finding import Finding
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, working_folder
from memlint.workspace.loader import LoadOptions
from memlint.workspace.opening import open_workspace
from memlint.workspace.workspace import Workspace


def about_file(path: str, options: LoadOptions, today: date, config: str | None) -> list[Finding]:
    workspace = _marked([path], options, today, config)
    # A folder that is marked by a symlink's name is found only from above.
    if not workspace and (marked := nearest_marked(parent(os.path.abspath(path)))) and os.path.islink(marked):
        workspace = _marked([parent(marked)], options, today, config)
    if not workspace:
        return []
    # A memory and its index line are two writes.
    verdicts = judge_around(workspace, Selection(ignore=frozenset({"unindexed"})), absolute(path))
    return _worth_saying(locate(verdicts, workspace.text))


def since_head(options: LoadOptions, today: date, config: str | None) -> list[Finding]:
    root = git_root(working_folder())
    # The agent may have moved to a subfolder after it wrote.
    workspace = root and (_marked([], options, today, config) or _marked([root], options, today, config))
    if not workspace:
        return []
    has_head = workspace.repository is not None and workspace.repository.head is not None
    known = known_findings(workspace, Selection(), "HEAD" if has_head else None)
    findings = _worth_saying(lint(workspace, None, known).findings)
    # What git ignores has no past, so its old findings would stop the agent on every turn.
    return [one for one in findings if not workspace.projects[0].is_ignored(absolute(one.path))]


def _marked(paths: list[str], options: LoadOptions, today: date, config: str | None) -> Workspace | None:
    try:
        return open_workspace(paths, options, today, config=config, marked_only=True)
    except NoStoreError:
        return None


def _worth_saying(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity != "info"]
