"""What the commands that write have in common."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from memlint.cli.options import StoreOptions
from memlint.cli.streams import emit, note
from memlint.model.errors import MemlintError
from memlint.operations.draft import Declined, Draft
from memlint.operations.recovery import after_steps, interrupted
from memlint.output.terminal import visible
from memlint.parse.quoting import counted, listing
from memlint.system import journal
from memlint.system.lock import lock_names, locked
from memlint.system.paths import real, shown
from memlint.system.staging import Step
from memlint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from memlint.operations.rename.references import Mention


def load_or_start(options: StoreOptions, path: str | None) -> Workspace:
    """Like `StoreOptions.load`, but an empty folder is a store that has yet to get its first memory."""
    if path and os.path.isdir(path) and not any(name[0] != "." for name in os.listdir(path)):
        try:
            return options.load([path], allow_empty=True)
        except MemlintError:
            options = replace(options, dialect="claude" if "/.claude/" in real(path) else "governed")
    return options.load([path] if path else [], allow_empty=True)


class Session(Struct):
    workspace: Workspace
    # The steps of an interrupted run that were finished first.
    finished: list[Step]


@contextmanager
def editing(load: Callable[[], Workspace], paths: Sequence[str], *, diff: bool) -> Iterator[Session]:
    """Take the lock, finish what a killed run left half done, and load. Plan and `deliver` inside the block.

        with editing(lambda: options.load_stores(paths), paths, diff=diff) as session:
            deliver(plan_something(session.workspace), diff=diff)

    `paths` say which repository to lock. Other writers wait for the block, so ask the user nothing in it.
    """
    if diff:
        workspace = load()
        if folders := listing([shown(folder) for folder in interrupted(workspace)]):
            raise MemlintError(f"a change in {folders} was interrupted: run without --diff to finish it")
        yield Session(workspace, [])
        return
    names = lock_names(paths or ["."])
    while True:
        with locked(names, lambda: note("Waiting for another run of memlint to finish writing.")):
            workspace = load()
            # A store may lie elsewhere than the path that led to it.
            needed = lock_names(view.store.path for view in workspace.all_views)
            if needed <= names:
                finished = [step for folder in interrupted(workspace) for step in _finish(folder)]
                yield Session(after_steps(workspace, finished), finished)
                return
        names |= needed


def _finish(folder: str) -> list[Step]:
    replayed = journal.replay(folder)
    if replayed.changed:
        changed = listing([shown(path) for path in replayed.changed], most=3)
        note(
            f"warning: an interrupted change in {shown(folder)} is not finished, because {changed} changed"
            " after it. If you still want that change, run its command again."
        )
    else:
        note(f"Finished an interrupted change in {shown(folder)}.")
    return replayed.steps


def deliver(draft: Draft, *, diff: bool) -> None:
    """Write the draft, or with `diff` print it."""
    if not diff:
        draft.save()
        return
    from memlint.output.diff import render

    patch = render(draft.changes)
    # A patch must be exact, and a terminal must get no control characters.
    emit(
        "\n".join(visible(line.removesuffix("\r")) for line in patch.split("\n"))
        if sys.stdout.isatty()
        else patch
    )


def did(past: str, plain: str, *, diff: bool) -> str:
    return f"Would {plain}" if diff else past


def report_declined(declined: Iterable[Declined]) -> None:
    for one in declined:
        note(f"{shown(one.path)} is left as it is: {one.reason}")


def report_mentions(mentions: Iterable["Mention"], gaps: list[str]) -> None:
    if places := list(dict.fromkeys(map(str, mentions))):
        note(f"memlint cannot rewrite {counted(len(places), 'other mention')}, which you may need to update:")
        for place in places:
            note(f"  {place}")
    for gap in dict.fromkeys(gaps):
        note(f"note: references were not looked for in {gap}")
