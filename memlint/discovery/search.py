"""Finding the stores that a path leads to."""

import os
import posixpath
from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from memlint.dialects import DIALECTS
from memlint.dialects.instructions import RULES_FOLDER
from memlint.dialects.traits import CARD, FRONTMATTER, IDENTIFIED, NOTE, TYPED
from memlint.discovery.markers import declares_store, is_named_as_store, proof_of_store
from memlint.discovery.project import Project
from memlint.discovery.store_files import StoreFiles
from memlint.model.errors import MemlintError
from memlint.parse.links import is_markdown
from memlint.system.paths import join, parent, real, relative, shown, upward, within


class NoStoreError(MemlintError):
    pass


class Found(Struct):
    # The stores that hold what was asked about, and with them those that enclose or are nested in one.
    asked: list[StoreFiles]
    all: list[StoreFiles]
    # By dialect, the files of those that have no folder.
    scattered: dict[str, list[str]]
    # Stores asked about whole, though they lie elsewhere: a symlink or the configuration leads there.
    elsewhere: list[str]


def discover(project: Project, start: str, *, named: bool, has_dialect: bool, marked_only: bool) -> Found:
    """Find the stores at, above and below `start`, which is the working folder unless it was `named`."""
    is_file = not os.path.isdir(start)
    folder = parent(start) if is_file else start
    if is_file and not is_markdown(start):
        if not (scattered := _scattered(project, {folder: {os.path.basename(start)}}, named=True)):
            raise NoStoreError(f"{shown(start)} is neither a Markdown file nor an XMD schema")
        return Found([], [], scattered, [])
    stores = _Stores(project)
    for above in reversed(list(upward(folder, project.root))):
        stores.consider(above)
    enclosing = stores.owner(start, is_file)
    searched = [] if is_file else list(_search(project, folder))
    below = [store for path in searched[1:] if (store := stores.consider(path))]
    if not named:
        below += [stores.add(path) for path in project.configured if _is_beyond_search(project, folder, path)]
    names = {one: project.tree.listing(one).files for one in searched if _has_own_files(project, one)}
    scattered = _scattered(project, {folder: {os.path.basename(start)}} if is_file else names, named=is_file)
    asked = list(dict.fromkeys([enclosing, *below] if enclosing else below))
    if not asked and not marked_only and not (is_file and scattered):
        unmarked = (is_file and _vault_around(project, start)) or (
            _named_store(project, folder, has_dialect)
            if named
            else _likely_store(project, searched, has_dialect)
        )
        asked = [stores.add(unmarked)] if unmarked else []
    if not asked and not scattered:
        raise NoStoreError(_no_store(project, start, named))
    stores.add_nested()
    elsewhere = [store.path for store in below if not within(store.path, folder)]
    return Found(asked, stores.related_to(asked), scattered, elsewhere)


def _has_own_files(project: Project, folder: str) -> bool:
    """A symlink's files are found where they really are. Only a rule file is one by its place alone."""
    return not os.path.islink(folder) or (RULES_FOLDER in f"{folder}/" and within(real(folder), project.root))


def _scattered(project: Project, names: dict[str, set[str]], *, named: bool) -> dict[str, list[str]]:
    """Ask each dialect that has no folder which of these files, given by folder, are its own."""
    found: dict[str, list[str]] = {}
    for dialect in DIALECTS.values():
        for folder, files in names.items() if dialect.scattered else ():
            assert dialect.scattered
            for name in dialect.scattered.candidates(project.below_root(f"{folder}/"), files):
                path = join(folder, name)
                is_wanted = named or (project.is_searched(path) and not project.is_excluded(path))
                if is_wanted and dialect.scattered.confirm(name, partial(project.tree.read, path)):
                    found.setdefault(dialect.name, []).append(path)
    return found


class _Stores:
    """The stores found so far. An enclosing store is always considered before what lies in it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_path: dict[str, StoreFiles] = {}

    def add(self, path: str, store: StoreFiles | None = None) -> StoreFiles:
        if path not in self._by_path:
            store = store or StoreFiles(self._project, path)
            store.parent = self._above(path)
            self._by_path[path] = store
        return self._by_path[path]

    def consider(self, folder: str) -> StoreFiles | None:
        project = self._project
        if project.is_excluded(f"{folder}/") or not (
            is_named_as_store(project.below_root(folder)) or declares_store(project, folder)
        ):
            return None
        path = real(folder)
        if path != folder and not within(path, project.root):
            return None
        if path in self._by_path or declares_store(project, path):
            return self.add(path)
        if (outer := self._above(path)) and path in outer.folders:
            return None
        store, proof = StoreFiles(project, path), proof_of_store(project, folder)
        is_store = store.members if proof is None else store.any_memory_has(proof)
        return self.add(path, store) if is_store else None

    def owner(self, path: str, is_file: bool) -> StoreFiles | None:
        """Find the store that has files at `path`."""
        store = self._by_path.get(path) or self._above(path)
        if store is None or store.path == path:
            return store
        inside = relative(path, store.path)
        has_files = (
            inside in store.members if is_file else any(within(taken, path) for taken in store.folders)
        )
        return store if has_files else None

    def add_nested(self) -> None:
        waiting = list(self._by_path.values())
        while waiting:
            waiting += [self.add(path) for path in waiting.pop().nested if path not in self._by_path]

    def related_to(self, asked: list[StoreFiles]) -> list[StoreFiles]:
        """List `asked`, their ancestors and their descendants, parents first."""
        wanted = set(asked)
        related = {ancestor for store in asked for ancestor in _lineage(store)}
        related |= {store for store in self._by_path.values() if wanted.intersection(_lineage(store))}
        return sorted(related, key=lambda store: store.path)

    def _above(self, path: str) -> StoreFiles | None:
        return next((self._by_path[above] for above in upward(parent(path)) if above in self._by_path), None)


def _lineage(store: StoreFiles | None) -> Iterator[StoreFiles]:
    while store:
        yield store
        store = store.parent


def _search(project: Project, top: str) -> Iterator[str]:
    """Yield `top` and the folders below it, each before its own. A symlink is looked at, and not entered."""
    waiting = [(top, True)]
    while waiting:
        folder, entered = waiting.pop()
        yield folder
        for name in reversed(project.subfolders(folder)) if entered else ():
            if project.is_searched(path := join(folder, name)):
                waiting.append((path, name not in project.tree.listing(folder).symlinks))
    yield from (path for path in project.configured if path != top and within(path, top))


def _is_beyond_search(project: Project, folder: str, store: str) -> bool:
    """Tell whether a configured store counts though it lies outside the folder searched.

    A configuration beside the working folder may name a store anywhere.
    """
    beside = project.config_file.path is not None and parent(project.config_file.path) == folder
    return beside and not within(store, folder)


def _named_store(project: Project, folder: str, has_dialect: bool) -> str | None:
    if project.is_excluded(f"{folder}/"):
        return None
    return folder if has_dialect or StoreFiles(project, folder).any_memory_has(FRONTMATTER) else None


def _vault_around(project: Project, file: str) -> str | None:
    """Memories link across folders, so one that is named belongs to the store that the root has."""
    is_too_wide = project.holds_home and project.repository is None
    traits = project.traits(file)
    if is_too_wide or not (traits & (NOTE | CARD) or (traits & TYPED and traits & IDENTIFIED)):
        return None
    stores, searched = _Stores(project), list(_search(project, project.root))
    if any(map(stores.consider, searched)) or not (vault := _likely_store(project, searched, False)):
        return None
    return vault if relative(file, vault) in stores.add(vault).members else None


def _likely_store(project: Project, searched: list[str], has_dialect: bool) -> str | None:
    holding = [
        folder for folder in searched if not os.path.islink(folder) and _holds_a_memory(project, folder)
    ]
    return posixpath.commonpath(holding) if holding else searched[0] if has_dialect else None


def _holds_a_memory(project: Project, folder: str) -> bool:
    traits = (project.traits(join(folder, name)) for name in project.markdown_files(folder))
    return any(found & TYPED and found & IDENTIFIED for found in traits)


def _no_store(project: Project, start: str, named: bool) -> str:
    where = "here" if shown(start) == "." else f"at {shown(start)}"
    if project.tree.is_restricted:
        return f"no memory store found {where} among tracked files: `git add` them, or drop --tracked"
    if project.is_excluded(start) or project.is_excluded(f"{start}/"):
        return f"no memory store found {where}: the configuration excludes it"
    if named:
        return (
            f"no memory store found {where}: no file there has frontmatter; pass --dialect to check it anyway"
        )
    ignored = " (what git ignores is not searched)" if project.repository else ""
    return f"no memory store found {where}{ignored}: name its folder, or pass --dialect"
