"""What the editor has open, and the sessions that check it."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from memlint.analysis.view import StoreView
from memlint.model.document import Document
from memlint.server.lines import Lines
from memlint.server.session import Session
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, real, relative, within, working_folder
from memlint.system.reading import MAX_OTHER_SIZE, UnreadableError
from memlint.workspace.options import LoadOptions
from memlint.workspace.workspace import Workspace


class Buffer(Struct):
    uri: str
    # The file, and then the one that it leads to if it is a symlink.
    paths: list[str]
    text: str = ""
    data: bytes = b""
    version: int = 0


class OpenFile(Struct, frozen=True):
    """An open file that a store has."""

    session: Session
    workspace: Workspace
    view: StoreView
    document: Document
    path: str
    lines: Lines


class Editor:
    def __init__(self, options: Callable[[], LoadOptions]) -> None:
        self.codec = PositionCodec()
        self.buffers: dict[str, Buffer] = {}
        # By folder, or by the file that no folder's session has.
        self.sessions: dict[str, Session] = {}
        self._options = options
        # By real path, the workspace folders as the editor spells them.
        self._folders: dict[str, str] = {}
        self._by_path: dict[str, Buffer] = {}
        self._uris: dict[str, str] = {}

    def set_folders(self, uris: Iterable[str]) -> None:
        self._folders = {real(path): path for path in map(to_fs_path, uris) if path}
        self._uris.clear()

    def put(self, uri: str, text: str, version: int) -> None:
        """Take in a file's text. One that has no path yet belongs to no store."""
        if uri not in self.buffers and (path := to_fs_path(uri)) and "\0" not in path:
            self.buffers[uri] = Buffer(uri, list(dict.fromkeys([absolute(path), real(path)])))
        if buffer := self.buffers.get(uri):
            buffer.text, buffer.data, buffer.version = text, text.encode(errors="replace"), version

    def update(self) -> None:
        """Bring the sessions up to date with the open files, starting and ending them as needed."""
        buffers = self.buffers.values()
        self._by_path = {one.paths[-1]: one for one in buffers} | {one.paths[0]: one for one in buffers}
        texts = {path: buffer.data for path, buffer in self._by_path.items()}
        earlier, self.sessions = self.sessions, {}

        def keep(folder: str, file: str | None = None) -> None:
            options = partial(self._options_for, file)
            session = earlier.get(file or folder) or Session(folder, file, options)
            self.sessions[file or folder] = session
            session.follow(texts)

        folders = [one.folder for one in earlier.values() if not one.file and self._folder_of(one.folder)]
        folders += filter(None, (self._project_of(one.paths[0]) for one in self.buffers.values()))
        for folder in sorted(set(folders)):
            keep(folder)
        for buffer in self.buffers.values():
            if not self.owner(buffer):
                path = buffer.paths[0]
                keep(self._project_of(path) or next(iter(self._folders), working_folder()), path)

    def owner(self, buffer: Buffer) -> tuple[Session, str] | None:
        """Find the innermost session that has the file, and its path there."""
        for session in reversed(self.sessions.values()):
            for path in buffer.paths if session.workspace else ():
                if session.workspace and session.workspace.find(path):
                    return session, path
        return None

    def open_file(self, uri: str) -> OpenFile | None:
        self.update()
        if not (buffer := self.buffers.get(uri)) or not (owner := self.owner(buffer)):
            return None
        session, path = owner
        assert session.workspace
        found = session.workspace.find(path)
        assert found
        return OpenFile(session, session.workspace, *found, path, Lines(buffer.text, self.codec))

    def buffer_at(self, path: str) -> Buffer | None:
        return self._by_path.get(path)

    def lines(self, path: str, workspace: Workspace | None) -> Lines:
        """Give a file's lines as the editor has them, or will have when it opens the file."""
        if buffer := self.buffer_at(path):
            return Lines(buffer.text, self.codec)
        try:
            data = workspace.tree.read(path, MAX_OTHER_SIZE) if workspace else Path(path).read_bytes()
        except (UnreadableError, OSError):
            data = b""
        return Lines(data.decode("utf-8-sig", "replace"), self.codec)

    def uri(self, path: str) -> str:
        if buffer := self.buffer_at(path):
            return buffer.uri
        if path not in self._uris:
            folder = self._folder_of(path)
            spelled = os.path.join(self._folders[folder], relative(path, folder)) if folder else path
            self._uris[path] = Path(spelled).as_uri()
        return self._uris[path]

    def _folder_of(self, path: str) -> str | None:
        return max((folder for folder in self._folders if within(path, folder)), key=len, default=None)

    def _project_of(self, path: str) -> str | None:
        """Give the workspace folder that holds a file, or the repository inside that folder."""
        folder = self._folder_of(path)
        return folder and max(folder, git_root(parent(path)) or folder, key=len)

    def _options_for(self, file: str | None) -> LoadOptions:
        # Frontmatter alone makes no memory of a stray file.
        return replace(self._options(), marked_only=file is not None)
