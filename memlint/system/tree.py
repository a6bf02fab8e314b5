"""The files that a run sees: those on disk, or only the tracked ones, or an old commit's, or a draft."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from unicodedata import normalize

from msgspec import Struct

from memlint.system.paths import join, parent, upward
from memlint.system.reading import UnreadableError, read_bytes, read_text

# By absolute path: the bytes to see in place of a file's, or None to see no file.
Overlay = Mapping[str, bytes | None]


class Listing(Struct):
    files: set[str]
    folders: set[str]
    # Which of either are symlinks. A dangling one is a file.
    symlinks: set[str]
    # Why the folder cannot be listed.
    error: str | None = None


class Tree:
    def __init__(self, visible: Iterable[str] | None = None, overlay: Overlay | None = None) -> None:
        """With `visible`, no other file on disk is seen."""
        self.overlay = dict(overlay or {})
        self._visible = None if visible is None else _names_by_folder(visible)
        self._added = _names_by_folder(path for path, data in self.overlay.items() if data is not None)
        self._removed = _names_by_folder(path for path, data in self.overlay.items() if data is None)
        self._listings: dict[str, Listing] = {}
        self._composed: dict[str, set[str]] = {}

    @property
    def is_restricted(self) -> bool:
        return self._visible is not None

    def edited(self, overlay: Overlay) -> Tree:
        tree = Tree(None, {**self.overlay, **overlay})
        tree._visible = self._visible
        return tree

    def read(self, path: str) -> bytes:
        if path not in self.overlay:
            return read_bytes(path)
        if (data := self.overlay[path]) is None:
            raise UnreadableError("does not exist")
        return data

    def read_in(self, folder: str, path: str) -> bytes:
        return self.read(f"{folder}/{path}") if self.overlay else read_bytes(f"{folder}/{path}")

    def text(self, path: str) -> str:
        """A file that the job cannot do without."""
        return (
            read_text(path)
            if (data := self.overlay.get(path)) is None
            else data.decode("utf-8-sig", "replace")
        )

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def is_file(self, path: str) -> bool:
        """With the name's exact letter case, whatever the file system makes of it, in either Unicode form."""
        folder, name = os.path.split(path)
        files = self.listing(folder).files
        if name in files or name.isascii():
            return name in files
        if folder not in self._composed:
            self._composed[folder] = {normalize("NFC", file) for file in files}
        return normalize("NFC", name) in self._composed[folder]

    def _list(self, folder: str) -> Listing:
        listing = _scan(folder)
        if self._visible is not None:
            # git knows what lies behind a symlink by its real path.
            seen = self._visible.get(folder) or self._visible.get(os.path.realpath(folder), set())
            listing.files &= seen
            listing.folders = (listing.folders & seen) | (listing.folders & listing.symlinks)
        for name in self._added.get(folder, ()):
            is_file = join(folder, name) in self.overlay
            (listing.files if is_file else listing.folders).add(name)
        listing.files -= self._removed.get(folder, set())
        return listing


def _scan(folder: str) -> Listing:
    listing = Listing(set(), set(), set())
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    listing.files.add(entry.name)
                    continue
                if entry.is_symlink():
                    listing.symlinks.add(entry.name)
                (listing.folders if os.path.isdir(entry) else listing.files).add(entry.name)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        pass
    except OSError as error:
        listing.error = error.strerror
    return listing


def _names_by_folder(paths: Iterable[str]) -> dict[str, set[str]]:
    """The files' names and their folders' names, by the folder that holds each."""
    names: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        folder, _, name = path.rpartition("/")
        names[folder or "/"].add(name)
    for folder in list(names):
        for above in upward(folder):
            names[parent(above)].add(os.path.basename(above))
    return dict(names)
