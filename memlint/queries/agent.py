"""What an agent should hear about its own writes. Both look in marked folders only."""

from datetime import date

from memlint.findings import Selection
from memlint.model.finding import Finding, Result
from memlint.pipeline import known_findings, lint
from memlint.store.discovery import NoStoreError
from memlint.store.loader import Loading
from memlint.store.opening import open_workspace
from memlint.store.workspace import Workspace
from memlint.system.git import git_root
from memlint.system.paths import working_folder


def about_file(path: str, how: Loading, today: date, config: str | None) -> list[Finding]:
    workspace = _marked([path], how, today, config)
    if workspace is None:
        return []
    # A memory and its index line are two writes.
    return _worth_saying(lint(workspace, Selection(ignore=frozenset({"unindexed"}))))


def since_head(how: Loading, today: date, config: str | None) -> list[Finding]:
    root = git_root(working_folder())
    # The agent may have moved to a subfolder after it wrote.
    workspace = root and (_marked([], how, today, config) or _marked([root], how, today, config))
    if not workspace:
        return []
    has_head = workspace.git is not None and workspace.git.find_commit("HEAD") is not None
    return _worth_saying(
        lint(workspace, None, known_findings(workspace, Selection(), "HEAD" if has_head else None))
    )


def _marked(paths: list[str], how: Loading, today: date, config: str | None) -> Workspace | None:
    try:
        return open_workspace(paths, how, today, config=config, marked_only=True)
    except NoStoreError:
        return None


def _worth_saying(result: Result) -> list[Finding]:
    return [finding for finding in result.findings if finding.severity != "info"]
