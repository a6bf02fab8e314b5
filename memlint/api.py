"""LoadOptions and checking: what the command line and the Python API both call."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Literal, get_args

from memlint.analysis.tiers import CORE, TIERS, tier_at
from memlint.analysis.view import StoreView
from memlint.config.files import find_config, unknown
from memlint.findings import Selection, judge, locate
from memlint.findings.run_rules import judge_file, judge_xmd_files
from memlint.findings.selection import Identity, Report
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.finding import Fault, Result, StoreSummary
from memlint.model.settings import DialectName
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, shown, working_folder
from memlint.workspace.loader import LoadOptions
from memlint.workspace.opening import open_workspace
from memlint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from memlint.system.pool import Progress

StrPath = str | os.PathLike[str]


def load(
    *paths: StrPath,
    dialect: DialectName | None = None,
    config: StrPath | None = None,
    today: date | None = None,
    cache: bool = True,
    tracked: bool = False,
    progress: Progress | None = None,
    may_spawn: bool = False,
    allow_empty: bool = False,
) -> Workspace:
    """Read the stores that `paths` lead to; with no path, those found from the working folder.

    `progress` is called with the number of files read and the number to read. `may_spawn` allows worker
    processes where they start by importing the main module, as on macOS and Windows: the script must then
    guard its work with `if __name__ == "__main__"`. Raises `MemlintError` if there is nothing to check.
    """
    if dialect is not None and dialect not in get_args(DialectName):
        raise MemlintError(unknown("dialect", dialect, get_args(DialectName)))
    options = LoadOptions(dialect, cache, progress, may_spawn)
    config_path = None if config is None else os.fspath(config)
    workspace = open_workspace(paths, options, today or date.today(), config=config_path, tracked=tracked)
    if not (allow_empty or workspace.xmd_files or any(map(workspace.documents, workspace.views))):
        places = ", ".join(map(shown, workspace.targets))
        skipped = "what git does not track" if tracked else "templates, dot-folders and what is excluded"
        raise MemlintError(f"there is no memory to check at {places}: a store skips {skipped}")
    if tracked:
        from memlint.workspace.at_commit import compare_with_head

        compare_with_head(workspace)
    return workspace


def check(
    *paths: StrPath,
    dialect: DialectName | None = None,
    config: StrPath | None = None,
    today: date | None = None,
    cache: bool = True,
    tracked: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    since: str | None = None,
    baseline: StrPath | None = None,
) -> Result:
    """Lint, as `memlint check` does. It writes nothing but the cache."""
    selection = Selection.of(select, ignore)
    workspace = load(*paths, dialect=dialect, config=config, today=today, cache=cache, tracked=tracked)
    return lint(workspace, selection, known_findings(workspace, selection, since, baseline))


def lint(
    workspace: Workspace, selection: Selection | None = None, known: Counter[Identity] | None = None
) -> Result:
    """Lint what is already loaded, leaving out the `known` findings."""
    selection = selection or Selection()
    kinds = [*(store.dialect for store in workspace.stores), *["xmd"] * bool(workspace.xmd_files)]
    if selection.select and not any(selection.levels(kind, workspace.config).defaults for kind in kinds):
        raise MemlintError(f"none of the selected rules applies to {kinds[0]} files, so nothing was checked")
    if selection.select == {"version-not-bumped"} and not workspace.has_past:
        raise MemlintError("`version-not-bumped` needs --since or --tracked, so nothing was checked")
    reports = new = reports_on(workspace, selection)
    if known:
        from memlint.findings.baseline import without_known

        new = without_known(reports, known)
    stores = [_summary(view, workspace.documents(view)) for view in workspace.views]
    xmd_files = [shown(path) for path in workspace.xmd_files]
    return Result(stores, locate(new, workspace.text), xmd_files, len(reports) - len(new))


def reports_on(workspace: Workspace, selection: Selection) -> Sequence[Report]:
    return [*judge(workspace, selection), *judge_xmd_files(workspace, selection)]


def known_findings(
    workspace: Workspace, selection: Selection, since: str | None, baseline: StrPath | None = None
) -> Counter[Identity]:
    """The findings that the commit `since` or the baseline has."""
    known: Counter[Identity] = Counter()
    if baseline is not None:
        from memlint.findings.baseline import read_baseline

        known |= read_baseline(os.fspath(baseline))
    if since is not None:
        from memlint.findings.baseline import identities
        from memlint.workspace.at_commit import at_commit

        past = at_commit(workspace, since)
        reports = reports_on(past.workspace, selection)
        for report in reports:
            report.path = past.moved.get(report.path, report.path)
            report.folder = past.moved.get(report.folder, report.folder)
        known |= identities(reports)
    return known


def result_for_file(path: str, text: str, faults: list[Fault], kind: Literal["xmd", "records"]) -> Result:
    """The faults of a file that belongs to no store. `text` has its secrets masked."""
    path = absolute(path)
    repository = git_root(parent(path))
    levels = Selection().levels(kind, find_config(parent(path), repository).config)
    reports = judge_file(path, repository or working_folder(), faults, levels)
    return Result([], locate(reports, lambda _: text), [shown(path)])


def _summary(view: StoreView, documents: list[Document]) -> StoreSummary:
    store = view.store
    if not store.policy.decays:
        return StoreSummary(shown(store.path), store.dialect, len(documents))
    tiers = Counter(_tier(view, document) for document in documents if document.role == "memory")
    counts = {tier: tiers[tier] for tier in (CORE, *TIERS, "undated") if tiers[tier]}
    return StoreSummary(shown(store.path), store.dialect, len(documents), counts)


def _tier(view: StoreView, card: Document) -> str:
    stored, age = card.tier.text if card.tier else None, view.freshness(card).age
    return stored or "undated" if stored == CORE or age is None else tier_at(age, view.store.cards)
