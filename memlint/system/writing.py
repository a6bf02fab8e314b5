"""The one writer. Each file ends up wholly old or wholly new, whatever goes wrong."""

import os
from collections.abc import Sequence
from contextlib import suppress
from stat import S_ISLNK, S_ISREG, S_IWUSR

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.system import journal
from memlint.system.paths import parent, real, shown, within
from memlint.system.reading import digest
from memlint.system.staging import Step, carry_out, discard, is_vacant, stage, sweep


class FileChange(Struct, frozen=True, gc=False):
    path: str
    # The file as it was read. None for a new one.
    before: bytes | None
    # None to delete it.
    after: bytes | None
    # Where it moves to.
    destination: str | None = None


def why_unwritable(path: str, folders: Sequence[str]) -> str | None:
    """Say why an existing file must stay as it is, as the end of a sentence about it."""
    try:
        _existing(path, folders)
    except _UnwritableError as error:
        return str(error)
    return None


def write(changes: Sequence[FileChange], folders: Sequence[str], *, together: bool = False) -> None:
    """Make the changes, none of them outside `folders`. Nothing is replaced until all of them are staged.

    `together` says that some make no sense without the others. An interrupted run is then finished by the
    next, and if someone saves one of the files meanwhile, the others are put back.
    """
    steps: dict[Step, FileChange] = {}
    journals: list[str] = []
    try:
        _stage_all(changes, folders, steps)
        _check_unchanged(list(steps))
        for folder, its_steps in _by_journal(list(steps), folders) if together else ():
            _record(folder, its_steps)
            journals.append(folder)
    except BaseException:
        _clean_up(list(steps), journals)
        raise
    try:
        progress = carry_out(list(steps), stop_at_conflict=together)
    except BaseException:
        if not together:
            _clean_up(list(steps), journals)
        raise
    _clean_up([step for step in steps if step.rewrites and step not in progress.rewritten], journals)
    for folder in {parent(step.path) for step in steps}:
        sweep(folder)
    if not progress.conflicts:
        return
    saved = ", ".join(map(shown, progress.conflicts))
    if not together:
        raise MemlintError(f"{saved} changed during the run, and is left as it is; run the command again")
    done = [step for step in reversed(steps) if step in progress.rewritten or step in progress.moved]
    write([_undoing(step, steps[step], step in progress.moved) for step in done], folders, together=True)
    raise MemlintError(f"{saved} changed during the run, so every change was undone; run the command again")


class _UnwritableError(Exception):
    pass


def _existing(path: str, folders: Sequence[str]) -> tuple[str, os.stat_result]:
    """Find the file that `path` stands for, so that a symlink stays a symlink."""
    try:
        status = os.lstat(path)
        if S_ISLNK(status.st_mode):
            path = real(path)
            if not any(within(path, folder) for folder in folders):
                raise _UnwritableError("is a symlink that leads out of the store")
            status = os.stat(path)
    except OSError as error:
        raise _UnwritableError(f"cannot be reached: {error.strerror}") from None
    if not S_ISREG(status.st_mode):
        raise _UnwritableError("is not a regular file")
    # A rename would replace a read-only file without complaint.
    if not status.st_mode & S_IWUSR or not os.access(path, os.W_OK):
        raise _UnwritableError("is read-only")
    return path, status


def _stage_all(changes: Sequence[FileChange], folders: Sequence[str], steps: dict[Step, FileChange]) -> None:
    ready: set[str] = set()
    by_path: dict[str, Step] = {}
    for change in changes:
        try:
            for path in filter(None, (change.path, change.destination)):
                if (folder := parent(path)) not in ready:
                    _make_folder(folder, folders)
                    ready.add(folder)
            if change.before is None or change.destination:
                _check_name(change.destination or change.path)
            path, original = (change.path, None) if change.before is None else _existing(change.path, folders)
            before, after = (None if data is None else digest(data) for data in (change.before, change.after))
            step = Step(path, before, after, change.destination)
            if by_path.setdefault(path, step) != step:
                raise _UnwritableError("is one file under two names, and each would change it in another way")
            steps[step] = change
            if step.rewrites and change.after is not None:
                stage(step, change.after, original)
        except _UnwritableError as error:
            raise _refused(change.path, str(error)) from None
        except OSError as error:
            raise _refused(change.path, f"cannot be written: {error.strerror}") from None


def _make_folder(folder: str, allowed: Sequence[str]) -> None:
    if not any(within(real(folder), one) for one in allowed):
        raise _UnwritableError("would be written outside the store")
    os.makedirs(folder, exist_ok=True)
    # A move stages nothing, and must not fail once the references to the file have been rewritten.
    if not os.access(folder, os.W_OK):
        raise _UnwritableError(f"cannot be written: {shown(folder)} is read-only")


def _check_name(path: str) -> None:
    """Raise `OSError` for a name that the file system does not take, such as one that is too long."""
    with suppress(FileNotFoundError):
        os.lstat(path)


def _check_unchanged(steps: list[Step]) -> None:
    vacated = set()
    for step in steps:
        if not step.finds_file_as_read():
            reason = "already exists" if step.before is None else "has changed since it was read"
            raise _refused(step.path, reason)
        if step.destination:
            if step.destination not in vacated and not is_vacant(step.destination, step.path):
                raise _refused(step.destination, "already exists")
            vacated.add(step.path)


def _by_journal(steps: list[Step], folders: Sequence[str]) -> list[tuple[str, list[Step]]]:
    """Group the steps by the innermost folder that holds them all, or else by the outermost of each."""
    outer_first = sorted(set(folders), key=len)
    for folder in reversed(outer_first) if steps else ():
        if all(within(step.path, folder) and within(step.destination or folder, folder) for step in steps):
            return [(folder, steps)]
    grouped: dict[str, list[Step]] = {}
    for step in steps:
        grouped.setdefault(next(one for one in outer_first if within(step.path, one)), []).append(step)
    # One with a move comes last: until it is recorded, the command can start over.
    return sorted(grouped.items(), key=lambda group: any(step.destination for step in group[1]))


def _record(folder: str, steps: list[Step]) -> None:
    if journal.is_pending(folder):
        raise _refused(folder, "has another change under way")
    try:
        journal.record(folder, steps)
    except OSError as error:
        raise _refused(folder, f"cannot be written: {error.strerror}") from None


def _clean_up(unfinished: list[Step], journals: list[str]) -> None:
    for folder in journals:
        journal.close(folder)
    for step in unfinished:
        discard(step)


def _undoing(step: Step, change: FileChange, moved: bool) -> FileChange:
    if moved and step.destination:
        return FileChange(step.destination, change.after, change.before, step.path)
    return FileChange(step.path, change.after, change.before)


def _refused(path: str, reason: str) -> MemlintError:
    return MemlintError(f"{shown(path)} {reason}; nothing was written")
