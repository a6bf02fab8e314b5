"""A progress bar on a terminal, once a run has taken a second."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.0
_REDRAW_EVERY = 0.1


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    due = monotonic() + _PATIENCE
    bar: Progress | None = None

    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal bar, due
            if monotonic() < due:
                return
            if bar is None:
                bar = stack.enter_context(_bar())
                bar.add_task("Reading")
            bar.update(bar.task_ids[0], completed=min(done, total), total=total, refresh=True)
            due = monotonic() + _REDRAW_EVERY

        yield report


def _bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    # Without a refreshing thread, which would make `fork` unsafe.
    return Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
