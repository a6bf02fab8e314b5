"""What checking citations costs, on generated histories and on real repositories."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from benchmarks import stores
from benchmarks.bench import Bench, memlint, uncached
from benchmarks.timing import Timing, measure

WITHOUT = ("--ignore", "dead-path,dead-symbol,moved-line")
_MODULES = 200
_FIRST_COMMIT = 1_767_225_600
_commits = count()


def citations(bench: Bench) -> Iterator[tuple[str, ...]]:
    """`MEMLINT_BENCH_REPOSITORIES` may name a folder of work trees, which are copied and timed too."""
    yield "Repository", "Case", "Time", "Against", "Time", "Ratio"
    usual = bench.store(history, 1000, 1000)
    roots = {"generated": usual, "cites nothing": bench.store(history, 1000, 1000, False)}
    if folder := os.environ.get("MEMLINT_BENCH_REPOSITORIES"):
        roots |= {one.name: bench.store(_copy, one) for one in sorted(Path(folder).iterdir())}
    for name, root in roots.items():
        without, ours, committed = measure(
            memlint(root, "check", *WITHOUT),
            memlint(root, "check"),
            memlint(root, "check", prepare=_committer(root)),
            rounds=9,
        )
        yield name, "cached", *_compared(ours, "without the rules", without)
        yield name, "cached, one new commit", *_compared(committed, "without the rules", without)
        without, ours = measure(uncached(root, "check", *WITHOUT), uncached(root), rounds=3)
        yield name, "no cache", *_compared(ours, "without the rules", without)
    for label, sizes in {"10,000 commits": (10_000, 1000), "10,000 citations": (1000, 10_000)}.items():
        small, large = measure(uncached(usual), uncached(bench.store(history, *sizes)), rounds=3)
        yield "generated", f"no cache, {label}", *_compared(large, "a tenth of them", small)


def history(root: Path, commits: int, cited: int, cites: bool = True) -> None:
    """Make a repository whose commits each grow a module, and now and then rename one or a function in it."""
    modules = {number: (f"src/module_{number}.py", _module(number)) for number in range(_MODULES)}
    stream = []

    def commit(files: dict[str, str | None]) -> None:
        time = _FIRST_COMMIT + 60 * len(stream)
        changes = (
            f"D {path}\n" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
            for path, text in files.items()
        )
        header = f"commit refs/heads/main\ncommitter Ada <ada@example.com> {time} +0000\ndata 0\n"
        stream.append(header + "".join(changes))

    commit(dict(modules.values()))
    memories = cited // 10
    for number in range(commits):
        path, text = modules[number % _MODULES]
        files: dict[str, str | None] = {}
        if number % 50 == 7:
            files[path], path = None, f"src/renamed_{number}.py"
        if number % 10 == 3:
            text = text.replace("def step_", "def stage_", 1)
        files[path] = text = f"# Change {number}.\n{text}"
        modules[number % _MODULES] = path, text
        # The memories are written in the first half of the history.
        for memory in range(
            2 * number * memories // commits, min(2 * (number + 1) * memories // commits, memories)
        ):
            files[f"memory/reference_m{memory}.md"] = _memory(memory, modules if cites else {})
        commit(files)
    root.mkdir()
    stores.git(root, "init", "--quiet", "--initial-branch=main")
    stores.git(root, "fast-import", "--quiet", stdin="".join(stream))
    stores.git(root, "checkout", "--quiet", "main", "--", ".")


def _module(number: int) -> str:
    return "".join(f"def step_{number}_{step}(rows):\n    return rows[{step}:]\n\n\n" for step in range(20))


def _memory(number: int, modules: dict[int, tuple[str, str]]) -> str:
    chosen = [(number * 7 + offset * 31) % _MODULES for offset in range(5) if modules]
    lines = [
        f"- `step_{one}_{number % 20}()` is at `{modules[one][0]}:{number % 70 + 1}`.\n" for one in chosen
    ]
    return f"---\nname: m{number}\ndescription: Note {number}\ntype: reference\n---\nSteps:\n{''.join(lines)}"


def _copy(root: Path, source: Path) -> None:
    shutil.copytree(source, root, symlinks=True)
    stores.git(root, "status")


def _committer(root: Path) -> Callable[[], object]:
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=root, capture_output=True, text=True, check=True)
    code = [name for name in listed.stdout.split("\0") if name.endswith((".py", ".ts", ".yaml"))] or [
        "code.py"
    ]

    def commit() -> None:
        number = next(_commits)
        name = code[number * 37 % len(code)]
        with (root / name).open("a", encoding="utf-8") as file:
            file.write(f"\n# Change {number}.\n")
        stores.git(root, "add", name)
        stores.git(root, "commit", "--quiet", "--message=Change")

    return commit


def _compared(timing: Timing, against: str, other: Timing) -> tuple[str, ...]:
    ours, theirs = (f"{one.seconds * 1000:,.0f} ms" for one in (timing, other))
    return ours, against, theirs, f"{timing.seconds / other.seconds:.2f}"
