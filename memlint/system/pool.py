"""Doing many small jobs on several processors."""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from queue import SimpleQueue
    from socket import socket

# Called with the number of jobs done, and of all.
Progress = Callable[[int, int], None]
J = TypeVar("J")
R = TypeVar("R")

# Fewer files than this are read in less time than a worker takes to start.
FILES_A_WORKER = {"fork": 250, "spawn": 4000}
_MOST_WORKERS = 8
_SMALLEST_CHUNK = 32
# A chunk's number fits in a byte.
_MOST_CHUNKS = 256


def in_parallel(
    work: Callable[[list[J]], list[R]],
    jobs: list[J],
    result_type: Any,
    progress: Progress | None = None,
    *,
    may_spawn: bool = False,
    weight: float = 1,
    meanwhile: Callable[[], object] = lambda: None,
) -> list[R]:
    """What `work` gives for each of the jobs, in their order.

    `may_spawn`: a fresh interpreter may import the main module, as it does where `fork` is unsafe. That
    is fine for the command line, and not for a stranger's script. `weight` is a job's time, where 1 is
    the time to examine a file. `meanwhile` is called in this process, once the workers have started.
    """
    size = max(len(jobs) // _MOST_CHUNKS + 1, _SMALLEST_CHUNK)
    chunks = [jobs[start : start + size] for start in range(0, len(jobs), size)]
    done: dict[int, list[R]] = {}

    def do(number: int) -> None:
        done[number] = work(chunks[number])
        if progress:
            progress(min((number + 1) * size, len(jobs)), len(jobs))

    method = start_method()
    count = min(_processors(), _MOST_WORKERS, int(len(jobs) * weight) // FILES_A_WORKER[method])
    if count > 1 and (method == "fork" or may_spawn):
        with _workers(method, count - 1, work, chunks) as (tickets, receivers):
            meanwhile()
            for number in _drawn(tickets):
                do(number)
                done |= _receive(receivers, result_type, wait=False)
            done |= _receive(receivers, result_type, wait=True)
    else:
        meanwhile()
    # All of them without workers, and otherwise those of a worker that failed.
    for number in range(len(chunks)):
        if number not in done:
            do(number)
    return list(chain.from_iterable(done[number] for number in range(len(chunks))))


def start_method() -> str:
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


@contextmanager
def _workers(
    method: str, count: int, work: Callable[[list[J]], list[R]], chunks: list[list[J]]
) -> Iterator[tuple[socket, list[Connection]]]:
    """Every process draws chunk numbers from one socket, so none waits while another has a large file."""
    import multiprocessing
    from socket import socketpair

    context: Any = multiprocessing.get_context(method)
    tickets, dealer = socketpair()
    with dealer:
        dealer.sendall(bytes(range(len(chunks))))
    processes, receivers = [], []
    try:
        with _ctrl_c_deferred(), suppress(OSError, AssertionError):  # no process may be started here
            for _ in range(count):
                receiver, sender = context.Pipe(duplex=False)
                process = context.Process(
                    target=_work, args=(work, chunks, tickets, receiver, sender), daemon=True
                )
                process.start()
                sender.close()
                processes.append(process)
                receivers.append(receiver)
        yield tickets, receivers
    finally:
        tickets.close()
        for process, receiver in zip(processes, receivers, strict=False):
            process.kill()
            process.join()
            receiver.close()


def _drawn(tickets: socket) -> Iterator[int]:
    while ticket := tickets.recv(1):
        yield ticket[0]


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


def _work(
    work: Callable[[list[J]], list[R]],
    chunks: list[list[J]],
    tickets: socket,
    receiver: Connection,
    sender: Connection,
) -> None:
    # Ctrl-C is the main process's to answer, and so is any error: it does a failed worker's chunks itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With its own copy of the other end open, a worker would wait for ever on a run that was killed.
    receiver.close()
    gc.disable()
    from queue import SimpleQueue

    encode = msgspec.msgpack.encode
    # A thread sends, so that the work goes on while the main process is too busy to listen.
    outbox: SimpleQueue[bytes] = SimpleQueue()
    sending = threading.Thread(target=_send, args=(outbox, sender))
    sending.start()
    with suppress(Exception):
        for number in _drawn(tickets):
            outbox.put(encode({number: work(chunks[number])}))
    outbox.put(b"")
    sending.join()


def _send(outbox: SimpleQueue[bytes], sender: Connection) -> None:
    with suppress(OSError), sender:
        while message := outbox.get():
            sender.send_bytes(message)


def _receive(receivers: list[Connection], result_type: Any, *, wait: bool) -> dict[int, list[Any]]:
    """Decode the chunks that have arrived, or with `wait` all that ever will."""
    done: dict[int, list[Any]] = {}
    for receiver in receivers:
        with suppress(EOFError, OSError):
            while wait or receiver.poll():
                done |= msgspec.msgpack.decode(receiver.recv_bytes(), type=dict[int, list[result_type]])
    return done
