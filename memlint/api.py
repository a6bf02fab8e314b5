"""Loading and checking: what the command line, the server and the Python API all call."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING

from msgspec.structs import replace

from memlint.analysis.suggest import unknown
from memlint.analysis.tiers import CORE, TIERS, tier_at
from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS, FOLDER_DIALECTS
from memlint.discovery.markers import declares_store
from memlint.findings.locate import locate
from memlint.findings.ratchet import Known, identities, without_known
from memlint.findings.run_rules import check_selection, rules_of, run_rules
from memlint.findings.selection import Selection
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.finding import Result, StoreSummary
from memlint.system.paths import shown, within
from memlint.workspace.at_commit import at_commit, compared_with_head
from memlint.workspace.opening import open_workspace
from memlint.workspace.options import LoadOptions
from memlint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from memlint.system.pool import Progress

StrPath = str | os.PathLike[str]


def load(
    *paths: StrPath,
    dialect: str | None = None,
    config: StrPath | None = None,
    today: date | None = None,
    cache: bool = True,
    tracked: bool = False,
    home: bool = False,
    progress: Progress | None = None,
    may_spawn: bool = False,
) -> Workspace:
    """Take a snapshot of the stores that `paths` lead to; with no path, those found from the working folder.

    `progress` is called with the number of files read and the number to read. `may_spawn` allows worker
    processes where they start by importing the main module, as on macOS and Windows: the script must then
    guard its work with `if __name__ == "__main__"`. Raises `MemlintError` if there is nothing to check.
    """
    options = _options(dialect, config, today, cache, tracked, home)
    return load_with(paths, replace(options, keep_texts=True, progress=progress, may_spawn=may_spawn))


def check(
    *paths: StrPath,
    dialect: str | None = None,
    config: StrPath | None = None,
    today: date | None = None,
    cache: bool = True,
    tracked: bool = False,
    home: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    since: str | None = None,
    baseline: StrPath | None = None,
) -> Result:
    """Lint, as `memlint check` does. It writes nothing but the cache."""
    selection = Selection.of(select, ignore)
    workspace = load_with(paths, _options(dialect, config, today, cache, tracked, home))
    workspace, known = known_findings(workspace, selection, since, baseline)
    return lint(workspace, selection, known)


def load_with(paths: Sequence[StrPath], options: LoadOptions, *, allow_empty: bool = False) -> Workspace:
    workspace = open_workspace(paths, options)
    if not (allow_empty or any(_is_worth_checking(workspace, view) for view in workspace.checked_views)):
        places = ", ".join(map(shown, workspace.targets))
        skipped = (
            "what git does not track" if options.tracked else "templates, dot-folders and what is excluded"
        )
        raise MemlintError(f"there is no memory to check at {places}: a store skips {skipped}")
    return compared_with_head(workspace) if options.tracked else workspace


def lint(workspace: Workspace, selection: Selection | None = None, known: Known | None = None) -> Result:
    """Lint a snapshot, leaving out the `known` findings: by default, the configured baseline's."""
    selection = selection or Selection()
    check_selection(workspace, selection)
    if known is None:
        known = known_findings(workspace, selection)[1]
    faults = new = run_rules(workspace, selection)
    if known:
        new = without_known(workspace, faults, known)
    if edited := workspace.edited_on_disk(one[:2] for one in new):
        return lint(workspace.with_changes(edited), selection, known)
    stores, files = [], []
    for view in workspace.checked_views:
        scattered, documents = DIALECTS[view.store.dialect].scattered, workspace.documents(view)
        if scattered and scattered.listed_by_file:
            files += [shown(view.store.path_of(document)) for document in documents]
        else:
            stores.append(_summary(view, documents))
    rules = {
        rule: rules_of(workspace, view)[rule].text for view, rule in {(one[0], one[2].rule) for one in new}
    }
    notes = list(dict.fromkeys(note for view in workspace.checked_views for note in view.notes))
    return Result(stores, locate(workspace, new), files, len(faults) - len(new), rules, notes)


def known_findings(
    workspace: Workspace, selection: Selection, since: str | None = None, baseline: StrPath | None = None
) -> tuple[Workspace, Known]:
    """Count the findings that the commit `since` or the baseline has.

    The workspace that comes with them knows what its memories were at that commit.
    """
    known: Known = Counter()
    configured = dict.fromkeys(project.config.baseline for project in workspace.projects)
    for path in filter(None, [baseline] if baseline else configured):
        from memlint.findings.baseline import read_baseline

        known |= read_baseline(os.fspath(path))
    # Before the first commit there is no `HEAD`, and every finding is new.
    is_unborn = since == "HEAD" and workspace.repository is not None and workspace.repository.head is None
    if since is not None and not is_unborn:
        past = at_commit(workspace, since)
        known |= identities(past.then, run_rules(past.then, selection), past.moved, past.renamed)
        workspace = past.now
    return workspace, known


def _options(
    dialect: str | None, config: StrPath | None, today: date | None, cache: bool, tracked: bool, home: bool
) -> LoadOptions:
    if dialect is not None and dialect not in FOLDER_DIALECTS:
        raise MemlintError(unknown("dialect", dialect, FOLDER_DIALECTS))
    return LoadOptions(
        dialect=dialect,
        config=None if config is None else os.fspath(config),
        today=today or date.today(),
        cache=cache,
        tracked=tracked,
        home=home or None,
    )


def _is_worth_checking(workspace: Workspace, view: StoreView) -> bool:
    """Tell whether a store has anything to check.

    A store that is declared and has no memory yet passes. A path that leads to no file does not.
    """
    files, store = workspace.record_of[view].files, view.store
    is_new = not store.documents and declares_store(files.project, store.path)
    return bool(
        workspace.documents(view) or (is_new and any(within(store.path, path) for path in workspace.targets))
    )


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
