"""Build a small repository whose code has moved on since its memory was written.

    python make_repository.py FOLDER

Dates and authors are fixed, so the commits are always the same.
"""

import os
import subprocess
import sys
from pathlib import Path

PARSER = '''"""Read suppliers' price feeds."""

import csv

from importer.retry import with_retries


def parse_feed(text):
    return list(csv.DictReader(text.splitlines(), delimiter=";"))


def fetch_feed(supplier):
    return parse_feed(with_retries(supplier.download))
'''
RETRY = """MAX_FEED_RETRIES = 3


def with_retries(call):
    for _ in range(MAX_FEED_RETRIES - 1):
        try:
            return call()
        except TimeoutError:
            pass
    return call()
"""
BACKOFF = """import backoff


def with_retries(call):
    return backoff.on_exception(backoff.expo, TimeoutError, max_time=60)(call)()
"""
PRICES = """def to_cents(price):
    return round(float(price.replace(",", ".")) * 100)
"""
CURRENCIES = '''"""Turn suppliers' prices into ours."""

RATES = {"EUR": 1.0, "GBP": 1.17, "SEK": 0.09}


def to_euros(cents, currency):
    return round(cents * RATES[currency])


'''
PAGE = "---\nname: {}\ndescription: {}\ntype: reference\n---\n{}\n"
MEMORIES = {
    "feeds": (
        "Where supplier feeds are read, and what to do when one times out",
        "Feeds are read in `importer/parser.py`.\nIf a supplier times out, raise `MAX_FEED_RETRIES`.",
    ),
    "prices": (
        "Why prices with a decimal comma work",
        "Decimal commas are handled at `importer/prices.py:2`.",
    ),
}


def main(folder: Path) -> None:
    if folder.exists():
        sys.exit(f"{folder} exists already: name a new folder")

    def commit(day: str, author: str, subject: str, files: dict[str, str | None]) -> None:
        for name, text in files.items():
            if text is None:
                (folder / name).unlink()
            else:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(text.encode())
        who = {"NAME": author, "EMAIL": f"{author.lower()}@example.com", "DATE": f"{day}T12:00:00Z"}
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {f"GIT_{role}_{key}": who[key] for role in ("AUTHOR", "COMMITTER") for key in who}
        environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for command in (["init", "-qb", "main"], ["add", "-A"], ["commit", "-qm", subject]):
            subprocess.run(["git", *command], cwd=folder, env=environment, check=True, capture_output=True)

    code = {"importer/parser.py": PARSER, "importer/retry.py": RETRY, "importer/prices.py": PRICES}
    commit("2026-05-04", "Ines", "Import supplier feeds", {**code})
    memory: dict[str, str | None] = {
        f".claude/memory/{name}.md": PAGE.format(name, about, body)
        for name, (about, body) in MEMORIES.items()
    }
    memory[".claude/memory/MEMORY.md"] = "".join(
        f"- [{name.title()}]({name}.md) — {about}\n" for name, (about, _) in MEMORIES.items()
    )
    commit("2026-05-11", "Ines", "Remember how the importer works", memory)
    moved = {"importer/parser.py": None, "importer/feeds.py": PARSER}
    commit("2026-05-18", "Jonas", "Name the module for what it reads", moved)
    commit("2026-05-21", "Mei", "Back off in place of counting retries", {"importer/retry.py": BACKOFF})
    commit("2026-05-26", "Jonas", "Convert currencies", {"importer/prices.py": CURRENCIES + PRICES})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
