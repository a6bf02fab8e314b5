"""Seeded stores of any size. Each is written to `memory/` in a folder that is then made a repository."""

import json
import os
import random
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

TODAY = date(2026, 6, 1)
TYPES = ("user", "feedback", "project", "reference")
DOMAINS = ("catalog", "infrastructure", "billing", "search", "security", "analytics")
OWNERS = ("shared", "platform", "payments", "support")
_WORDS = """the importer reads each supplier feed twice before any price changes and a failed batch goes back
on queue while search waits for its index to settle after deploy so that nobody sees stale stock during
checkout when billing retries an invoice we keep the original reference because support needs it for
refunds""".split()  # noqa: SIM905
_CJK = "仕入先の価格は毎晩更新されるため検索結果と在庫数がずれることがある請求書番号を残す"
_GIT_SETTINGS = (
    "user.name=Benchmark",
    "user.email=benchmark@example.com",
    "gc.auto=0",
    f"core.hooksPath={os.devnull}",
)


@dataclass(frozen=True)
class Shape:
    """How a governed store departs from the usual one."""

    size: int = 1500
    cjk: bool = False
    bad_yaml: bool = False
    dangling: bool = False
    # `chain`: each depends on the one before, and the first is stale. `cycles`: on any eight others.
    dependencies: str = "few"
    stores: int = 1
    commits: int = 1


def governed(root: Path, count: int, shape: Shape) -> None:
    _write(root / "grammar/registries/domains.md", _registry("Domains", DOMAINS))
    _write(root / "grammar/registries/owners.md", _registry("Owners", OWNERS))
    chance = random.Random(count)
    each = count // shape.stores
    for store in range(shape.stores):
        folder = root / ("memory" if shape.stores == 1 else f"teams/{store}/memory")
        stems = [f"{TYPES[n % 4]}_{chance.choice(_WORDS)}_{chance.choice(_WORDS)}_{n}" for n in range(each)]
        for number, stem in enumerate(stems):
            _write(folder / f"{stem}.md", _memory(chance, stems, number, shape))
        entries = "".join(f"- [{_name(stem)}]({stem}.md) — {_sentence(chance, 6)}\n" for stem in stems)
        _write(folder / "MEMORY.md", f"# Memory\n\n{entries}")
    commit(root)
    if shape.commits > 1:
        # Each commit changes one of the source files that the memories cite.
        changes = (_source_change(number) for number in range(shape.commits))
        import_commits(root, changes, TODAY - timedelta(minutes=10 * shape.commits), 600)


def _source_change(number: int) -> dict[str, str | None]:
    return {f"src/part_{number % 500}.py": f"{number}\n"}


def _memory(chance: random.Random, stems: list[str], number: int, shape: Shape) -> str:
    stem = stems[number]
    depends_on = {
        "few": lambda: [stems[at] for at in chance.sample(range(number), min(number, chance.randrange(4)))],
        "chain": lambda: stems[number - 1 : number],
        "cycles": lambda: chance.sample(stems, 8),
    }[shape.dependencies]()
    age = 400 if shape.dependencies == "chain" and number == 0 else chance.randrange(14)
    first, second, third = (chance.choice(stems) + ("_old" if shape.dangling else "") for _ in range(3))
    lead = "Rule: " if shape.bad_yaml and number % 3 == 0 else ""
    text = f"""\
---
name: {_name(stem)}
description: {lead}{_sentence(chance, 14, shape.cjk)}
type: {stem.partition("_")[0]}
domain: [{", ".join(chance.sample(DOMAINS, 2))}]
keywords: [{", ".join(chance.sample(_WORDS, 4))}]
owner: {chance.choice(OWNERS)}
created: 2025-01-{chance.randrange(1, 29):02}
last-verified: {TODAY - timedelta(age)}
version: {chance.randrange(1, 9)}
staleness-days: {chance.choice((14, 30, 90))}
max-lines: 150
depends-on: [{", ".join(map(_name, depends_on))}]
supersedes:
---

# Memory {number}

{_sentence(chance, 24, shape.cjk)} See [[{first}]] and [[{second}]].

**Why:** {_sentence(chance, 24, shape.cjk)}

**How to apply:** Start in `src/part_{number % 500}.py`, then read [the notes]({third}.md).
"""
    while len(text.encode()) < shape.size - 120:
        text += f"\n{_sentence(chance, 20, shape.cjk)}\n{_sentence(chance, 20, shape.cjk)}\n"
    return text


def notes(root: Path, count: int) -> None:
    """Write notes of ten observations and three relations each, under a schema."""
    chance = random.Random(count)
    fields = (
        "name: string",
        "role: string",
        "born?: integer",
        "level?(enum): [new, senior]",
        "skill?(array): string",
    )
    schema = "".join(f"  {field}\n" for field in (*fields, "knows?(array): Person", "reports_to?: Person"))
    _write(
        root / "memory/schema/Person.md",
        f"---\ntitle: Person\ntype: schema\nentity: Person\nschema:\n{schema}---\n",
    )
    for number in range(count):
        lines = [
            f"[name] Person {number}",
            f"[role] {_sentence(chance, 5)}",
            f"[born] {chance.randrange(1950, 2005)}",
        ]
        lines += [
            "[level] senior",
            *(f"[skill] {_sentence(chance, 8)} #{chance.choice(_WORDS)}" for _ in range(3)),
        ]
        lines += [f"[fact] {_sentence(chance, 16)} ({chance.choice(_WORDS)})" for _ in range(3)]
        lines += [f"{kind} [[Person {chance.randrange(count)}]]" for kind in ("knows", "knows", "reports_to")]
        head = (
            f"title: Person {number}\ntype: Person\npermalink: people/person-{number}\ntags: [people, staff]"
        )
        items = "".join(f"- {line}\n" for line in lines)
        _write(
            root / f"memory/people/person-{number}.md", f"---\n{head}\n---\n\n# Person {number}\n\n{items}"
        )
    commit(root)


def cards(root: Path, count: int) -> None:
    """Write cards that were active when `decay` last ran, so that it has nearly all of them to rewrite."""
    chance = random.Random(count)
    for number in range(count):
        head = (
            f"type: note\ndescription: {_sentence(chance, 12)}\ntags: [{', '.join(chance.sample(_WORDS, 3))}]"
        )
        accessed = TODAY - timedelta(chance.randrange(90))
        state = f"status: active\nlast_accessed: {accessed}\nrelevance: 1.0\ntier: active"
        body = "\n\n".join(_sentence(chance, 40) for _ in range(5))
        link = f"See [[card-{chance.randrange(count)}]]."
        _write(root / f"memory/card-{number}.md", f"---\n{head}\n{state}\n---\n\n{body} {link}\n")
    commit(root)


def xmd(root: Path, count: int) -> None:
    """Write `schema.yml`, with `count` objects of five fields, and half as many relations."""
    lines = ["xmd_version: v1", "objects:"]
    for number in range(count):
        lines += [
            f"  Thing{number}:",
            f"    description: A thing of kind {number}, as the catalog lists it.",
            "    fields:",
        ]
        for name, kind in (
            ("code", "str"),
            ("label", "str"),
            ("size", "int"),
            ("price", "float"),
            ("sold", "bool"),
        ):
            about = f"description: The {name} that the supplier gave for it."
            lines.append(f"      {name}: {{type: {kind}, required: {str(name == 'code').lower()}, {about}}}")
        lines.append("    primary_key: [code]")
    lines.append("relations:")
    for number in range(0, count - 1, 2):
        roles = f"whole: {{type: Thing{number}}}, part: {{type: Thing{number + 1}}}"
        lines += [f"  holds_{number}:", "    description: The whole is shipped with the part inside it."]
        lines += [f"    objects: {{{roles}}}", "    keys: {one_whole: [part]}"]
    _write(root / "schema.yml", "\n".join(lines) + "\n")


def records(root: Path, count: int) -> None:
    """Write `records.json`: a third each of two objects and of their relation."""
    xmd(root, 2)
    numbers = range(count // 3)
    objects = {
        f"Thing{kind}": [{"_ref": f"{kind}-{n}", "code": f"C{n}", "size": n} for n in numbers]
        for kind in (0, 1)
    }
    relations = {"holds_0": [{"whole": f"0-{n}", "part": f"1-{n}"} for n in numbers]}
    _write(root / "records.json", json.dumps({"objects": objects, "relations": relations}, indent=1))


def copy(root: Path, source: Path) -> None:
    """Copy a real repository, and commit what it has not."""
    shutil.copytree(source, root, symlinks=True)
    if git(root, "status", "--porcelain"):
        commit(root)


def git(root: Path, *arguments: str, stdin: str = "") -> str:
    command = ["git", *(word for one in _GIT_SETTINGS for word in ("-c", one)), *arguments]
    done = subprocess.run(command, cwd=root, input=os.fsencode(stdin), check=True, capture_output=True)
    return os.fsdecode(done.stdout)


def tracked(root: Path) -> list[str]:
    return git(root, "ls-files", "-z").split("\0")[:-1]


def import_commits(root: Path, commits: Iterable[dict[str, str | None]], first: date, apart: int) -> None:
    """Add commits to `main`, `apart` seconds from each other. Each has texts by path, and None to delete."""
    start = (first - date(1970, 1, 1)).days * 86400
    stream = ["reset refs/heads/main\nfrom refs/heads/main^0\n"] if git(root, "branch") else []
    for number, files in enumerate(commits):
        when = start + number * apart
        stream.append(f"commit refs/heads/main\ncommitter Ada <ada@example.com> {when} +0000\ndata 0\n")
        stream += [
            f"D {path}\n" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
            for path, text in files.items()
        ]
    git(root, "fast-import", stdin="".join(stream))
    git(root, "reset", "--hard")


def commit(root: Path) -> None:
    git(root, "init", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--message=Add the store")


def _name(stem: str) -> str:
    return stem.replace("_", "-")


def _sentence(chance: random.Random, words: int, cjk: bool = False) -> str:
    if cjk:
        return "".join(chance.choices(_CJK, k=2 * words)) + "。"
    return " ".join(chance.choices(_WORDS, k=words)).capitalize() + "."


def _registry(title: str, values: tuple[str, ...]) -> str:
    return f"# {title}\n\n" + "".join(f"- {value}\n" for value in values)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
