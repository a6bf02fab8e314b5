"""How time and memory grow with a store."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.bench import (
    USUAL,
    Bench,
    a_memory,
    after_write,
    cached,
    editor,
    from_clean,
    memlint,
    uncached,
    writing_commands,
)
from benchmarks.stores import Shape
from benchmarks.tables import Rows, memory, seconds
from benchmarks.timing import Case


def commands(bench: Bench) -> Rows:
    """Time each command on stores of three sizes."""
    return _scaling(bench, "Command", lambda files: _commands(bench.governed(files)))


def shapes(bench: Bench) -> Rows:
    """Time `check` on unusual stores of three sizes."""
    named = {
        "usual": USUAL,
        "9 KB files": Shape(size=9000),
        "CJK text": Shape(cjk=True),
        "a third with bad YAML": Shape(bad_yaml=True),
        "every link dangling": Shape(dangling=True),
        "one chain, its root stale": Shape(dependencies="chain"),
        "dense cycles": Shape(dependencies="cycles"),
    }

    def cases(files: int) -> dict[str, Case]:
        found = {label: uncached(bench.governed(files, shape)) for label, shape in named.items()}
        found["stores of 50 files"] = uncached(bench.governed(files, Shape(stores=files // 50)))
        found["`stale` on that chain"] = uncached(
            bench.governed(files, Shape(dependencies="chain")), "stale", "--all"
        )
        found["`stale`, 5,000 commits"] = uncached(bench.governed(files, Shape(commits=5000)), "stale")
        return found

    return _scaling(bench, "Shape", cases)


def _commands(root: Path) -> dict[str, Case]:
    api = "import memlint, datetime; memlint.check(today=datetime.date(2026, 6, 1))"
    return {
        "`check --no-cache`": uncached(root),
        "`check`": cached(root),
        "`check --tracked` (pre-commit)": cached(root, "check", "--tracked"),
        "`check --since HEAD`": cached(root, "check", "--since", "HEAD"),
        "`hook claude-code`": after_write(root),
        "`memlint.check()`": Case(root, [sys.executable, "-c", api], editor(root)),
        "`stale`": cached(root, "stale"),
        "`graph --format dot`": cached(root, "graph", "--format", "dot"),
        "`report`": cached(root, "report", "-o", os.devnull),
        "`show`": cached(root, "show", a_memory(root).stem),
        "`schema infer`": memlint(root, "schema", "infer", "project"),
        **{
            f"`{arguments[0]}`": from_clean(root, *arguments)
            for arguments in [("init",), *writing_commands(root)]
        },
    }


def _scaling(bench: Bench, title: str, cases_for: Callable[[int], dict[str, Case]]) -> Rows:
    by_size = {files: cases_for(files) for files in (100, bench.largest // 10, bench.largest)}
    os.sync()  # or the first row would be timed while the new stores are written out
    yield title, *(f"{files:,} files" for files in by_size), "Growth in time", "in memory"
    for label in by_size[100]:
        small, large, largest = bench.measure(*(cases[label] for cases in by_size.values()), rounds=3)
        yield (
            label,
            # A child's peak memory starts from this process's, which is more than a small run needs.
            seconds(small.seconds),
            *(f"{seconds(timing.seconds)}, {memory(timing)}" for timing in (large, largest)),
            f"{largest.seconds / large.seconds:.1f}",
            f"{largest.mebibytes / large.mebibytes:.1f}",
        )
