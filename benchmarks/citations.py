"""What checking citations costs, on generated histories and on real repositories."""

from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path

from benchmarks import stores
from benchmarks.bench import Bench, memlint, uncached
from benchmarks.tables import COMPARED, Rows, compared

WITHOUT = ("--ignore", "dead-path,dead-symbol,moved-line")
_MODULES = 200
_commits = count()


def citations(bench: Bench) -> Rows:
    """Time `check` with and without the rules for citations, also on each --repository."""
    yield "Repository", "Case", *COMPARED
    usual = bench.store(history, 1000, 1000)
    roots = {"generated": usual, "cites nothing": bench.store(history, 1000, 1000, False), **bench.copies()}
    for name, root in roots.items():
        without, ours, committed = bench.measure(
            memlint(root, "check", *WITHOUT),
            memlint(root, "check"),
            memlint(root, "check", prepare=_committer(root)),
            rounds=9,
        )
        for label, timing in (("cached", ours), ("cached, one new commit", committed)):
            yield name, label, *compared(timing.seconds, "without the rules", without.seconds, 1.5)
        without, ours = bench.measure(uncached(root, "check", *WITHOUT), uncached(root), rounds=3)
        yield name, "no cache", *compared(ours.seconds, "without the rules", without.seconds, 10)
    for label, sizes in {"10,000 commits": (10_000, 1000), "10,000 citations": (1000, 10_000)}.items():
        small, large = bench.measure(uncached(usual), uncached(bench.store(history, *sizes)), rounds=3)
        yield (
            "generated",
            f"no cache, {label}",
            *compared(large.seconds, "a tenth of them", small.seconds, 12),
        )


def history(root: Path, commits: int, cited: int, cites: bool = True) -> None:
    """Make a repository whose commits each grow a module, and now and then rename one or a function in it."""
    modules = {number: (f"src/module_{number}.py", _module(number)) for number in range(_MODULES)}
    changes: list[dict[str, str | None]] = [dict(modules.values())]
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
        changes.append(files)
    root.mkdir()
    stores.git(root, "init", "--quiet", "--initial-branch=main")
    stores.import_commits(root, changes, date(2026, 1, 1), 60)


def _module(number: int) -> str:
    return "".join(f"def step_{number}_{step}(rows):\n    return rows[{step}:]\n\n\n" for step in range(20))


def _memory(number: int, modules: dict[int, tuple[str, str]]) -> str:
    chosen = [(number * 7 + offset * 31) % _MODULES for offset in range(5) if modules]
    lines = [
        f"- `step_{one}_{number % 20}()` is at `{modules[one][0]}:{number % 70 + 1}`.\n" for one in chosen
    ]
    return f"---\nname: m{number}\ndescription: Note {number}\ntype: reference\n---\nSteps:\n{''.join(lines)}"


def _committer(root: Path) -> Callable[[], object]:
    names = (name for name in stores.tracked(root) if name.endswith((".py", ".ts", ".yaml")))
    code = [name for name in names if not (root / name).is_symlink()] or ["code.py"]

    def commit() -> None:
        number = next(_commits)
        name = code[number * 37 % len(code)]
        with (root / name).open("a", encoding="utf-8") as file:
            file.write(f"\n# Change {number}.\n")
        stores.git(root, "add", name)
        # `git commit` refuses in a clone that lacks some files' contents.
        tree = stores.git(root, "write-tree", "--missing-ok").strip()
        made = stores.git(root, "commit-tree", tree, "-p", "HEAD", "-m", "Change").strip()
        stores.git(root, "update-ref", "HEAD", made)

    return commit
