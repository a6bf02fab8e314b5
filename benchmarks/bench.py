"""The stores of one benchmark run, each generated once, and the ways to call memlint on them."""

import json
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

from benchmarks import stores
from benchmarks.stores import DOMAINS, OWNERS, TODAY, TYPES, Shape
from benchmarks.timing import Case, program

USUAL = Shape()
_edits = count()


class Bench:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._made: dict[tuple[object, ...], Path] = {}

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
    """With a warm cache, and one file edited since."""
    return memlint(root, *(arguments or ["check"]), prepare=editor(root), stdin=stdin)


def from_clean(root: Path, *arguments: str) -> Case:
    """For a command that writes."""

    def restore() -> None:
        stores.git(root, "checkout", "--", ".")
        stores.git(root, "clean", "--force", "-d")

    return memlint(root, *arguments, prepare=restore)


def agent_hook(root: Path) -> Case:
    event = {
        "hook_event_name": "PostToolUse",
        "cwd": str(root),
        "tool_input": {"file_path": str(a_memory(root))},
    }
    return cached(root, "hook", "claude-code", stdin=json.dumps(event))


def a_memory(root: Path) -> Path:
    return next(root.rglob("project_*_2.md"))


def editor(root: Path) -> Callable[[], object]:
    path = a_memory(root)
    text = path.read_text(encoding="utf-8")
    return lambda: path.write_text(f"{text}\nEdit {next(_edits)}.\n", encoding="utf-8")


def mdsmith(root: Path) -> Case:
    """Set to do what it can of the same work: the fields, unique names, links and length."""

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
