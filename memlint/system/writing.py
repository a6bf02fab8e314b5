"""Changing users' files so that each is wholly old or wholly new, whatever goes wrong."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from stat import S_ISLNK, S_IWUSR

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.system import journal
from memlint.system.paths import parent, real, shown, within
from memlint.system.reading import digest
from memlint.system.staging import Step, discard, is_vacant, stage, sweep

_MANY_FILES = 200
_THREADS = 8


class FileChange(Struct, frozen=True, gc=False):
    path: str
    # The file as it was read. None for a new one.
    before: bytes | None
    after: bytes
    # Where it moves to.
    destination: str | None = None


def why_unwritable(path: str, stores: Sequence[str]) -> str | None:
    """Why an existing file must stay as it is, as the end of a sentence about it."""
    try:
        _existing(path, stores)
    except _UnwritableError as error:
        return str(error)
    return None


def write(changes: Sequence[FileChange], stores: Sequence[str], *, together: bool = False) -> None:
    """Make the changes, none of them outside `stores`. Nothing is replaced until all of them are staged.

    `together` says that some make no sense without the others, so that an interrupted run must be finished.
    """
    steps: dict[str, Step] = {}
    journals: list[str] = []
    try:
        _stage_all(changes, stores, steps)
        _check_unchanged(steps)
        if together:
            for store, its_steps in _by_store(list(steps.values()), stores):
                _record(store, its_steps)
                journals.append(store)
    except BaseException:
        for store in journals:
            journal.close(store)
        for step in steps.values():
            discard(step)
        raise
    _commit(list(steps.values()), keep_staged=together)
    for store in journals:
        journal.close(store)
    for folder in {parent(path) for path in steps}:
        sweep(folder)


class _UnwritableError(Exception):
    pass


def _existing(path: str, stores: Sequence[str]) -> tuple[str, os.stat_result]:
    """The file that `path` stands for, so that a symlink stays a symlink."""
    try:
        status = os.lstat(path)
        if S_ISLNK(status.st_mode):
            path = real(path)
            if not any(within(path, store) for store in stores):
                raise _UnwritableError("is a symlink that leads out of the store")
            status = os.stat(path)
    except OSError as error:
        raise _UnwritableError(f"cannot be reached: {error.strerror}") from None
    # A rename would replace a read-only file without complaint.
    if not status.st_mode & S_IWUSR or not os.access(path, os.W_OK):
        raise _UnwritableError("is read-only")
    return path, status


def _stage_all(changes: Sequence[FileChange], stores: Sequence[str], steps: dict[str, Step]) -> None:
    ready: set[str] = set()
    for change in changes:
        try:
            for path in filter(None, (change.path, change.destination)):
                if (folder := parent(path)) not in ready:
                    _make_folder(folder, stores)
                    ready.add(folder)
            if change.before is None or change.destination:
                _check_name(change.destination or change.path)
            _stage_one(change, stores, steps)
        except _UnwritableError as error:
            raise _refused(change.path, str(error)) from None
        except OSError as error:
            raise _refused(change.path, f"cannot be written: {error.strerror}") from None


def _make_folder(folder: str, stores: Sequence[str]) -> None:
    if not any(within(real(folder), store) for store in stores):
        raise _UnwritableError("would be written outside the store")
    os.makedirs(folder, exist_ok=True)
    # A move stages nothing, and must not fail once the references to the file have been rewritten.
    if not os.access(folder, os.W_OK):
        raise _UnwritableError(f"cannot be written: {shown(folder)} is read-only")


def _check_name(path: str) -> None:
    """Raises `OSError` for a name that the file system does not take, such as one that is too long."""
    with suppress(FileNotFoundError):
        os.lstat(path)


def _stage_one(change: FileChange, stores: Sequence[str], steps: dict[str, Step]) -> None:
    path, original = (change.path, None) if change.before is None else _existing(change.path, stores)
    before = None if change.before is None else digest(change.before)
    step = Step(path, before, digest(change.after), change.destination)
    if steps.setdefault(path, step) != step:
        raise _UnwritableError("is one file under two names, and each would change it in another way")
    if step.rewrites:
        stage(step, change.after, original)


def _check_unchanged(steps: dict[str, Step]) -> None:
    vacated = set()
    for step in steps.values():
        if not step.finds_file_as_read():
            reason = "already exists" if step.before is None else "has changed since it was read"
            raise _refused(step.path, reason)
        if step.destination:
            if step.destination not in vacated and not is_vacant(step.destination, step.path):
                raise _refused(step.destination, "already exists")
            vacated.add(step.path)


def _by_store(steps: list[Step], stores: Sequence[str]) -> list[tuple[str, list[Step]]]:
    """By outermost store. One with a move comes last: until it is recorded, the command can start over."""
    outer_first = sorted(stores, key=len)
    grouped: dict[str, list[Step]] = {}
    for step in steps:
        store = next(store for store in outer_first if within(step.path, store))
        grouped.setdefault(store, []).append(step)
    return sorted(grouped.items(), key=lambda group: any(step.destination for step in group[1]))


def _record(store: str, steps: list[Step]) -> None:
    if journal.is_pending(store):
        raise _refused(store, "has another change under way")
    try:
        journal.record(store, steps)
    except OSError as error:
        raise _refused(store, f"cannot be written: {error.strerror}") from None


def _commit(steps: list[Step], *, keep_staged: bool) -> None:
    try:
        _replace_all([step for step in steps if step.rewrites])
        for step in steps:
            if step.destination:
                _rename(os.rename, step.path, step.destination)
    except BaseException:
        for step in () if keep_staged else steps:
            discard(step)
        raise


def _replace_all(steps: list[Step]) -> None:
    """A rename over a file waits for the disk, so many take half the time side by side."""

    def replace(share: list[Step]) -> None:
        for step in share:
            _rename(os.replace, step.staged, step.path)

    if len(steps) < _MANY_FILES:
        replace(steps)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(replace, (steps[share::_THREADS] for share in range(_THREADS))))


def _rename(rename: Callable[[str, str], None], source: str, destination: str) -> None:
    try:
        rename(source, destination)
    except OSError as error:
        problem = f"{shown(destination)} cannot be written: {error.strerror}"
        raise MemlintError(f"{problem}; run the command again to finish") from None


def _refused(path: str, reason: str) -> MemlintError:
    return MemlintError(f"{shown(path)} {reason}; nothing was written")
