"""A configuration and registries that fit the stores as they are."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from memlint.analysis.suggest import Suggester
from memlint.analysis.view import StoreView
from memlint.api import lint
from memlint.config.files import CONFIG_NAME
from memlint.dialects import DIALECTS
from memlint.dialects.fields import field_schema
from memlint.findings.baseline import baseline_text
from memlint.findings.ratchet import identities
from memlint.findings.run_rules import run_rules
from memlint.model.document import INDEX_NAME
from memlint.model.errors import MemlintError
from memlint.model.finding import Finding
from memlint.model.store import REGISTRY_FILES, Store
from memlint.operations.draft import Draft
from memlint.parse.edits import EditError
from memlint.parse.names import nfc
from memlint.parse.registry import read_registry
from memlint.parse.secrets import MASK, mask
from memlint.parse.toml_edits import key_lines, with_settings
from memlint.system.paths import join, parent, real, relative, shown, within
from memlint.system.resources import read_resource
from memlint.workspace.workspace import Workspace

_MORE_SETTINGS = """\
# Change how much a rule matters: off, info, warning or error. `memlint rule` lists the rules.
# [rules]
# stale = "error"
"""


class Setup(Struct):
    draft: Draft
    # The files that are there already.
    kept: list[str] = []
    # The stores that a fresh clone would lack, each with whether the configuration names it all the same.
    local: dict[str, bool] = {}
    # How many errors the new baseline holds.
    recorded: int = 0
    # What `check` will report.
    left: Sequence[Finding] = ()


def plan_init(workspace: Workspace, named: str | None = None, baseline: str | None = None) -> Setup:
    """Plan the files. `named` is the folder that the user named, and `baseline` takes the errors."""
    setup = Setup(Draft(workspace))
    setup.draft.together = True
    for store in workspace.stores:
        if _is_local(workspace, store):
            setup.local[store.path] = store.path == named or (
                bool(workspace.options.home) and not within(store.path, workspace.root)
            )
    views = [view for view in workspace.views if setup.local.get(view.store.path, True)]
    existing = workspace.projects[0].config_file.path
    config = existing or join(workspace.root, CONFIG_NAME)
    try:
        text = setup.draft.file_text(config) if existing and (workspace.options.dialect or baseline) else ""
        if not existing:
            tables = (f"[[store]]\n{key_lines(_table(workspace, view, config))}" for view in views)
            text = "\n".join([*tables, _MORE_SETTINGS])
        elif workspace.options.dialect:
            text = _with_dialects(text, workspace, views, config)
        _put(setup.draft, config, text, exists=bool(existing))
        _add_registries(setup, workspace, views)
        _keep_folders(setup.draft, views)
        setup.left = lint(setup.draft.workspace).findings
        if baseline:
            _add_baseline(setup, baseline)
            text = with_settings(text, {"baseline": relative(baseline, parent(config))})
            _put(setup.draft, config, text, exists=bool(existing))
    except EditError as error:
        raise MemlintError(f"{shown(config)} cannot be changed: {error}") from None
    if all(change.path != config for change in setup.draft.changes):
        setup.kept.insert(0, config)
    return setup


def _put(draft: Draft, path: str, text: str, *, exists: bool) -> None:
    if text:
        (draft.put if exists else draft.create)(path, text)


def _is_local(workspace: Workspace, store: Store) -> bool:
    """Tell whether the store is in the home folder, or git ignores it."""
    if not within(store.path, workspace.root):
        return True
    inside = relative(join(store.path, INDEX_NAME), workspace.root)
    repository = workspace.repository
    if repository is None or not repository.would_ignore([inside]):
        return False
    return not any(within(join(workspace.root, path), store.path) for path in repository.paths)


def _table(workspace: Workspace, view: StoreView, config: str) -> dict[str, object]:
    store, home = view.store, real(os.path.expanduser("~"))
    path = relative(store.path, parent(config))
    if not within(store.path, workspace.root):
        path = f"~/{relative(store.path, home)}" if within(store.path, home) else store.path
    table: dict[str, object] = {"path": path, "dialect": store.dialect}
    known = field_schema(DIALECTS[store.dialect].schema, workspace.settings(view).types).types
    if more := _more_types(store, known):
        table["types"] = [*workspace.record_of[view].files.config.types, *more]
    return table


def _with_dialects(text: str, workspace: Workspace, views: list[StoreView], config: str) -> str:
    """Give each store the dialect that was asked for, in a configuration that is there already."""
    configured = [store.path for store in workspace.config.store]
    for view in views:
        if workspace.record_of[view].files.config.dialect != view.store.dialect:
            table = _table(workspace, view, config)
            if view.store.path in configured:
                del table["path"]
            else:
                configured.append(view.store.path)
            text = with_settings(text, table, configured.index(view.store.path))
    return text


def _add_registries(setup: Setup, workspace: Workspace, views: list[StoreView]) -> None:
    settings = {view.store.path: workspace.record_of[view].files.config for view in views}
    pins_all = workspace.options.dialect or not workspace.projects[0].config_file.path
    # A registry makes a store governed, unless the configuration says that it is not.
    stores = [
        store
        for store in (view.store for view in views)
        if store.dialect == "governed"
        or (store.dialect == "claude" and (pins_all or settings[store.path].dialect))
    ]
    for field, file_name in REGISTRY_FILES.items():
        setup.kept += dict.fromkeys(
            store.registries[field].path for store in stores if field in store.registries
        )
        for store, served in _families([store for store in stores if field not in store.registries]):
            values = _commonest_spellings(Counter(value for one in served for value in _in_use(one, field)))
            path = join(settings[store.path].registries or join(store.path, "registries"), file_name)
            if os.path.lexists(path):
                setup.kept.append(path)
            elif values or store.dialect == "governed":
                setup.draft.create(path, _registry(file_name, values))


def _keep_folders(draft: Draft, views: list[StoreView]) -> None:
    """Put a file in each empty store, since git keeps no empty folder."""
    for store in (view.store for view in views if not view.store.documents):
        dialect = DIALECTS[store.dialect]
        name, text = (INDEX_NAME, "# Memory\n") if dialect.has_index else (".gitkeep", "")
        if not os.path.lexists(join(store.path, name)):
            draft.create(join(store.path, name), text)


def _add_baseline(setup: Setup, path: str) -> None:
    """Record the errors alone: they fail a gate, and the warnings are better kept in sight."""
    after = setup.draft.workspace
    if taken := after.config.baseline or (os.path.lexists(path) and path):
        raise MemlintError(
            f"{shown(taken)} is there already: `memlint check --write-baseline` writes a baseline again"
        )
    if path.lower().endswith(".md"):
        raise MemlintError("a baseline is JSON: give it a name such as known.json")
    errors = [one for one in run_rules(after) if one[2].severity == "error"]
    setup.draft.create(path, mask(baseline_text(identities(after, errors))))
    setup.recorded, setup.left = len(errors), [one for one in setup.left if one.severity != "error"]


def _more_types(store: Store, known: list[str]) -> list[str]:
    """The types in use that the dialect lacks. One that is used once and nearly spells another is a slip."""
    if not known:
        return []
    used = Counter(memory.type for memory in store.memories if memory.type and not memory.opaque)
    near = Suggester(known).nearest
    return [
        kind
        for kind in _commonest_spellings(used)
        if kind not in known and (used[kind] > 1 or not near(kind))
    ]


def _families(stores: list[Store]) -> Iterator[tuple[Store, list[Store]]]:
    """Each outermost store, with the stores that would find its registries."""
    for store in stores:
        if not any(other is not store and within(store.path, other.path) for other in stores):
            yield store, [other for other in stores if within(other.path, store.path)]


def _in_use(store: Store, field: str) -> Iterator[str]:
    for memory in store.memories:
        values = memory.domains if field == "domain" else [memory.owner]
        yield from (nfc(value.text) for value in values if value)


def _commonest_spellings(used: Counter[str]) -> list[str]:
    """One of each set of values that differ only in letter case. `check --fix` fixes the others."""
    chosen: dict[str, str] = {}
    for value in sorted(used, key=lambda value: (-used[value], not value.islower(), value)):
        if value.isprintable() and MASK not in value:
            chosen.setdefault(value.casefold(), value)
    return [chosen[key] for key in sorted(chosen)]


def _registry(file_name: str, values: list[str]) -> str:
    starter = read_resource("registries", file_name)
    items = [item for value in values if read_registry(item := f"- `{value}`\n") == (value,)]
    return starter[: starter.index("\n- ") + 1] + "".join(items) if items else starter
