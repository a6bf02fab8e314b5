"""Finding the stores and XMD files that a path leads to."""

import os
import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from memlint.dialects.detect import CARD, FRONTMATTER, IDENTIFIED, NOTE, TYPED
from memlint.discovery.markers import declares_store, is_named_as_store, proof_of_store
from memlint.discovery.project import Project
from memlint.discovery.store_files import StoreFiles
from memlint.model.errors import MemlintError
from memlint.parse.links import is_markdown
from memlint.system.paths import join, parent, real, relative, shown, upward, within
from memlint.system.reading import UnreadableError

_XMD_KEY = rb"""(?m)^(?:\xef\xbb\xbf)?["']?(xmd_version|objects|relations)["']?[ \t]*:"""


class NoStoreError(MemlintError):
    pass


class Found(Struct):
    # The stores that hold what was asked about, and with them those that enclose or are nested in one.
    asked: list[StoreFiles]
    all: list[StoreFiles]
    xmd_files: list[str]
    # Stores asked about whole, though they lie elsewhere: a symlink or the configuration leads there.
    elsewhere: list[str]


def discover(project: Project, start: str, *, named: bool, has_dialect: bool, marked_only: bool) -> Found:
    """`start` is the working folder unless it was `named`. `marked_only` never settles for another."""
    is_file = not os.path.isdir(start)
    folder = parent(start) if is_file else start
    if is_file and not is_markdown(start):
        if not is_xmd(project, start):
            raise NoStoreError(f"{shown(start)} is neither a Markdown file nor an XMD schema")
        return Found([], [], [start], [])

    sites = _Sites(project)
    for above in reversed(list(upward(folder, project.root))):
        sites.consider(above)
    enclosing = sites.owner(start, is_file)
    searched = [] if is_file else list(_search(project, folder))
    below = [site for path in searched[1:] if (site := sites.consider(path))]
    if not named:
        below += [sites.add(path) for path in project.configured if _is_beyond_search(project, folder, path)]
    xmd_files = [path for path in _yaml_files(project, searched) if is_xmd(project, path)]

    asked = list(dict.fromkeys([enclosing, *below] if enclosing else below))
    if not asked and not marked_only:
        unmarked = (is_file and _vault_around(project, start)) or (
            _named_store(project, folder, has_dialect)
            if named
            else _likely_store(project, searched, has_dialect)
        )
        asked = [sites.add(unmarked)] if unmarked else []
    if not asked and not xmd_files:
        raise NoStoreError(_no_store(project, start, named))
    sites.add_nested()
    elsewhere = [site.path for site in below if not within(site.path, folder)]
    return Found(asked, sites.related_to(asked), xmd_files, elsewhere)


def is_xmd(project: Project, path: str) -> bool:
    if not path.lower().endswith((".yml", ".yaml")):
        return False
    try:
        data = project.tree.read(path)
    except UnreadableError:
        return path.lower().endswith((".xmd.yml", ".xmd.yaml"))
    keys = set(re.findall(_XMD_KEY, data))
    # Records for `schema validate` have the same two keys.
    holds_records = re.search(rb"\b_ref\b", data) and b"fields" not in data
    return b"xmd_version" in keys or (keys >= {b"objects", b"relations"} and not holds_records)


class _Sites:
    """The stores found so far. An enclosing store is always considered before what lies in it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_path: dict[str, StoreFiles] = {}

    def add(self, path: str, site: StoreFiles | None = None) -> StoreFiles:
        if path not in self._by_path:
            site = site or StoreFiles(self._project, path)
            site.parent = self._above(path)
            self._by_path[path] = site
        return self._by_path[path]

    def consider(self, folder: str) -> StoreFiles | None:
        project = self._project
        if project.is_excluded(f"{folder}/") or not (
            is_named_as_store(folder) or declares_store(project, folder)
        ):
            return None
        path = real(folder)
        if path != folder and not within(path, project.root):
            return None
        if path in self._by_path or declares_store(project, path):
            return self.add(path)
        if (outer := self._above(path)) and path in outer.folders:
            return None
        site, proof = StoreFiles(project, path), proof_of_store(project, folder)
        is_store = site.members if proof is None else site.any_memory_has(proof)
        return self.add(path, site) if is_store else None

    def owner(self, path: str, is_file: bool) -> StoreFiles | None:
        """The store that has files at `path`."""
        site = self._by_path.get(path) or self._above(path)
        if site is None or site.path == path:
            return site
        inside = relative(path, site.path)
        has_files = inside in site.members if is_file else any(within(taken, path) for taken in site.folders)
        return site if has_files else None

    def add_nested(self) -> None:
        waiting = list(self._by_path.values())
        while waiting:
            waiting += [self.add(path) for path in waiting.pop().nested if path not in self._by_path]

    def related_to(self, asked: list[StoreFiles]) -> list[StoreFiles]:
        """`asked`, their ancestors and their descendants, parents first."""
        wanted = set(asked)
        related = {ancestor for site in asked for ancestor in _lineage(site)}
        related |= {site for site in self._by_path.values() if wanted.intersection(_lineage(site))}
        return sorted(related, key=lambda site: site.path)

    def _above(self, path: str) -> StoreFiles | None:
        return next((self._by_path[above] for above in upward(parent(path)) if above in self._by_path), None)


def _lineage(site: StoreFiles | None) -> Iterator[StoreFiles]:
    while site:
        yield site
        site = site.parent


def _search(project: Project, top: str) -> Iterator[str]:
    """`top` and the folders below it, each before its own. A symlink is looked at, and not entered."""
    waiting = [(top, True)]
    while waiting:
        folder, entered = waiting.pop()
        yield folder
        for name in reversed(project.subfolders(folder)) if entered else ():
            if project.is_searched(path := join(folder, name)):
                waiting.append((path, name not in project.tree.listing(folder).symlinks))
    yield from (path for path in project.configured if path != top and within(path, top))


def _is_beyond_search(project: Project, folder: str, store: str) -> bool:
    """A configuration beside the working folder may name a store anywhere."""
    beside = project.config_file.path is not None and parent(project.config_file.path) == folder
    return beside and not within(store, folder)


def _yaml_files(project: Project, folders: list[str]) -> Iterator[str]:
    for folder in dict.fromkeys(folders):
        listing = project.tree.listing(folder)
        names = sorted(name for name in listing.files if name.endswith((".yml", ".yaml")))
        for name in names if names and not os.path.islink(folder) else ():
            path = join(folder, name)
            if name not in listing.symlinks and project.is_searched(path) and not project.is_excluded(path):
                yield path


def _named_store(project: Project, folder: str, has_dialect: bool) -> str | None:
    if project.is_excluded(f"{folder}/"):
        return None
    return folder if has_dialect or StoreFiles(project, folder).any_memory_has(FRONTMATTER) else None


def _vault_around(project: Project, file: str) -> str | None:
    """Notes and cards link across folders, so one that is named belongs to the store that the root has."""
    is_too_wide = within(real(os.path.expanduser("~")), project.root) and project.repository is None
    if is_too_wide or not project.traits(file) & (NOTE | CARD):
        return None
    sites, searched = _Sites(project), list(_search(project, project.root))
    if any(map(sites.consider, searched)) or not (vault := _likely_store(project, searched, False)):
        return None
    return vault if relative(file, vault) in sites.add(vault).members else None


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
