"""`memlint server` beside `mdsmith lsp`, timed as an editor sees them."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.bench import Bench, a_memory, mdsmith, memlint
from benchmarks.lsp_client import Client
from benchmarks.stores import TODAY
from benchmarks.tables import COMPARED, Rows, compared
from benchmarks.timing import measure, program

# A typist's pause, in seconds.
_PAUSE = 0.1
_IMPORT = "import time; t = time.perf_counter(); import pygls.lsp.server; print(time.perf_counter() - t)"


def server(bench: Bench) -> Rows:
    """Time the language server's diagnostics beside mdsmith's."""
    yield "Files", "Case", *COMPARED
    ours, theirs = [program("memlint"), "server", "--today", str(TODAY)], [program("mdsmith"), "lsp"]
    for files, most in ((1000, 0.25), (10_000, 0.2)):
        root = bench.governed(files)
        mdsmith(root).prepare()
        edits, starts = _edits(root, bench.rounds(15), ours, theirs), _starts(root, bench.rounds(7), ours)
        for label, against, times, limit in (
            ("from an edit to its diagnostics", "mdsmith", edits, most),
            ("from the start to the first", "twice a cached `check`, and pygls's import", starts, 1),
        ):
            own, other = map(statistics.median, zip(*times, strict=True))
            yield f"{files:,}", label, *compared(own, against, other, limit)


def _edits(root: Path, count: int, *commands: list[str]) -> list[list[float]]:
    with Client(commands[0], root) as ours, Client(commands[1], root) as theirs:
        for client in (ours, theirs):
            _break_a_link(client, client.open, a_memory(root), 0)
        rounds = []
        for number in range(1, count + 1):
            rounds.append([])
            for client in (ours, theirs):
                time.sleep(_PAUSE)
                rounds[-1].append(_break_a_link(client, client.change, a_memory(root), number))
        return rounds


def _starts(root: Path, count: int, command: list[str]) -> list[list[float]]:
    rounds, path = [], a_memory(root)
    for _ in range(count):
        (check,) = measure(memlint(root, "check"), rounds=1)
        importing = float(subprocess.check_output([sys.executable, "-c", _IMPORT]))
        start = time.perf_counter()
        with Client(command, root) as client:
            client.open(path, path.read_text(encoding="utf-8"))
            client.diagnostics(path, lambda _: True)
            rounds.append([time.perf_counter() - start, 2 * check.seconds + importing])
    return rounds


def _break_a_link(client: Client, send: Callable[[Path, str], None], path: Path, number: int) -> float:
    """Time how long it takes to hear of a new broken link, which shows that the answer is to this edit."""
    target = f"gone_{number}.md"
    text = f"{path.read_text(encoding='utf-8')}\nSee [the plan]({target}).\n"
    start = time.perf_counter()
    send(path, text)
    client.diagnostics(path, lambda found: any(target in one["message"] for one in found))
    return time.perf_counter() - start
