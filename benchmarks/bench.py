"""The stores of one benchmark run, each generated once, and the ways to call memlint on them."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

from benchmarks import stores
from benchmarks.stores import DOMAINS, OWNERS, TODAY, TYPES, Shape
from benchmarks.timing import Case, Timing, measure, program

USUAL = Shape()
_edits = count()


class Bench:
    def __init__(self, folder: Path, repositories: Sequence[Path], rounds: int | None, largest: int) -> None:
        self.repositories = repositories
        self.largest = largest
        self._rounds = rounds
        self._folder = folder
        self._made: dict[tuple[object, ...], Path] = {}

    def rounds(self, usual: int) -> int:
        return self._rounds or usual

    def measure(self, *cases: Case, rounds: int) -> list[Timing]:
        """Time the cases side by side. `rounds` applies unless the command line gives a number."""
        return measure(*cases, rounds=self.rounds(rounds))

    def copies(self) -> dict[str, Path]:
        """Give a copy of each real repository, by its name."""
        return {one.name: self.store(stores.copy, one) for one in self.repositories}

    def store(self, generate: Callable[..., None], *arguments: object) -> Path:
        key = (generate, *arguments)
        if key not in self._made:
            self._made[key] = self._folder / f"store-{len(self._made)}"
            # In a process of its own: a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(generate, self._made[key], *arguments).result()
        return self._made[key]

    def governed(self, files: int, shape: Shape = USUAL) -> Path:
        return self.store(stores.governed, files, shape)


def memlint(
    root: Path, *arguments: str, prepare: Callable[[], object] = lambda: None, stdin: str = ""
) -> Case:
    today = () if arguments[0] == "schema" else ("--today", str(TODAY))
    return Case(root, [program("memlint"), *arguments, *today], prepare, stdin)


def uncached(root: Path, *arguments: str) -> Case:
    return memlint(root, *(arguments or ["check"]), "--no-cache")


def cached(root: Path, *arguments: str, stdin: str = "") -> Case:
    """Run with a warm cache, and one file edited since."""
    return memlint(root, *(arguments or ["check"]), prepare=editor(root), stdin=stdin)


def from_clean(root: Path, *arguments: str) -> Case:
    """Run a command that writes, each time on the files as they are committed."""
    return memlint(root, *arguments, prepare=lambda: restore(root))


def restore(root: Path) -> None:
    """Undo what has changed, and only that: a clone may lack the contents of other files."""
    stores.git(root, "reset", "--quiet")
    changed = stores.git(root, "diff", "--name-only", "-z")
    stores.git(root, "checkout-index", "--force", "--index", "-z", "--stdin", stdin=changed)
    stores.git(root, "clean", "--force", "-d")


def after_write(root: Path) -> Case:
    return cached(root, "hook", "claude-code", stdin=hook_event(root, "PostToolUse", a_memory(root)))


def hook_event(root: Path, name: str, written: Path) -> str:
    event = {"hook_event_name": name, "cwd": str(root), "session_id": "benchmark"}
    return json.dumps(event | {"tool_input": {"file_path": str(written)}})


def writing_commands(root: Path) -> list[tuple[str, ...]]:
    path = str(a_memory(root))
    # The first memory depends on none, so no cycle can come of it.
    successor = str(next((root / "memory").glob("*_0.md")))
    return [
        ("new", "project", "launch", "--description", "The launch", "--store", "memory"),
        ("verify", path),
        ("mv", path, "memory/project_moved.md"),
        ("retire", path, "--into", successor),
    ]


def a_memory(root: Path) -> Path:
    return next(root.rglob("project_*_2.md"))


def editor(root: Path) -> Callable[[], object]:
    path = a_memory(root)
    text = path.read_text(encoding="utf-8")
    return lambda: path.write_text(f"{text}\nEdit {next(_edits)}.\n", encoding="utf-8")


def mdsmith(root: Path) -> Case:
    """Set mdsmith to do what it can of the same work: the fields, unique names, links and length."""

    def one_of(values: tuple[str, ...]) -> str:
        return " | ".join(map(json.dumps, values))

    fields = {
        "name": '=~"^[a-z0-9]+(-[a-z0-9]+)*$"',
        "description": 'string & != ""',
        "type": one_of(TYPES),
        "domain?": f"[...({one_of(DOMAINS)})]",
        "owner?": one_of(OWNERS),
        "staleness-days?": "int & >=-1",
        "supersedes?": "string | null",
        **dict.fromkeys(("keywords?", "depends-on?"), "[...string]"),
        **dict.fromkeys(("created?", "last-verified?"), "string"),
        **dict.fromkeys(("version?", "max-lines?"), "int"),
    }
    memories = ["memory/*_*.md"]
    off = ("line-length", "first-line-heading", "no-undefined-reference-labels", "paragraph-readability")
    rules = dict.fromkeys((*off, "external-link-check"), False) | {
        "unique-frontmatter": {"field": "name", "include": memories},
        "cross-file-reference-integrity": {"wikilinks": True},
        "max-file-length": {"max": 200},
    }
    kinds = {"memory": {"schema": {"frontmatter": fields}}}
    config = {"rules": rules, "kinds": kinds, "kind-assignment": [{"glob": memories, "kinds": ["memory"]}]}
    path = root / ".mdsmith.yml"
    return Case(root, [program("mdsmith"), "check", "memory"], lambda: path.write_text(json.dumps(config)))
