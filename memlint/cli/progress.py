"""A progress bar on a terminal, once a run has taken a second."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE = 1.0
_REDRAW_EVERY = 0.1
_shown: list[Progress] = []


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    due = monotonic() + _PATIENCE

    def report(done: int, total: int) -> None:
        nonlocal due
        if monotonic() >= due:
            if not _shown:
                _shown.append(_bar())
            _shown[0].update(_shown[0].task_ids[0], completed=min(done, total), total=total, refresh=True)
            due = monotonic() + _REDRAW_EVERY

    try:
        yield report
    finally:
        hide_progress()


def hide_progress() -> None:
    """Take the bar off the screen, as must be done before anything is printed."""
    while _shown:
        _shown.pop().stop()


def _bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    # Without a refreshing thread, which would make `fork` unsafe.
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False)
    bar.add_task("Reading")
    bar.start()
    return bar
