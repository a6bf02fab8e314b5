"""What does this link point to? Every command asks here."""

from __future__ import annotations

import posixpath
from functools import cached_property

from msgspec import Struct

from memlint.analysis.lookups import Lookups
from memlint.model.document import Document, Link
from memlint.model.store import Store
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

    @property
    def dangles(self) -> bool:
        return self.path is None and not self.candidates and not self.outside


NOWHERE = Resolution()
_OUTSIDE = Resolution(outside=True)


class Resolver:
    def __init__(self, store: Store, tree: Tree, *, in_git: bool) -> None:
        self.store = store
        self.lookups = Lookups(store)
        # Enclosing and nested stores, nearest first.
        self.neighbours: list[Resolver] = []
        self._tree = tree
        self._boundary = store.root if in_git else store.path
        self._named: dict[str, Resolution] = {}
        self._ordered = [getattr(self.lookups, name) for name in store.policy.lookups]

    def resolve(self, document: Document, link: Link) -> Resolution:
        folder = document.path.rpartition("/")[0]
        if not link.wiki:
            return self._file(folder, link.target)
        if link.target.startswith(("./", "../")):
            return self._file(folder, link.target.removesuffix(".md") + ".md")
        found = self.named(link.target)
        if found.candidates and found.store is self.store:
            beside = self.lookups.by_path.get(nfc(posixpath.join(folder, f"{link.target}.md")))
            return self._at(beside) if beside else found
        return found

    def named(self, target: str) -> Resolution:
        """What a wikilink to `target` means, wherever in the store it stands."""
        found = self._named.get(target)
        if found is None:
            name = nfc(target.removeprefix("memory://"))
            found = self._own(name)
            if found is NOWHERE:
                found = next(
                    (near for other in self.neighbours if (near := other._own(name)) is not NOWHERE), found
                )
            self._named[target] = found
        return found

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

    def _own(self, name: str) -> Resolution:
        for lookup in self._ordered:
            if found := lookup(name):
                return (
                    self._at(found[0])
                    if len(found) == 1
                    else Resolution(None, None, self.store, tuple(found))
                )
        return NOWHERE

    def _at(self, document: Document) -> Resolution:
        return Resolution(f"{self.store.path}/{document.path}", document, self.store)

    def _file(self, folder: str, target: str) -> Resolution:
        if found := self.lookups.by_path.get(f"{folder}/{target}" if folder else target):
            return self._at(found)
        near = posixpath.normpath(posixpath.join(self.store.path, folder, target))
        for path in (near, posixpath.normpath(join(self.store.root, target.lstrip("/")))):
            if within(path, self.store.root) and self._tree.is_file(path):
                return self._on_disk(path)
        checkable = within(near, self._boundary) and not target.startswith(("/", "~", "$"))
        return NOWHERE if checkable else _OUTSIDE

    def _on_disk(self, path: str) -> Resolution:
        for resolver in (self, *self.neighbours):
            inside = join(resolver.store.path, "")
            if path.startswith(inside) and (found := resolver.lookups.by_path.get(nfc(path[len(inside) :]))):
                return resolver._at(found)
        return Resolution(path)
