"""What does this link point to? Every command asks here."""

from __future__ import annotations

import posixpath
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.lookups import Lookups
from memlint.model.document import Document, Link
from memlint.model.store import Store
from memlint.parse.links import is_markdown
from memlint.parse.names import nfc
from memlint.system.paths import join, within
from memlint.system.tree import Tree


class Resolution(Struct, frozen=True, gc=False):
    # Absolute. None where the link leads nowhere, or cannot be followed.
    path: str | None = None
    # None for a file that is in no store.
    document: Document | None = None
    store: Store | None = None
    # The documents of `store` that an ambiguous link could mean.
    candidates: tuple[Document, ...] = ()
    # The link leaves what memlint can vouch for: the repository or, outside git, the store.
    outside: bool = False
    # This is what the link means, though the format's own tool would not find it.
    loose: bool = False

    @property
    def dangles(self) -> bool:
        return self.path is None and not self.candidates and not self.outside


NOWHERE = Resolution()
_OUTSIDE = Resolution(outside=True)
_RELATIVE = ("./", "../")


class Resolver:
    def __init__(self, store: Store, tree: Tree, *, in_git: bool) -> None:
        self.store = store
        self.lookups = Lookups(store)
        # Enclosing and nested stores, nearest first.
        self.neighbours: list[Resolver] = []
        self._tree = tree
        self._boundary = store.root if in_git and within(store.path, store.root) else store.path
        self._named: dict[str, Resolution] = {}
        self._exact: dict[str, Resolution] = {}
        self._ordered = [getattr(self.lookups, name) for name in store.policy.lookups]

    def follow(self, document: Document, link: Link) -> Resolution:
        """Find where a link leads for the format's own tool. These are the graph's edges."""
        if not (link.wiki and self.store.policy.exact_lookup):
            return self._resolve(document, link)
        target = nfc(f"{link.target}#{link.fragment}" if link.fragment else link.target)
        if target.startswith(("/", *_RELATIVE)):
            path = posixpath.normpath(posixpath.join(nfc(posixpath.dirname(document.path)), target))
            return self._by_path.get(path.lstrip("/"), NOWHERE)
        if target not in self._exact:
            self._exact[target] = self._search(target, exact=True)
        return self._exact[target]

    def resolve(self, document: Document, link: Link) -> Resolution:
        """Find what a link means: where it leads, or else the file that it matches loosely."""
        found = self.follow(document, link)
        if found.path is None and link.wiki and self.store.policy.exact_lookup:
            meant = self._resolve(document, link)
            return replace(meant, loose=True) if meant.path else found
        return found

    def doubtful_links(self) -> list[tuple[Document, Link]]:
        """List the store's links, without the many that plainly lead to a file and need no following."""
        paths, names = self.lookups.by_path, self.lookups.plain_names()
        doubtful = []
        for document in self.store.documents:
            folder = document.path[: document.path.rfind("/") + 1]
            for link in document.links:
                if link.fragment or not (
                    link.target in names if link.wiki else folder + link.target in paths
                ):
                    doubtful.append((document, link))
        return doubtful

    def _resolve(self, document: Document, link: Link) -> Resolution:
        target = link.target
        if not link.wiki:
            return self.file(document.path, target)
        found = self._named.get(target) or self.named(target)
        if found.path is not None:
            return found
        if target.startswith(_RELATIVE):
            return self.file(document.path, target.removesuffix(".md") + ".md")
        if found.candidates and found.store is self.store:
            beside = self._by_path.get(nfc(posixpath.join(posixpath.dirname(document.path), f"{target}.md")))
            return beside or found
        return found

    def named(self, target: str) -> Resolution:
        """Find what a wikilink to `target` means, wherever in the store it stands."""
        if target not in self._named:
            name = nfc(target.removeprefix("memory://"))
            self._named[target] = NOWHERE if target.startswith(_RELATIVE) else self._search(name)
        return self._named[target]

    def dependency(self, name: str) -> Document | None:
        """What `depends-on` or `supersedes` means by `name`."""
        name = nfc(name)
        if found := self.lookups.by_name.get(name):
            return found
        by_file = self.lookups.path(name) or self.lookups.stem(name)
        # Where a file's own name cannot be read, that is the one fault: what refers to it is not wrong too.
        nameless = by_file or (
            self._has_nameless and [one for one in self.lookups.topic(name) if not one.name]
        )
        return next((one for one in nameless or () if one.role == "memory"), None)

    @cached_property
    def _has_nameless(self) -> bool:
        return any(not memory.name for memory in self.store.memories)

    @cached_property
    def _by_path(self) -> dict[str, Resolution]:
        store = self.store
        return {
            path: Resolution(f"{store.path}/{one.path}", one, store)
            for path, one in self.lookups.by_path.items()
        }

    def _search(self, name: str, exact: bool = False) -> Resolution:
        for resolver in (self, *self.neighbours):
            only = exact and resolver.store.policy.exact_lookup
            for lookup in [getattr(resolver.lookups, only)] if only else resolver._ordered:
                if found := lookup(name):
                    if len(found) > 1:
                        return Resolution(None, None, resolver.store, tuple(found))
                    return resolver._by_path[nfc(found[0].path)]
        return NOWHERE

    def file(self, source: str, target: str) -> Resolution:
        """Follow a path that is written in the document at `source`."""
        folder = source[: source.rfind("/") + 1]
        if found := self._by_path.get(folder + target):
            return found
        near = posixpath.normpath(posixpath.join(self.store.path, folder, target))
        for path in (near, posixpath.normpath(join(self.store.root, target.lstrip("/")))):
            if (within(path, self.store.root) or within(path, self.store.path)) and (
                self._tree.is_file(path) or self._is_folder(path)
            ):
                return self._on_disk(path)
        checkable = within(near, self._boundary) and not target.startswith(("/", "~", "$"))
        return NOWHERE if checkable else _OUTSIDE

    def _is_folder(self, path: str) -> bool:
        return not is_markdown(path) and (path == self.store.root or self._tree.is_folder(path))

    def _on_disk(self, path: str) -> Resolution:
        for resolver in (self, *self.neighbours):
            inside = join(resolver.store.path, "")
            if path.startswith(inside) and (found := resolver._by_path.get(nfc(path[len(inside) :]))):
                return found
        return Resolution(path)
