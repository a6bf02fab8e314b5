"""Every command and hook event, on copies of real repositories."""

import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from benchmarks import stores
from benchmarks.bench import Bench, hook_event, restore
from benchmarks.tables import Rows, seconds
from benchmarks.timing import Case, RefusedError, program

_CHECK = "`check`"


def repositories(bench: Bench) -> Rows:
    """Time every command and hook event on each --repository, against a cached `check` there."""
    cases = {name: _cases(root) for name, root in bench.copies().items()}
    yield "Command", *cases
    for label in next(iter(cases.values())):
        yield label, *(_cell(bench, own[label], own[_CHECK]) for own in cases.values())
    for root in bench.copies().values():
        restore(root)


def _cell(bench: Bench, case: Case, check: Case) -> str:
    """Time the two one after the other. If they took turns, a command that writes would spoil the cache."""
    try:
        (own,) = bench.measure(case, rounds=3)
    except RefusedError:
        return "refuses"
    (other,) = [own] if case is check else bench.measure(check, rounds=3)
    return f"{seconds(own.seconds)}, {own.seconds / other.seconds:.1f}×"


def _cases(root: Path) -> dict[str, Case]:
    store, memories = _largest_store(root)
    memory, successor = memories[len(memories) // 2], memories[len(memories) // 2 - 1]
    kind = re.search(r"\btype: *(\w+)", memory.read_text(encoding="utf-8", errors="replace"))
    cited = _a_cited_file(root, memories)

    def case(*arguments: object, stdin: str = "", change: Callable[[], object] = lambda: None) -> Case:
        command = [program("memlint"), *map(str, arguments)]
        return Case(root, command, lambda: (restore(root), change()), stdin)

    def edit() -> None:
        memory.write_bytes(memory.read_bytes() + b"\nSee [the plan](gone.md).\n")

    def rename() -> None:
        stores.git(root, "mv", cited, f"{cited}.moved")

    def hook(event: str, change: Callable[[], object] = lambda: None) -> Case:
        return case("hook", "claude-code", stdin=hook_event(root, event, memory), change=change)

    plain = ("check", "check --no-cache", "check --fix", "check --fix --unsafe-fixes", "stale", "graph")
    return {
        **{f"`{words}`": case(*words.split()) for words in plain},
        "`check`, one edited": case("check", change=edit),
        "`check` of that file": case("check", memory, change=edit),
        "`check --since HEAD`, one edited": case("check", "--since", "HEAD", change=edit),
        "`check --tracked`, a cited file renamed": case("check", "--tracked", change=rename),
        "`report`": case("report", "-o", os.devnull),
        "`show`": case("show", memory),
        "`review`, first screen": case("review", stdin="q\n"),
        "`index`": case("index", store),
        "`index --split`": case("index", store, "--split"),
        "`new`": case("new", "project", "launch", "--description", "The launch", "--store", store),
        "`verify`": case("verify", memory),
        "`set --diff` on a store": case("set", "reviewer", "ada", store, "--diff"),
        "`mv`": case("mv", memory, memory.with_stem(f"{memory.stem}_moved")),
        "`retire --into`": case("retire", memory, "--into", successor),
        "`init`": case("init", store),
        "`codeowners`": case("codeowners"),
        "`schema infer`": case("schema", "infer", kind[1] if kind else "project", store),
        "hook: SessionStart": hook("SessionStart"),
        "hook: PostToolUse": hook("PostToolUse", edit),
        "hook: Stop, no change": hook("Stop"),
        "hook: Stop, a cited file renamed": hook("Stop", rename),
    }


def _largest_store(root: Path) -> tuple[Path, list[Path]]:
    """Find the store with the most files, and list those of them that have a type and are readable."""
    command = [program("memlint"), "check", "--format", "json"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if not done.stdout:
        raise RefusedError(done.stderr)
    result = json.loads(done.stdout)
    largest = max(result["stores"], key=lambda one: (one["dialect"] != "instructions", one["files"]))
    store = root / largest["path"]
    broken = {root / one["path"] for one in result["findings"] if one["rule"] == "invalid-frontmatter"}
    files = sorted(one for one in store.rglob("*.md") if one.is_file() and not one.is_symlink())
    return store, [
        one for one in files if one not in broken and b"type: " in one.read_bytes()[:2000]
    ] or files


def _a_cited_file(root: Path, memories: list[Path]) -> str:
    """Find a tracked file that a memory cites; any other will do if none is cited."""
    tracked = dict.fromkeys(stores.tracked(root))
    texts = (one.read_text(encoding="utf-8", errors="replace") for one in memories)
    words = (word for text in texts for word in re.findall(r"`([\w./-]+)`", text))
    return next((word for word in words if word in tracked and not word.endswith(".md")), next(iter(tracked)))
