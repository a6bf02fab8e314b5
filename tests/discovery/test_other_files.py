"""Every text file below a store is searched for secrets."""

import os
from pathlib import Path

import pytest

from kit import index, memory, page

TOKEN = "ghp" + "_" + "Zq7Kx2Vb9Lm4Tn8Rw3Yc6Hd1Fs5Gj0PaUe2N"


@pytest.mark.parametrize(
    "name", ["templates/t.md", "registries/teams.md", ".old/a/b.md", "notes.txt", ".env", "x/y.json"]
)
def test_a_file_that_is_no_memory(repo, name):
    repo.write(memory("a"), {f"memory/{name}": f"One.\n{TOKEN}\n"})
    assert repo.findings() == repo.findings() == [f"secret {Path(name).name}:2"]
    assert repo.json("check")["stores"][0]["files"] == 1


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_a_file_in_another_encoding(repo, encoding):
    data = f"Café\n{TOKEN}\n".encode(encoding)
    repo.write(memory("a"), {"memory/log.txt": data, "memory/user_b.md": data})
    assert repo.findings() == ["secret log.txt:2", "secret user_b.md:2", "unreadable-file user_b.md:1"]
    assert TOKEN[4:] not in repo.run("check").stdout


def test_a_root_stores_untyped_folder_and_a_store_inside_it(repo):
    repo.write(
        {"MEMORY.md": "", "docs/a.md": TOKEN, "CLAUDE.md": TOKEN},
        page(".claude/memory/b.md", "type: user", body=TOKEN),
    ).commit()
    assert repo.findings("--select", "secret") == ["secret CLAUDE.md:1", "secret a.md:1", "secret b.md:4"]


def test_what_is_binary_ignored_or_excluded_is_not(repo):
    repo.write(memory("a"), {".gitignore": ".env\n", "memlint.toml": 'exclude = ["*.log"]\n'})
    repo.write({"memory/.env": TOKEN, "memory/a.log": TOKEN, "memory/a.bin": f"\0{TOKEN}"}).commit()
    assert repo.findings() == []


def test_a_token_in_a_files_name_stays_out_of_the_cache(repo):
    repo.write(memory("a"), {f"memory/{TOKEN}.md": "Text.\n"}, index("- [A](reference_a.md)"))
    assert TOKEN[4:] not in repo.run("check").stdout
    cached = [
        file.read_bytes() for file in Path(os.environ["MEMLINT_CACHE_DIR"]).rglob("*") if file.is_file()
    ]
    assert cached
    assert not [data for data in cached if TOKEN[4:].encode() in data]
