"""`check` beside its peer, and each feature beside a `check`."""

import os
from pathlib import Path

from benchmarks import stores
from benchmarks.bench import (
    Bench,
    after_write,
    cached,
    from_clean,
    mdsmith,
    memlint,
    uncached,
    writing_commands,
)
from benchmarks.stores import Shape
from benchmarks.tables import COMPARED, Rows, compared, memory
from benchmarks.timing import Case

_LIMITS = {(100, "cached, one edited"): 1.9, (10_000, "no cache"): 0.5, (10_000, "cached, one edited"): 0.2}


def peer(bench: Bench) -> Rows:
    """Time `check` beside mdsmith."""
    yield "Files", "memlint", *COMPARED, "Memory"
    for files in (100, 1000, 10_000):
        root = bench.governed(files)
        theirs, *ours = bench.measure(
            mdsmith(root), uncached(root), cached(root), memlint(root, "check"), rounds=15
        )
        for label, timing in zip(("no cache", "cached, one edited", "cached"), ours, strict=True):
            cells = compared(timing.seconds, "mdsmith", theirs.seconds, _LIMITS.get((files, label)))
            yield f"{files:,}", label, *cells, memory(timing)


def features(bench: Bench) -> Rows:
    """Time schemas, notes, cards, fixes and the report, each against a like `check`."""
    yield "Case", *COMPARED[:-1]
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
            f"`{arguments[0]}`": (from_clean(large, *arguments), *cached_check)
            for arguments in writing_commands(large)
        },
        "agent hook": (after_write(large), *cached_check),
        "`--since HEAD`": (uncached(large, "check", "--since", "HEAD"), *uncached_check),
        "`report`": (uncached(large, "report", "-o", os.devnull), *uncached_check),
    }
    if python := os.environ.get("BASIC_MEMORY_PYTHON"):
        theirs = Case(notes, [python, str(Path(__file__).with_name("basic_memory_peer.py")), "memory"])
        pairs["basic-memory on those notes"] = (theirs, "memlint, uncached", uncached(notes))
    for label, (case, against, reference) in pairs.items():
        ours, other = bench.measure(case, reference, rounds=5)
        yield label, *compared(ours.seconds, against, other.seconds)[:-1]


def _validate(root: Path) -> Case:
    return memlint(root, "schema", "validate", "schema.yml", "records.json")
