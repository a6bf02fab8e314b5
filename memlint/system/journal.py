"""The list of renames that make up one change, kept while they run so that a killed run can be finished.

A journal on disk may have come with a pull request. So one is followed only if it was written in this very
place, and it can do no more than a commit could: it stays in its folder and out of `.git`, and never
deletes or replaces a file whose content it does not know.
"""

import os

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from memlint.model.errors import MemlintError
from memlint.system.paths import join, real, relative, shown, within
from memlint.system.reading import MIB, UnreadableError, read_bytes
from memlint.system.staging import Step, carry_out, create, discard, holds, is_vacant

JOURNAL_NAME = ".memlint-journal"
_MAX_SIZE = 64 * MIB


class _Journal(Struct, forbid_unknown_fields=True):
    # The journal's own, which no checkout or archive can choose.
    inode: int
    # With paths relative to the folder.
    steps: list[Step]


class Replayed(Struct, frozen=True):
    # Empty if the change was not finished.
    steps: list[Step]
    # The files that are not as the killed run left them.
    changed: list[str]


def is_pending(folder: str) -> bool:
    return os.path.lexists(join(folder, JOURNAL_NAME))


def record(folder: str, steps: list[Step]) -> None:
    inside = [
        replace(
            step,
            path=_encoded(relative(step.path, folder)),
            destination=step.destination and _encoded(relative(step.destination, folder)),
        )
        for step in steps
    ]
    draft = join(folder, f"{JOURNAL_NAME}.tmp")
    try:
        with open(create(draft), "wb") as file:
            file.write(msgspec.json.encode(_Journal(os.fstat(file.fileno()).st_ino, inside)))
        os.replace(draft, join(folder, JOURNAL_NAME))
    finally:
        if os.path.lexists(draft):
            os.unlink(draft)


def close(folder: str) -> None:
    os.unlink(join(folder, JOURNAL_NAME))


def replay(folder: str) -> Replayed:
    """Finish a killed run's steps if every file is as it left it, and remove the journal."""
    steps = _read(folder)
    # A file that has moved may have made room for the next.
    arrivals = {step.destination: step.after for step in steps if step.destination}
    left = [step for step in steps if not _is_done(step, arrivals)]
    departures = {step.path for step in left if step.destination}
    changed = [step.path for step in left if not _is_waiting(step, departures)]
    if not changed:
        rest = [replace(step, before=step.after) if holds(step.path, step.after) else step for step in left]
        changed = carry_out(rest, stop_at_conflict=True).conflicts
    for step in steps:
        discard(step)
    close(folder)
    return Replayed([] if changed else steps, changed)


def _is_done(step: Step, arrivals: dict[str, bytes | None]) -> bool:
    if step.destination is None:
        return holds(step.path, step.after)
    # On a disk that ignores case, a file is found under both spellings.
    is_gone = not os.path.lexists(step.path) or is_vacant(step.path, step.destination)
    return holds(step.destination, step.after) and (is_gone or holds(step.path, arrivals.get(step.path)))


def _is_waiting(step: Step, departures: set[str]) -> bool:
    if step.destination:
        if step.destination not in departures and not is_vacant(step.destination, step.path):
            return False
        if holds(step.path, step.after):
            return True
    is_staged = not step.rewrites or (not os.path.islink(step.staged) and holds(step.staged, step.after))
    return is_staged and step.finds_file_as_read()


def _read(folder: str) -> list[Step]:
    path = join(folder, JOURNAL_NAME)
    try:
        journal = msgspec.json.decode(read_bytes(path, _MAX_SIZE), type=_Journal)
        if journal.inode != os.lstat(path).st_ino:
            raise ValueError
        return [
            replace(
                step,
                path=_located(step.path, folder),
                destination=step.destination and _located(step.destination, folder),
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


def _located(encoded: str, folder: str) -> str:
    name = os.fsdecode(encoded.encode("latin-1"))
    path = join(folder, name)
    if ".git" in name.lower().split("/") or real(path) != path or not within(path, folder):
        raise ValueError
    return path
