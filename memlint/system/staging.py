"""A file's new content waits in a hidden file beside it, so that one rename puts all of it in place."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from stat import S_IMODE

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.system.paths import join, parent, shown
from memlint.system.reading import MIB, UnreadableError, digest, read_bytes

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_STAGED = re.compile(r"\.memlint-[0-9a-f]{32}\.tmp")
# A younger staged file may belong to a memlint that is still running.
_ABANDONED_AFTER_SECONDS = 600
_MANY_FILES = 200
_THREADS = 8
# Outputs, such as a report, are larger than memories may be.
MAX_WRITTEN_SIZE = 1024 * MIB


class Step(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    """Give the file at `path` its staged content, then move it to `destination`."""

    path: str
    # Digests of the content. `before` is None for a new file, and `after` for one to delete.
    before: bytes | None
    after: bytes | None
    destination: str | None = None

    @property
    def rewrites(self) -> bool:
        return self.after not in (self.before, None)

    @property
    def staged(self) -> str:
        # The same job picks the same name, so a second try replaces what the first one left.
        folder, _, name = self.path.rpartition("/")
        return f"{folder}/.memlint-{digest(os.fsencode(name) + (self.after or b'')).hex()}.tmp"

    def finds_file_as_read(self) -> bool:
        return holds(self.path, self.before)


class Progress(Struct):
    rewritten: set[Step]
    # Or deleted.
    moved: set[Step]
    # The files that someone else has saved, and that stay as they are.
    conflicts: list[str]


def holds(path: str, content_digest: bytes | None) -> bool:
    """Tell whether the file has that content or, for None, does not exist."""
    if content_digest is None:
        return not os.path.lexists(path)
    try:
        return digest(read_bytes(path, MAX_WRITTEN_SIZE)) == content_digest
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


def carry_out(steps: list[Step], *, stop_at_conflict: bool) -> Progress:
    """Put the staged files in place, then move and delete. Each file is compared right before its turn."""
    progress = Progress(set(), set(), [])

    def run(action: Callable[[Step], bool], share: list[Step], done: set[Step]) -> None:
        for step in share:
            if stop_at_conflict and progress.conflicts:
                return
            try:
                if action(step):
                    done.add(step)
                else:
                    progress.conflicts.append(
                        step.destination if action is _move and step.destination else step.path
                    )
            except OSError as error:
                problem = f"{shown(step.path)} cannot be written: {error.strerror}"
                raise MemlintError(f"{problem}; run the command again to finish") from None

    rewrites = [step for step in steps if step.rewrites]
    if len(rewrites) < _MANY_FILES:
        run(_replace, rewrites, progress.rewritten)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # A rename over a file waits for the disk, so many take half the time side by side.
        with ThreadPoolExecutor(_THREADS) as pool:
            list(
                pool.map(
                    lambda at: run(_replace, rewrites[at::_THREADS], progress.rewritten), range(_THREADS)
                )
            )
    run(_move, [step for step in steps if step.destination or step.after is None], progress.moved)
    return progress


def _replace(step: Step) -> bool:
    if step.before is None or os.name == "nt":  # Windows cannot replace an open file
        if unchanged := step.finds_file_as_read():
            os.replace(step.staged, step.path)
        return unchanged
    if not os.path.isfile(step.path):
        return False
    with open(step.path, "rb", buffering=0) as old:
        if digest(old.read()) != step.before:
            return False
        os.replace(step.staged, step.path)
        # A rename takes time, and what was saved during it is in the old file.
        old.seek(0)
        if digest(saved := old.read()) == step.before:
            return True
        stage(step, saved, os.fstat(old.fileno()))
    os.replace(step.staged, step.path)
    return False


def _move(step: Step) -> bool:
    if step.destination is None:
        if unchanged := step.finds_file_as_read():
            os.unlink(step.path)
        return unchanged
    if vacant := is_vacant(step.destination, step.path):
        os.makedirs(parent(step.destination), exist_ok=True)
        os.rename(step.path, step.destination)
    return vacant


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
