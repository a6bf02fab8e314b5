"""Finding the stores and XMD files that a path leads to."""

import os
import posixpath
import re
from collections.abc import Iterator

from msgspec import Struct

from memlint.dialects.detect import CARD, FRONTMATTER, IDENTIFIED, NOTE, TYPED
from memlint.model.errors import MemlintError
from memlint.parse.links import is_markdown
from memlint.store.area import Area
from memlint.store.marks import declares_store, is_named_as_store, proof_of_store
from memlint.store.site import Site
from memlint.system.paths import join, parent, real, relative, shown, upward, within
from memlint.system.reading import UnreadableError

_XMD_KEY = rb"""(?m)^(?:\xef\xbb\xbf)?["']?(xmd_version|objects|relations)["']?[ \t]*:"""


class NoStoreError(MemlintError):
    pass


class Found(Struct):
    # The stores that hold what was asked about, and with them those that enclose or are nested in one.
    asked: list[Site]
    all: list[Site]
    xmd_files: list[str]
    # Stores asked about whole, though they lie elsewhere: a symlink or the configuration leads there.
    elsewhere: list[str]


def discover(area: Area, start: str, *, named: bool, has_dialect: bool, marked_only: bool) -> Found:
    """`start` is the working folder unless it was `named`. `marked_only` never settles for another."""
    is_file = not os.path.isdir(start)
    folder = parent(start) if is_file else start
    if is_file and not is_markdown(start):
        if not is_xmd(area, start):
            raise NoStoreError(f"{shown(start)} is neither a Markdown file nor an XMD schema")
        return Found([], [], [start], [])

    sites = _Sites(area)
    for above in reversed(list(upward(folder, area.root))):
        sites.consider(above)
    enclosing = sites.owner(start, is_file)
    searched = [] if is_file else list(_search(area, folder))
    below = [site for path in searched[1:] if (site := sites.consider(path))]
    if not named:
        below += [sites.add(path) for path in area.configured if _is_beyond_search(area, folder, path)]
    xmd_files = [path for path in _yaml_files(area, searched) if is_xmd(area, path)]

    asked = list(dict.fromkeys([enclosing, *below] if enclosing else below))
    if not asked and not marked_only:
        unmarked = (is_file and _vault_around(area, start)) or (
            _named_store(area, folder, has_dialect) if named else _likely_store(area, searched, has_dialect)
        )
        asked = [sites.add(unmarked)] if unmarked else []
    if not asked and not xmd_files:
        raise NoStoreError(_no_store(area, start, named))
    sites.add_nested()
    elsewhere = [site.path for site in below if not within(site.path, folder)]
    return Found(asked, sites.related_to(asked), xmd_files, elsewhere)


def is_xmd(area: Area, path: str) -> bool:
    if not path.lower().endswith((".yml", ".yaml")):
        return False
    try:
        data = area.tree.read(path)
    except UnreadableError:
        return path.lower().endswith((".xmd.yml", ".xmd.yaml"))
    keys = set(re.findall(_XMD_KEY, data))
    # Records for `schema validate` have the same two keys.
    holds_records = re.search(rb"\b_ref\b", data) and b"fields" not in data
    return b"xmd_version" in keys or (keys >= {b"objects", b"relations"} and not holds_records)


class _Sites:
    """The stores found so far. An enclosing store is always considered before what lies in it."""

    def __init__(self, area: Area) -> None:
        self._area = area
        self._by_path: dict[str, Site] = {}

    def add(self, path: str, site: Site | None = None) -> Site:
        if path not in self._by_path:
            site = site or Site(self._area, path)
            site.parent = self._above(path)
            self._by_path[path] = site
        return self._by_path[path]

    def consider(self, folder: str) -> Site | None:
        area = self._area
        if area.is_excluded(f"{folder}/") or not (is_named_as_store(folder) or declares_store(area, folder)):
            return None
        path = real(folder)
        if path != folder and not within(path, area.root):
            return None
        if path in self._by_path or declares_store(area, path):
            return self.add(path)
        if (outer := self._above(path)) and path in outer.folders:
            return None
        site, proof = Site(area, path), proof_of_store(area, folder)
        is_store = site.members if proof is None else site.any_memory_has(proof)
        return self.add(path, site) if is_store else None

    def owner(self, path: str, is_file: bool) -> Site | None:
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

    def related_to(self, asked: list[Site]) -> list[Site]:
        """`asked`, their ancestors and their descendants, parents first."""
        wanted = set(asked)
        related = {ancestor for site in asked for ancestor in _lineage(site)}
        related |= {site for site in self._by_path.values() if wanted.intersection(_lineage(site))}
        return sorted(related, key=lambda site: site.path)

    def _above(self, path: str) -> Site | None:
        return next((self._by_path[above] for above in upward(parent(path)) if above in self._by_path), None)


def _lineage(site: Site | None) -> Iterator[Site]:
    while site:
        yield site
        site = site.parent


def _search(area: Area, top: str) -> Iterator[str]:
    """`top` and the folders below it, each before its own. A symlink is looked at, and not entered."""
    waiting = [(top, True)]
    while waiting:
        folder, entered = waiting.pop()
        yield folder
        for name in reversed(area.subfolders(folder)) if entered else ():
            if area.is_searched(path := join(folder, name)):
                waiting.append((path, name not in area.tree.listing(folder).symlinks))
    yield from (path for path in area.configured if path != top and within(path, top))


def _is_beyond_search(area: Area, folder: str, store: str) -> bool:
    """A configuration beside the working folder may name a store anywhere."""
    beside = area.config_file.path is not None and parent(area.config_file.path) == folder
    return beside and not within(store, folder)


def _yaml_files(area: Area, folders: list[str]) -> Iterator[str]:
    for folder in dict.fromkeys(folders):
        listing = area.tree.listing(folder)
        names = sorted(name for name in listing.files if name.endswith((".yml", ".yaml")))
        for name in names if names and not os.path.islink(folder) else ():
            path = join(folder, name)
            if name not in listing.symlinks and area.is_searched(path) and not area.is_excluded(path):
                yield path


def _named_store(area: Area, folder: str, has_dialect: bool) -> str | None:
    if area.is_excluded(f"{folder}/"):
        return None
    return folder if has_dialect or Site(area, folder).any_memory_has(FRONTMATTER) else None


def _vault_around(area: Area, file: str) -> str | None:
    """Notes and cards link across folders, so one that is named belongs to the store that the root has."""
    is_too_wide = within(real(os.path.expanduser("~")), area.root) and area.git is None
    if is_too_wide or not area.traits(file) & (NOTE | CARD):
        return None
    sites, searched = _Sites(area), list(_search(area, area.root))
    if any(map(sites.consider, searched)) or not (vault := _likely_store(area, searched, False)):
        return None
    return vault if relative(file, vault) in sites.add(vault).members else None


def _likely_store(area: Area, searched: list[str], has_dialect: bool) -> str | None:
    holding = [folder for folder in searched if not os.path.islink(folder) and _holds_a_memory(area, folder)]
    return posixpath.commonpath(holding) if holding else searched[0] if has_dialect else None


def _holds_a_memory(area: Area, folder: str) -> bool:
    traits = (area.traits(join(folder, name)) for name in area.markdown_files(folder))
    return any(found & TYPED and found & IDENTIFIED for found in traits)


def _no_store(area: Area, start: str, named: bool) -> str:
    where = "here" if shown(start) == "." else f"at {shown(start)}"
    if area.tree.is_restricted:
        return f"no memory store found {where} among tracked files: `git add` them, or drop --tracked"
    if area.is_excluded(start) or area.is_excluded(f"{start}/"):
        return f"no memory store found {where}: the configuration excludes it"
    if named:
        return (
            f"no memory store found {where}: no file there has frontmatter; pass --dialect to check it anyway"
        )
    ignored = " (what git ignores is not searched)" if area.git else ""
    return f"no memory store found {where}{ignored}: name its folder, or pass --dialect"
