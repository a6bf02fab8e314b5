"""A configuration and registries that fit the stores as they are."""

import json
import os
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from memlint.analysis.suggest import Suggester
from memlint.config.files import CONFIG_NAME
from memlint.dialects import DIALECTS
from memlint.dialects.fields import field_schema
from memlint.model.store import REGISTRY_FILES, Store
from memlint.operations.draft import Draft
from memlint.parse.names import nfc
from memlint.parse.registry import read_registry
from memlint.parse.secrets import MASK
from memlint.system.paths import join, relative, within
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
    kept: list[str]


def plan_init(workspace: Workspace) -> Setup:
    setup = Setup(Draft(workspace), [])
    config = join(workspace.root, CONFIG_NAME)
    existing = workspace.projects[0].config_file.path or (config if os.path.lexists(config) else None)
    if existing:
        setup.kept.append(existing)
    else:
        setup.draft.create(config, "\n".join([*_store_tables(workspace), _MORE_SETTINGS]))

    settings = {view.store.path: workspace.record_of[view].files.config for view in workspace.views}
    # A registry makes a store governed, unless the configuration says that it is not.
    stores = [
        store
        for store in workspace.stores
        if store.dialect == "governed"
        or (store.dialect == "claude" and (not existing or settings[store.path].dialect))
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
    return setup


def _store_tables(workspace: Workspace) -> Iterator[str]:
    for view in workspace.all_views:
        if view in workspace.views:
            store = view.store
            table = {"path": relative(store.path, workspace.root), "dialect": store.dialect}
            types = _more_types(
                store, field_schema(DIALECTS[store.dialect].schema, workspace.settings(view).types).types
            )
            # These JSON values are TOML too.
            lines = (
                f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
                for key, value in [*table.items(), ("types", types)]
                if value
            )
            yield "".join(["[[store]]\n", *lines])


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
    """One of each set of values that differ only in letter case. `check --fix` mends the others."""
    chosen: dict[str, str] = {}
    for value in sorted(used, key=lambda value: (-used[value], not value.islower(), value)):
        if value.isprintable() and MASK not in value:
            chosen.setdefault(value.casefold(), value)
    return [chosen[key] for key in sorted(chosen)]


def _registry(file_name: str, values: list[str]) -> str:
    starter = read_resource("registries", file_name)
    items = [item for value in values if read_registry(item := f"- `{value}`\n") == (value,)]
    return starter[: starter.index("\n- ") + 1] + "".join(items) if items else starter
