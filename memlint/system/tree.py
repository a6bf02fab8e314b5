"""The files that a run sees: those on disk, or only the tracked ones, or an old commit's, or a draft."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from memlint.model.errors import MemlintError
from memlint.system.paths import join, parent, real, relative, shown, upward, within
from memlint.system.reading import MAX_FILE_SIZE, UnreadableError, check_size, decode, read_bytes
from memlint.system.repository import SYMLINK, Repository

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
    """Once a folder is listed or a file is kept, the tree answers the same, whatever happens on disk."""

    def __init__(self, repositories: Iterable[Repository] = (), overlay: Overlay | None = None) -> None:
        """With `repositories`, only the files of their versions are seen inside them."""
        self.overlay = dict(overlay or {})
        self._added = _names_by_folder(path for path, data in self.overlay.items() if data is not None)
        self._removed = _names_by_folder(path for path, data in self.overlay.items() if data is None)
        self._version = _Version(repositories) if repositories else None
        self._kept: dict[str, bytes] = {}
        self._scanned: dict[str, Listing] = {}
        self._listings: dict[str, Listing] = {}
        self._composed: dict[str, set[str]] = {}

    @property
    def is_restricted(self) -> bool:
        return self._version is not None

    @property
    def listed(self) -> Mapping[str, Listing]:
        """The folders that this tree and those derived from it have read, as they were on disk."""
        return self._scanned

    def edited(self, overlay: Overlay) -> Tree:
        tree = Tree((), {**self.overlay, **overlay})
        tree._version, tree._kept, tree._scanned = self._version, self._kept, self._scanned
        return tree

    def keep(self, paths: Iterable[str], limit: int = MAX_FILE_SIZE) -> dict[str, bytes | None]:
        """Read files now, and answer from memory afterwards. One that cannot be read is given as None."""
        found: dict[str, bytes | None] = dict.fromkeys(paths)
        for path in found:
            with suppress(UnreadableError):
                found[path] = data = self.read(path, limit)
                if path not in self.overlay:
                    self._kept[path] = data
        return found

    def read(self, path: str, limit: int = MAX_FILE_SIZE) -> bytes:
        if path in self.overlay:
            data = self.overlay[path]
            if data is None:
                raise UnreadableError("does not exist")
        elif (data := self._kept.get(path)) is None and not (
            self._version and (data := self._version.read(path)) is not None
        ):
            return read_bytes(path, limit)
        check_size(len(data), limit)
        return data

    def text(self, path: str) -> str:
        """Read a file that the job cannot do without."""
        try:
            return decode(self.read(path))
        except UnreadableError as error:
            raise MemlintError(f"{shown(path)} {error}") from None

    def listing(self, folder: str) -> Listing:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def exists(self, path: str) -> bool:
        """Whether the file can be had from the overlay, the disk or git, tracked or not."""
        if path in self.overlay:
            return self.overlay[path] is not None
        return os.path.lexists(path) or (self.is_restricted and self.is_file(path))

    def is_folder(self, path: str) -> bool:
        folder, name = os.path.split(path)
        return name in self.listing(folder).folders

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
        if folder not in self._scanned:
            found = _scan(folder)
            self._scanned[folder] = self._version.restricted(folder, found) if self._version else found
        listing = self._scanned[folder]
        added, removed = self._added.get(folder, set()), self._removed.get(folder, set())
        if not added and not removed:
            return listing
        files = {name for name in added if join(folder, name) in self.overlay}
        return replace(
            listing, files=(listing.files | files) - removed, folders=listing.folders | (added - files)
        )


class _Version:
    """The files that git has, staged or in a commit. Each is read from the disk where that has the same."""

    def __init__(self, repositories: Iterable[Repository]) -> None:
        everything = [one for top in repositories for one in (top, *top.submodules())]
        self._roots = [one.root for one in everything]
        self._names = _names_by_folder(f"{one.root}/{path}" for one in everything for path in one.paths)
        self._differing = {f"{one.root}/{path}": one for one in everything for path in one.not_on_disk}
        self._symlinks = {
            f"{one.root}/{path}"
            for one in everything
            for path, (mode, _) in one.entries.items()
            if mode == SYMLINK
        }
        self._stored: dict[str, bytes | None] = {}

    def restricted(self, folder: str, listing: Listing) -> Listing:
        if not any(within(folder, root) for root in self._roots):
            return listing
        # git knows what lies behind a symlink by its real path.
        place = folder if folder in self._names else real(folder)
        names = self._names.get(place, set())
        absent = names - listing.files - listing.folders
        folders = {name for name in absent if join(place, name) in self._names}
        files = {name for name in absent if join(place, name) in self._differing}
        return replace(
            listing,
            files=(listing.files & names) | files,
            folders=(listing.folders & (names | listing.symlinks)) | folders,
        )

    def read(self, path: str) -> bytes | None:
        """Give None where the disk is to be read."""
        if not self._differing:
            return None
        if path in self._symlinks or path.rpartition("/")[0] not in self._names:
            path = real(path)
        if (repository := self._differing.get(path)) is None:
            return None
        if path not in self._stored:
            self._fetch(repository, path)
        if (data := self._stored[path]) is None and repository.is_commit:
            raise MemlintError(
                f"this partial clone lacks {shown(path)} as it was at {repository.version[:7]}:"
                " fetch it with `git fetch --refetch --no-filter`, or clone without `--filter`"
            )
        return data

    def _fetch(self, repository: Repository, path: str) -> None:
        """Ask git for the file, and for the others like it in its folder, which are wanted next."""
        folder, suffix = parent(path), os.path.splitext(path)[1]
        alike = (join(folder, name) for name in self._names[folder] if name.endswith(suffix))
        wanted = {relative(one, repository.root): one for one in alike if one in self._differing}
        found = repository.stored(list(wanted))
        self._stored |= {absolute: found.get(name) for name, absolute in wanted.items()}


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
