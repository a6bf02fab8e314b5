"""The list of renames that make up one change, kept while they run so that a killed run can be finished.

A journal on disk may have come with a pull request. So one is followed only if it was written in this very
place, and it can do no more than rename Markdown files within its store. It never deletes or replaces a
file whose content it does not know.
"""

import os

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from memlint.model.errors import MemlintError
from memlint.system.paths import join, real, relative, shown, within
from memlint.system.reading import MIB, UnreadableError, read_bytes
from memlint.system.staging import Step, create, discard, holds, is_vacant

JOURNAL_NAME = ".memlint-journal"
_MAX_SIZE = 64 * MIB


class _Journal(Struct, forbid_unknown_fields=True):
    # The journal's own, which no checkout or archive can choose.
    inode: int
    # With paths relative to the store.
    steps: list[Step]


class Replayed(Struct, frozen=True):
    steps: list[Step]
    # Files that have been edited since, and stay as they are.
    skipped: list[str]


def is_pending(store: str) -> bool:
    return os.path.lexists(join(store, JOURNAL_NAME))


def record(store: str, steps: list[Step]) -> None:
    inside = [
        replace(
            step,
            path=_encoded(relative(step.path, store)),
            destination=step.destination and _encoded(relative(step.destination, store)),
        )
        for step in steps
    ]
    draft = join(store, f"{JOURNAL_NAME}.tmp")
    try:
        with open(create(draft), "wb") as file:
            file.write(msgspec.json.encode(_Journal(os.fstat(file.fileno()).st_ino, inside)))
        os.replace(draft, join(store, JOURNAL_NAME))
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)


def close(store: str) -> None:
    os.unlink(join(store, JOURNAL_NAME))


def replay(store: str) -> Replayed:
    """Take the steps that a killed run did not get to."""
    steps = _read(store)
    try:
        skipped = [step.path for step in steps if not _finish_rewrite(step)]
        skipped += [step.path for step in steps if not _finish_move(step)]
        close(store)
    except OSError as error:
        raise MemlintError(
            f"cannot finish the interrupted change in {shown(store)}: {error.strerror}. Mend that and run the"
            f" command again, or delete {shown(join(store, JOURNAL_NAME))} to leave the files as they are"
        ) from None
    return Replayed(steps, skipped)


def _finish_rewrite(step: Step) -> bool:
    if not os.path.lexists(step.staged):
        return True
    if os.path.islink(step.staged) or not holds(step.staged, step.after) or not step.finds_file_as_read():
        discard(step)
        return False
    os.replace(step.staged, step.path)
    return True


def _finish_move(step: Step) -> bool:
    if not step.destination or not os.path.isfile(step.path):
        return True
    if not is_vacant(step.destination, step.path):
        return holds(step.destination, step.after)
    os.makedirs(os.path.dirname(step.destination), exist_ok=True)
    os.rename(step.path, step.destination)
    return True


def _read(store: str) -> list[Step]:
    path = join(store, JOURNAL_NAME)
    try:
        journal = msgspec.json.decode(read_bytes(path, _MAX_SIZE), type=_Journal)
        if journal.inode != os.lstat(path).st_ino:
            raise ValueError
        return [
            replace(
                step,
                path=_located(step.path, store),
                destination=step.destination and _located(step.destination, store),
            )
            for step in journal.steps
        ]
    except (UnreadableError, msgspec.DecodeError, ValueError):
        raise MemlintError(
            f"{shown(path)} is not a journal that memlint wrote in this folder; delete it to go on"
        ) from None


def _encoded(path: str) -> str:
    # A file's name need not be UTF-8, and JSON must be.
    return os.fsencode(path).decode("latin-1")


def _located(encoded: str, store: str) -> str:
    name = os.fsdecode(encoded.encode("latin-1"))
    path = join(store, name)
    hidden = any(folder.startswith(".") for folder in name.split("/")[:-1])
    folder = os.path.dirname(path)
    if hidden or not name.lower().endswith(".md") or real(folder) != folder or not within(real(path), store):
        raise ValueError
    return path
