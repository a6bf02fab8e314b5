"""Examining many files on several processors."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from memlint.dialects.dialect import Profile
from memlint.model.document import Document
from memlint.store.examine import examine
from memlint.system.tree import Tree

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

# A store's folder, a file's path in it, and how to read it.
Job = tuple[str, str, Profile]
# Called with the number of files done, and of all.
Progress = Callable[[int, int], None]
J = TypeVar("J")
R = TypeVar("R")

# Fewer files than this are read in less time than a worker takes to start.
FILES_A_WORKER = {"fork": 400, "spawn": 4000}
_MOST_WORKERS = 8
_REPORT_EVERY = 256


def examine_all(jobs: list[Job], tree: Tree, progress: Progress | None, *, may_spawn: bool) -> list[Document]:
    return in_parallel(partial(_examine, tree), jobs, Document, progress, may_spawn=may_spawn)


def in_parallel(
    work: Callable[[list[J], Progress | None], list[R]],
    jobs: list[J],
    result_type: Any,
    progress: Progress | None = None,
    *,
    may_spawn: bool = False,
) -> list[R]:
    """What `work` gives for each of the jobs, in their order.

    `may_spawn`: a fresh interpreter may import the main module, as it does where `fork` is unsafe. That
    is fine for the command line, and not for a stranger's script.
    """
    method = start_method()
    count = min(_processors(), _MOST_WORKERS, len(jobs) // FILES_A_WORKER[method])
    if count < 2 or (method == "spawn" and not may_spawn):
        return work(jobs, progress)

    import multiprocessing

    context: Any = multiprocessing.get_context(method)
    workers = []
    results: list[Any] = [None] * len(jobs)
    try:
        with _ctrl_c_deferred(), suppress(OSError, AssertionError):  # no process may be started here
            for share in range(1, count):
                receiver, sender = context.Pipe(duplex=False)
                arguments = (work, jobs[share::count], receiver, sender)
                process = context.Process(target=_work, args=arguments, daemon=True)
                process.start()
                sender.close()
                workers.append((process, receiver))
        report = progress and (lambda done, _: progress(done * count, len(jobs)))
        results[::count] = work(jobs[::count], report)
        for share in range(1, count):
            received = _receive(workers[share - 1][1], result_type) if share <= len(workers) else None
            results[share::count] = received or work(jobs[share::count], None)
    finally:
        for process, receiver in workers:
            process.kill()
            receiver.close()
    return results


def start_method() -> str:
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A worker inherits this, and so prints no traceback if it is interrupted while it starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _examine(tree: Tree, jobs: list[Job], progress: Progress | None) -> list[Document]:
    documents: list[Document] = []
    read = tree.read
    for start in range(0, len(jobs), _REPORT_EVERY):
        batch = jobs[start : start + _REPORT_EVERY]
        documents += [
            examine(path, partial(read, f"{store}/{path}"), profile) for store, path, profile in batch
        ]
        if progress:
            progress(len(documents), len(jobs))
    return documents


def _work(
    work: Callable[[list[J], None], list[R]], jobs: list[J], receiver: Connection, sender: Connection
) -> None:
    # Ctrl-C is the main process's to answer, and so is any error: it does a failed share again itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With its own copy of the other end open, a worker would wait for ever on a run that was killed.
    receiver.close()
    gc.disable()
    with suppress(Exception):
        sender.send_bytes(msgspec.msgpack.encode(work(jobs, None)))


def _receive(receiver: Connection, result_type: Any) -> list[Any] | None:
    try:
        return msgspec.msgpack.decode(receiver.recv_bytes(), type=list[result_type])
    except (EOFError, OSError):
        return None
