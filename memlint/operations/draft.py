"""Changes that are planned and not yet written. Every operation makes a draft, and only `save` writes."""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, TypeVar

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.parse.edits import EditError
from memlint.system.paths import parent, real, within
from memlint.system.pool import in_parallel
from memlint.system.reading import UnreadableError, decode, digest
from memlint.system.staging import is_vacant
from memlint.system.writing import FileChange, why_unwritable, write
from memlint.workspace.workspace import Workspace

J = TypeVar("J")
R = TypeVar("R")


class Declined(Struct, frozen=True):
    """A file that was left as it is, and why."""

    path: str
    reason: str


class Draft:
    def __init__(self, workspace: Workspace) -> None:
        # Some of the changes make no sense without the others.
        self.together = False
        self._workspace = workspace
        # By the path that the file will have.
        self._changes: dict[str, FileChange] = {}
        # What `_workspace` has yet to be told.
        self._overlay: dict[str, bytes | None] = {}
        self._moved: dict[str, str] = {}
        # The bytes that `text` last decoded, by path.
        self._read: dict[str, bytes] = {}
        self._real_folders: dict[str, str] = {}

    @property
    def workspace(self) -> Workspace:
        """The stores as the changes so far leave them."""
        if self._overlay:
            self._workspace = self._workspace.with_changes(self._overlay, self._moved)
            self._overlay, self._moved = {}, {}
        return self._workspace

    @property
    def changes(self) -> list[FileChange]:
        """Each file's bytes before and after, whether or not they are ever saved."""
        return [
            change for change in self._changes.values() if change.destination or change.before != change.after
        ]

    def copy(self) -> Draft:
        other = copy(self)
        other._changes, other._overlay, other._moved = (
            dict(self._changes),
            dict(self._overlay),
            dict(self._moved),
        )
        return other

    def applied_to(self, workspace: Workspace) -> Workspace:
        """Derive another view of the same stores, with the changes to the files that it sees as they were."""
        overlay: dict[str, bytes | None] = {}
        moved = {}
        for path, change in self._changes.items():
            if change.before is None or _sees(workspace, change):
                overlay[path] = change.after
                if change.destination:
                    overlay.setdefault(change.path, None)
                    moved[change.path] = path
        return workspace.with_changes(overlay, moved) if overlay else workspace

    def origin(self, path: str) -> str:
        """Where the file is on disk."""
        return self._changes[path].path if path in self._changes else path

    def text(self, view: StoreView, document: Document) -> str:
        """Read a store's file to edit, secrets and all. Raises `EditError` if it must stay as it is."""
        if not document.digest:
            raise EditError(document.faults[0].message)
        path = view.store.path_of(document)
        text = self._text(path, [view.store.path])
        if digest(self._read[path]) != document.digest:
            raise EditError("it has changed since it was read")
        return text

    def file_text(self, path: str) -> str:
        """Like `text`, for any other file of the project, such as a page of its manual."""
        return self._text(path, writable_folders(self._workspace))

    def put(self, path: str, text: str) -> None:
        """Replace what `text` or `file_text` gave for this file."""
        read = self._read[path]
        data = (text.replace("\n", "\r") if _ends_lines_with_cr(read) else text).encode()
        data = BOM_UTF8 + data if read.startswith(BOM_UTF8) else data
        if data != read:
            earlier = self._changes.get(path) or FileChange(path, read, read)
            self._changes[path] = FileChange(earlier.path, earlier.before, data, earlier.destination)
            self._overlay[path] = data

    def edit_each(self, jobs: Mapping[str, J], edit: Callable[[J], R], result_type: Any) -> list[R]:
        """What `edit` gives for each job, on several processors. A job changes only its key's file."""

        def work(paths: list[str]) -> list[tuple[R, FileChange | None]]:
            return [(edit(jobs[path]), self._changes.get(path)) for path in paths]

        done = in_parallel(work, list(jobs), tuple[result_type, FileChange | None])
        for path, (_, change) in zip(jobs, done, strict=True):
            if change and change != self._changes.get(path):
                self._changes[path], self._overlay[path] = change, change.after
        return [result for result, _ in done]

    def create(self, path: str, text: str) -> None:
        self._changes[path] = FileChange(path, None, text.encode())
        self._overlay[path] = text.encode()

    def delete(self, path: str) -> None:
        """Delete a file that `text` or `file_text` has read."""
        change = self._changes.pop(path, None) or FileChange(path, self._read[path], None)
        self._changes[change.path] = FileChange(change.path, change.before, None)
        self._overlay[path] = None

    def move(self, path: str, destination: str) -> None:
        """Move a file that `text` has read."""
        change = self._changes.pop(path, None) or FileChange(path, self._read[path], self._read[path])
        moves_to = None if destination == change.path else destination
        self._changes[destination] = FileChange(change.path, change.before, change.after, moves_to)
        self._overlay |= {path: None, destination: change.after}
        self._moved[path] = destination

    def is_vacant(self, destination: str, source: str) -> bool:
        if destination in self._changes:
            return False
        overlay = self._workspace.tree.overlay
        return (destination in overlay and overlay[destination] is None) or is_vacant(destination, source)

    def save(self) -> None:
        write(self.changes, writable_folders(self._workspace), together=self.together)

    def _text(self, path: str, folders: list[str]) -> str:
        try:
            data = self._changes[path].after if path in self._changes else self._workspace.tree.read(path)
            if data is None:
                raise UnreadableError("does not exist")
            text = decode(data)
        except UnreadableError as error:
            raise EditError(f"it {error}") from None
        if path not in self._changes and (problem := self._why_unwritable(path, folders)):
            raise EditError(f"it {problem}")
        self._read[path] = data
        return text.replace("\r", "\n") if _ends_lines_with_cr(data) else text

    def _why_unwritable(self, path: str, folders: list[str]) -> str | None:
        folder = parent(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = real(folder)
        if not any(within(self._real_folders[folder], one) for one in folders):
            return "lies behind a symlink that leads out of the store"
        is_unsaved = path in self._workspace.tree.overlay and not os.path.lexists(path)
        return None if is_unsaved else why_unwritable(path, folders)


def writable_folders(workspace: Workspace) -> list[str]:
    """List the folders that a draft may write in: the stores, and the projects around them."""
    stores = [view.store.path for view in workspace.all_views]
    return list(dict.fromkeys([*stores, *(project.root for project in workspace.projects)]))


def _sees(workspace: Workspace, change: FileChange) -> bool:
    return workspace.tree.is_file(change.path) and workspace.tree.read(change.path) == change.before


def _ends_lines_with_cr(data: bytes) -> bool:
    return b"\n" not in data and b"\r" in data
