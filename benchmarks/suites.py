"""What is measured. Each suite yields the rows of a table, its header first."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks import stores
from benchmarks.bench import (
    USUAL,
    Bench,
    a_memory,
    agent_hook,
    cached,
    editor,
    from_clean,
    mdsmith,
    memlint,
    uncached,
)
from benchmarks.citations import citations
from benchmarks.language_server import server
from benchmarks.stores import Shape
from benchmarks.timing import Case, Timing, measure
from benchmarks.upkeep import upkeep

Rows = Iterator[tuple[str, ...]]
SIZES = (100, 10_000, 100_000)
_NEW = ("new", "project", "launch", "--description", "The launch", "--store", "memory")


def peer(bench: Bench) -> Rows:
    yield "Files", "memlint", "Time", "mdsmith", "Ratio", "Memory"
    for files in (100, 1000, 10_000):
        root = bench.governed(files)
        theirs, *ours = measure(
            mdsmith(root), uncached(root), cached(root), memlint(root, "check"), rounds=15
        )
        for label, timing in zip(("no cache", "cached, one edited", "cached"), ours, strict=True):
            yield f"{files:,}", label, _time(timing), _time(theirs), _ratio(timing, theirs), _memory(timing)


def features(bench: Bench) -> Rows:
    yield "Case", "Time", "Against", "Time", "Ratio"
    small, large = bench.governed(100), bench.governed(10_000)
    broken = bench.governed(10_000, Shape(bad_yaml=True))
    notes, cards, schema = (
        bench.store(stores.notes, 10_000),
        bench.store(stores.cards, 10_000),
        bench.store(stores.xmd, 200),
    )
    few, many = (_validate(bench.store(stores.records, count)) for count in (10_000, 100_000))
    uncached_100 = "uncached check of 100", uncached(small)
    uncached_check, cached_check = ("uncached check", uncached(large)), ("cached check", cached(large))
    pairs = {
        "check a 200-object XMD schema": (memlint(schema, "check"), *uncached_100),
        "compile it to JSON Schema": (
            memlint(schema, "schema", "compile", "schema.yml", "--to", "json-schema"),
            *uncached_100,
        ),
        "validate 100,000 records": (many, "10,000 records", few),
        "check notes under a schema": (uncached(notes), "uncached governed check", uncached(large)),
        "`decay`": (
            from_clean(cards, "decay", "--no-cache"),
            "uncached check",
            from_clean(cards, "check", "--no-cache"),
        ),
        "`--fix`, a third need it": (
            from_clean(broken, "check", "--fix", "--no-cache"),
            "uncached check",
            from_clean(broken, "check", "--no-cache"),
        ),
        **{
            f"`{arguments[0]}`": (from_clean(large, *arguments), *cached_check) for arguments in _edits(large)
        },
        "agent hook": (agent_hook(large), *cached_check),
        "`--since HEAD`": (uncached(large, "check", "--since", "HEAD"), *uncached_check),
        "`report`": (uncached(large, "report", "-o", os.devnull), *uncached_check),
    }
    if python := os.environ.get("BASIC_MEMORY_PYTHON"):
        theirs = Case(notes, [python, str(Path(__file__).with_name("basic_memory_peer.py")), "memory"])
        pairs["basic-memory on those notes"] = (theirs, "memlint, uncached", uncached(notes))
    for label, (case, against, reference) in pairs.items():
        ours, other = measure(case, reference, rounds=5)
        yield label, _time(ours), against, _time(other), _ratio(ours, other)


def commands(bench: Bench) -> Rows:
    yield from _scaling("Command", {files: _commands(bench.governed(files)) for files in SIZES})


def shapes(bench: Bench) -> Rows:
    named = {
        "usual": USUAL,
        "9 KB files": Shape(size=9000),
        "CJK text": Shape(cjk=True),
        "a third with bad YAML": Shape(bad_yaml=True),
        "every link dangling": Shape(dangling=True),
        "one chain, its root stale": Shape(dependencies="chain"),
        "one dense knot": Shape(dependencies="knot"),
    }

    def cases(files: int) -> dict[str, Case]:
        found = {label: uncached(bench.governed(files, shape)) for label, shape in named.items()}
        found["stores of 50 files"] = uncached(bench.governed(files, Shape(stores=files // 50)))
        found["`stale` on that chain"] = uncached(
            bench.governed(files, Shape(dependencies="chain")), "stale", "--all"
        )
        found["`stale`, 5,000 commits"] = uncached(bench.governed(files, Shape(commits=5000)), "stale")
        return found

    yield from _scaling("Shape", {files: cases(files) for files in SIZES})


def _commands(root: Path) -> dict[str, Case]:
    api = "import memlint, datetime; memlint.check(today=datetime.date(2026, 6, 1))"
    return {
        "`check --no-cache`": uncached(root),
        "`check`": cached(root),
        "`check --tracked` (pre-commit)": cached(root, "check", "--tracked"),
        "`check --since HEAD`": cached(root, "check", "--since", "HEAD"),
        "`hook claude-code`": agent_hook(root),
        "`memlint.check()`": Case(root, [sys.executable, "-c", api], editor(root)),
        "`stale`": cached(root, "stale"),
        "`graph --format dot`": cached(root, "graph", "--format", "dot"),
        "`report`": cached(root, "report", "-o", os.devnull),
        "`show`": cached(root, "show", a_memory(root).stem),
        "`schema infer`": memlint(root, "schema", "infer", "project"),
        **{f"`{arguments[0]}`": from_clean(root, *arguments) for arguments in [("init",), *_edits(root)]},
    }


def _edits(root: Path) -> list[tuple[str, ...]]:
    path = str(a_memory(root))
    # The first memory depends on none, so no cycle can come of it.
    successor = str(next((root / "memory").glob("*_0.md")))
    return [
        _NEW,
        ("verify", path),
        ("mv", path, "memory/project_moved.md"),
        ("retire", path, "--into", successor),
    ]


def _validate(root: Path) -> Case:
    return memlint(root, "schema", "validate", "schema.yml", "records.json")


def _scaling(title: str, by_size: dict[int, dict[str, Case]]) -> Rows:
    os.sync()  # or the first row would be timed while the new stores are written out
    yield title, *(f"{files:,} files" for files in by_size), "Growth in time", "in memory"
    for label in by_size[SIZES[0]]:
        small, large, largest = measure(*(cases[label] for cases in by_size.values()), rounds=3)
        yield (
            label,
            # A child's peak memory starts from this process's, which is more than a small run needs.
            _time(small),
            *(f"{_time(timing)}, {_memory(timing)}" for timing in (large, largest)),
            f"{largest.seconds / large.seconds:.1f}",
            f"{largest.mebibytes / large.mebibytes:.1f}",
        )


def _time(timing: Timing) -> str:
    return f"{timing.seconds:.{3 if timing.seconds < 1 else 2}f} s"


def _memory(timing: Timing) -> str:
    return f"{timing.mebibytes:,.0f} MiB"


def _ratio(timing: Timing, other: Timing) -> str:
    return f"{timing.seconds / other.seconds:.2f}"


SUITES = {suite.__name__: suite for suite in (peer, features, commands, shapes, citations, upkeep, server)}
