"""Examining many files on several processors."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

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

# Fewer files than this are read in less time than a worker takes to start.
FILES_A_WORKER = {"fork": 400, "spawn": 4000}
_MOST_WORKERS = 8
_REPORT_EVERY = 256


def examine_all(jobs: list[Job], tree: Tree, progress: Progress | None, *, may_spawn: bool) -> list[Document]:
    """The documents, in the jobs' order.

    `may_spawn`: a fresh interpreter may import the main module, as it does where `fork` is unsafe. That
    is fine for the command line, and not for a stranger's script.
    """
    method = start_method()
    count = min(_processors(), _MOST_WORKERS, len(jobs) // FILES_A_WORKER[method])
    if count < 2 or (method == "spawn" and not may_spawn):
        return _examine(jobs, tree, progress)

    import multiprocessing

    context: Any = multiprocessing.get_context(method)
    workers = []
    documents: list[Any] = [None] * len(jobs)
    try:
        with suppress(OSError, AssertionError):  # no process may be started here
            for share in range(1, count):
                receiver, sender = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(jobs[share::count], tree, sender), daemon=True)
                process.start()
                sender.close()
                workers.append((process, receiver))
        report = progress and (lambda done, _: progress(done * count, len(jobs)))
        documents[::count] = _examine(jobs[::count], tree, report)
        for share in range(1, count):
            received = _receive(workers[share - 1][1]) if share <= len(workers) else None
            documents[share::count] = received or _examine(jobs[share::count], tree, None)
    finally:
        for process, receiver in workers:
            process.kill()
            receiver.close()
    return documents


def start_method() -> str:
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _examine(jobs: list[Job], tree: Tree, progress: Progress | None) -> list[Document]:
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


def _work(jobs: list[Job], tree: Tree, sender: Connection) -> None:
    # Ctrl-C is the main process's to answer, and so is any error: it does a failed share again itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    with suppress(Exception):
        sender.send_bytes(msgspec.msgpack.encode(_examine(jobs, tree, None)))


def _receive(receiver: Connection) -> list[Document] | None:
    try:
        return msgspec.msgpack.decode(receiver.recv_bytes(), type=list[Document])
    except (EOFError, OSError):
        return None
