"""A process that imports slow modules on another processor, while the main one starts up.

After an edit to one memory, importing the parsers is a quarter of a check. The standby has them ready by the
time that the main process knows which files to parse. This module is imported before any other, so it
imports next to nothing itself.
"""

import os
import sys
from contextlib import suppress
from importlib import import_module

_KILL = 9
# The process, and the pipes to and from it for as long as it can be asked.
_process: list[int] = []
_pipes: list[int] = []


def start(module: str) -> None:
    """Fork a process that calls the module's `warm_up()`, and then `answer(request)` if it is asked."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return
    with suppress(OSError):
        (request, asking), (hearing, answer) = os.pipe(), os.pipe()
        if process := os.fork():
            os.close(request)
            os.close(answer)
            _process.append(process)
            _pipes.extend([asking, hearing])
            return
        # Whatever goes wrong here, the main process does the work itself, and reports it.
        try:
            for descriptor in {0, 1, 2, asking, hearing} - {request, answer}:
                os.close(descriptor)
            served = import_module(module)
            served.warm_up()
            with open(request, "rb") as source, open(answer, "wb") as sink:
                sink.write(served.answer(source.read()))
        finally:
            os._exit(0)


def is_waiting() -> bool:
    return bool(_pipes)


def ask(request: bytes) -> bytes:
    """Give the standby its one request. The answer is empty if it has failed."""
    hearing, asking = _pipes.pop(), _pipes.pop()
    with suppress(OSError), open(hearing, "rb") as source:
        with open(asking, "wb") as sink:
            sink.write(request)
        return source.read()
    return b""


def dismiss() -> None:
    if _pipes:
        with suppress(OSError):
            os.kill(_process[0], _KILL)
    while _pipes:
        os.close(_pipes.pop())


def reap() -> None:
    """Leave no process behind: a container may have nothing that would collect it."""
    dismiss()
    while _process:
        with suppress(OSError):
            os.waitpid(_process.pop(), 0)
