"""The commands that keep a store in order, at 10,000 files."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, a_memory, cached, from_clean, memlint, uncached
from benchmarks.stores import OWNERS
from benchmarks.timing import Case, measure

_FILES = 10_000
_SCREENS = 20
_PROMPT = b"uit > "
_CHECKS = (
    r"must-not-match = '(?i)globex|initech'",
    r"must-not-match = 'TODO\(\w+\)'",
    r"must-not-match = 'https?://wiki\.example\.com/\S+'",
    r"must-match = '(?m)^description: \S'",
    "where = { type = 'project' }\nmust-match = 'Why'",
    "where = { type = 'feedback' }\nmust-match = 'How to apply'",
    "where = { path = 'archive/**' }\nmust-match = 'PROJ-\\d+'",
    "where = { type = ['project', 'reference'] }\nmust-not-match = '\\bas of today\\b'",
    "where = { type = 'project' }\nfields = { required = ['owner'] }",
    "fields = { properties = { name = { maxLength = 80 } } }",
)


def upkeep(bench: Bench) -> Iterator[tuple[str, ...]]:
    yield "Case", "Time", "Against", "Time", "Ratio", "At most"
    root = bench.governed(_FILES)
    rules = root.with_name("house-rules.toml")
    rules.write_text(
        "".join(f"[[rule]]\nid = 'r{at}'\nmessage = 'm'\n{check}\n" for at, check in enumerate(_CHECKS))
    )
    ruled = shutil.copytree(root, root.with_name(f"{root.name}-ruled"))
    rules.rename(ruled / "memlint.toml")
    successor = next(root.rglob("project_*_6.md")).stem
    last = next(root.rglob(f"*_{_FILES - 1}.md")).stem
    check = "cached check", cached(root)
    first_screen = cached(root, "review", stdin="q\n")
    pairs: dict[str, tuple[Case, str, Case, str]] = {
        "`review`, first screen": (first_screen, *check, "2"),
        "ten house rules": (cached(ruled), *check, "1.15"),
        "ten house rules, no cache": (uncached(ruled), "uncached check", uncached(root), "1.15"),
        "`retire`": (from_clean(root, "retire", last), "cached check", from_clean(root, "check"), "1.5"),
        "`retire --into`, most memories depend on it": (
            from_clean(root, "retire", a_memory(root).stem, "--into", successor),
            "cached check",
            from_clean(root, "check"),
            "1.5",
        ),
        "`set` on every file": (
            from_clean(root, "set", "reviewer", OWNERS[0]),
            "uncached check",
            from_clean(root, "check", "--no-cache"),
            "3",
        ),
    }
    seconds = {}
    for label, (case, against, reference, most) in pairs.items():
        ours, other = measure(case, reference, rounds=3)
        seconds[label] = ours.seconds
        yield _row(label, ours.seconds, against, other.seconds, most)
    for answer in ("skip", "verify"):
        first = seconds["`review`, first screen"]
        yield _row(
            f"`review`, next screen after {answer}", _next_screen(root, answer), "first screen", first, "0.05"
        )
    from_clean(root, "check").prepare()


def _next_screen(root: Path, answer: str) -> float:
    """Give the median time from an answer to the next question."""
    times = []
    command = memlint(root, "review").command
    with subprocess.Popen(
        command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
    ) as process:
        assert process.stdin and process.stdout
        for number in range(_SCREENS + 1):
            start, said = time.perf_counter(), b""
            if number:
                process.stdin.write(f"{answer}\n".encode())
            while not said.endswith(_PROMPT):
                if not (more := process.stdout.read(1 << 16)):
                    raise SystemExit(f"the review in {root} ended early")
                said += more
            times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def _row(label: str, seconds: float, against: str, other: float, most: str) -> tuple[str, ...]:
    return label, f"{seconds:.3f} s", against, f"{other:.3f} s", f"{seconds / other:.2f}", most
