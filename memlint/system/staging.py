"""A file's new content waits in a hidden file beside it, so that one rename puts all of it in place."""

import os
import re
import time
from contextlib import suppress
from stat import S_IMODE

from msgspec import Struct

from memlint.system.paths import join, parent
from memlint.system.reading import UnreadableError, digest, read_bytes

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_STAGED = re.compile(r"\.memlint-[0-9a-f]{32}\.tmp")
# A younger staged file may belong to a memlint that is still running.
_ABANDONED_AFTER_SECONDS = 600


class Step(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Give the file at `path` its staged content, then move it to `destination`."""

    path: str
    # Digests of the content. `before` is None for a new file.
    before: bytes | None
    after: bytes
    destination: str | None = None

    @property
    def rewrites(self) -> bool:
        return self.before != self.after

    @property
    def staged(self) -> str:
        # The same job picks the same name, so a second try replaces what the first one left.
        folder, _, name = self.path.rpartition("/")
        return f"{folder}/.memlint-{digest(os.fsencode(name) + self.after).hex()}.tmp"

    def finds_file_as_read(self) -> bool:
        return not os.path.lexists(self.path) if self.before is None else holds(self.path, self.before)


def holds(path: str, content_digest: bytes) -> bool:
    try:
        return digest(read_bytes(path)) == content_digest
    except UnreadableError:
        return False


def create(path: str, mode: int = 0o666) -> int:
    """Open a new file in place of whatever has the name, without following a symlink that has it."""
    try:
        return os.open(path, _CREATE, mode)
    except FileExistsError:
        os.unlink(path)
        return os.open(path, _CREATE, mode)


def stage(step: Step, data: bytes, original: os.stat_result | None) -> None:
    """Write the staged file, with the mode and, where that is allowed, the owner of the `original`."""
    path = step.staged
    mode = S_IMODE(original.st_mode) if original else 0o666
    descriptor = create(path, mode)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
        status = os.fstat(descriptor)
    finally:
        os.close(descriptor)
    if original and (status.st_uid, status.st_gid) != (original.st_uid, original.st_gid):
        with suppress(PermissionError):
            os.chown(path, original.st_uid, original.st_gid)
    if original and S_IMODE(status.st_mode) != mode:
        os.chmod(path, mode)


def discard(step: Step) -> None:
    with suppress(OSError):
        os.unlink(step.staged)


def is_vacant(destination: str, source: str) -> bool:
    """Whether moving `source` there replaces nothing. A disk that ignores case finds `source` itself."""
    if not os.path.lexists(destination):
        return True
    return (
        os.path.lexists(source)
        and os.path.samestat(os.lstat(source), os.lstat(destination))
        and os.path.basename(destination) not in os.listdir(parent(destination))
    )


def sweep(folder: str) -> None:
    """Remove what killed runs staged in `folder`."""
    with suppress(OSError):
        for name in filter(_STAGED.fullmatch, os.listdir(folder)):
            if os.lstat(join(folder, name)).st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
                os.unlink(join(folder, name))
