"""What an agent should hear about its own writes. Both look in marked folders only."""

from datetime import date

from memlint.findings import Selection
from memlint.model.finding import Finding, Result
from memlint.pipeline import known_findings, lint
from memlint.store.discovery import NoStoreError, nearest_marked
from memlint.store.loader import Loading
from memlint.store.opening import open_workspace
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, within, working_folder


def about_file(path: str, how: Loading, today: date, config: str | None) -> list[Finding]:
    # Outside git, an agent's memory need not lie below its working folder.
    marked = nearest_marked(parent(absolute(path)))
    outer_root = marked if marked and not within(marked, working_folder()) else None
    try:
        workspace = open_workspace([path], how, today, config=config, marked_only=True, outer_root=outer_root)
    except NoStoreError:
        return []
    # A memory and its index line are two writes.
    return _worth_saying(lint(workspace, Selection(ignore=frozenset({"unindexed"}))))


def since_head(how: Loading, today: date, config: str | None) -> list[Finding]:
    if git_root(working_folder()) is None:
        return []
    try:
        workspace = open_workspace([], how, today, config=config, marked_only=True)
    except NoStoreError:
        return []
    has_head = workspace.git is not None and workspace.git.find_commit("HEAD") is not None
    return _worth_saying(
        lint(workspace, None, known_findings(workspace, Selection(), "HEAD" if has_head else None))
    )


def _worth_saying(result: Result) -> list[Finding]:
    return [finding for finding in result.findings if finding.severity != "info"]
