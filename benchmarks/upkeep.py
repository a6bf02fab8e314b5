"""The commands that keep a store in order, at 10,000 files."""

import statistics
import subprocess
import time
from pathlib import Path

from benchmarks import stores
from benchmarks.bench import USUAL, Bench, a_memory, cached, from_clean, memlint, restore, uncached
from benchmarks.stores import OWNERS
from benchmarks.tables import COMPARED, Rows, compared
from benchmarks.timing import Case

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


def upkeep(bench: Bench) -> Rows:
    """Time `review`, `retire`, `set` and house rules at 10,000 files."""
    yield "Case", *COMPARED
    root, ruled = bench.governed(_FILES), bench.store(_with_house_rules)
    successor = next(root.rglob("project_*_6.md")).stem
    last = next(root.rglob(f"*_{_FILES - 1}.md")).stem
    check = "cached check", cached(root)
    first_screen = cached(root, "review", stdin="q\n")
    pairs: dict[str, tuple[Case, str, Case, float]] = {
        "`review`, first screen": (first_screen, *check, 2),
        "ten house rules": (cached(ruled), *check, 1.15),
        "ten house rules, no cache": (uncached(ruled), "uncached check", uncached(root), 1.15),
        "`retire`": (from_clean(root, "retire", last), "cached check", from_clean(root, "check"), 1.5),
        "`retire --into`, most memories depend on it": (
            from_clean(root, "retire", a_memory(root).stem, "--into", successor),
            "cached check",
            from_clean(root, "check"),
            1.5,
        ),
        "`set` on every file": (
            from_clean(root, "set", "reviewer", OWNERS[0]),
            "uncached check",
            from_clean(root, "check", "--no-cache"),
            3,
        ),
    }
    seconds = {}
    for label, (case, against, reference, most) in pairs.items():
        ours, other = bench.measure(case, reference, rounds=3)
        seconds[label] = ours.seconds
        yield label, *compared(ours.seconds, against, other.seconds, most)
    for answer in ("skip", "verify"):
        first = seconds["`review`, first screen"]
        label = f"`review`, next screen after {answer}"
        yield label, *compared(_next_screen(root, answer), "first screen", first, 0.05)
    restore(root)


def _with_house_rules(root: Path) -> None:
    stores.governed(root, _FILES, USUAL)
    rules = (f"[[rule]]\nid = 'r{at}'\nmessage = 'm'\n{check}\n" for at, check in enumerate(_CHECKS))
    (root / "memlint.toml").write_text("".join(rules))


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
