"""Changes that are planned and not yet written. Every operation makes a draft, and only `save` writes."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, TypeVar

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.parse.edits import EditError
from memlint.system.paths import parent, real, within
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

    def rebased(self, workspace: Workspace) -> Draft:
        """The same changes to a workspace that sees more files, or fewer. What it does not see stays so."""
        other = Draft(workspace)
        other.together, other._changes = self.together, dict(self._changes)
        for path, change in self._changes.items():
            if change.before is None or workspace.tree.is_file(change.path):
                other._overlay[path] = change.after
                if change.destination:
                    other._overlay.setdefault(change.path, None)
                    other._moved[change.path] = path
        return other

    def origin(self, path: str) -> str:
        """Where the file is on disk."""
        return self._changes[path].path if path in self._changes else path

    def text(self, view: StoreView, document: Document) -> str:
        """The text to edit, secrets and all. Raises `EditError` if the file must stay as it is."""
        path = view.store.path_of(document)
        if not document.digest:
            raise EditError(document.faults[0].message)
        try:
            data = self._changes[path].after if path in self._changes else self._workspace.tree.read(path)
        except UnreadableError as error:
            raise EditError(f"it {error}") from None
        if digest(data) != document.digest:
            raise EditError("it has changed since it was read")
        if path not in self._changes and (problem := self._why_unwritable(path, view.store.path)):
            raise EditError(f"it {problem}")
        self._read[path] = data
        return decode(data).replace("\r", "\n") if _ends_lines_with_cr(data) else decode(data)

    def put(self, path: str, text: str) -> None:
        """Replace what `text` gave for this file."""
        read = self._read[path]
        data = (text.replace("\n", "\r") if _ends_lines_with_cr(read) else text).encode()
        data = BOM_UTF8 + data if read.startswith(BOM_UTF8) else data
        if data != read:
            earlier = self._changes.get(path) or FileChange(path, read, read)
            self._changes[path] = FileChange(earlier.path, earlier.before, data, earlier.destination)
            self._overlay[path] = data

    def edit_each(self, jobs: Mapping[str, J], edit: Callable[[J], R], result_type: Any) -> list[R]:
        """What `edit` gives for each job, on several processors. A job changes only its key's file."""
        from memlint.system.pool import in_parallel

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

    def save(self, *also_within: str) -> None:
        stores = [view.store.path for view in self._workspace.all_views]
        write(self.changes, [*stores, *also_within], together=self.together)

    def _why_unwritable(self, path: str, store: str) -> str | None:
        folder = parent(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = real(folder)
        if not within(self._real_folders[folder], store):
            return "lies behind a symlink that leads out of the store"
        return why_unwritable(path, [store])


def _ends_lines_with_cr(data: bytes) -> bool:
    return b"\n" not in data and b"\r" in data
