"""Timing whole processes side by side."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Case:
    folder: Path
    command: Sequence[str]
    # Run before each timing, and not timed.
    prepare: Callable[[], object] = lambda: None
    stdin: str = ""


@dataclass(frozen=True)
class Timing:
    seconds: float
    # Of the largest process.
    mebibytes: float


class RefusedError(Exception):
    """A command ended with a message and status 2."""


def program(name: str) -> str:
    return str(Path(sys.executable).parent / name)


def measure(*cases: Case, rounds: int) -> list[Timing]:
    """Give each case's median, after a warm-up. They take turns, so that a busy moment hits all alike."""
    runs = [[_run(case) for case in cases] for _ in range(rounds + 1)][1:]
    return [
        Timing(statistics.median(run.seconds for run in own), max(run.mebibytes for run in own))
        for own in zip(*runs, strict=True)
    ]


def _run(case: Case) -> Timing:
    case.prepare()
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stderr:
        stdin.write(case.stdin.encode())
        stdin.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            case.command, cwd=case.folder, stdin=stdin, stdout=subprocess.DEVNULL, stderr=stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        stderr.seek(0)
        complaint = stderr.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback" in complaint:
        error = RefusedError if process.returncode == 2 and "Traceback" not in complaint else SystemExit
        raise error(f"{' '.join(case.command)} failed in {case.folder}:\n{complaint}")
    return Timing(seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))
