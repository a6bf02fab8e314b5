"""Whatever state the cache is in, the output is the same."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from memlint.dialects.governed import GOVERNED
from memlint.rules.examples import TODAY
from memlint.rules.rule_set import RuleSet
from memlint.workspace import check_files

from kit import MEMLINT, index, memory

CHECK = ("check", "--format", "json", "--today", TODAY)
PARSERS = {
    "lark",
    "yaml",
    "pyromark",
    "jsonschema",
    "jsonschema_rs",
    "networkx",
    "rich",
    "jinja2",
    "rapidfuzz",
}


@pytest.fixture
def store(repo):
    """A store with every governed rule's bad example in it."""
    for rule in RuleSet().values():
        if rule.id in GOVERNED.rules:
            repo.write({f"memory/{rule.id}/{name}": text for name, text in rule.bad.items()})
    return repo


@pytest.fixture
def examined(monkeypatch):
    """The files that had to be parsed."""
    paths, real = [], check_files.check_sources

    def recorded(sources, *rest):
        paths.extend(source.path for source in sources)
        return real(sources, *rest)

    monkeypatch.setattr(check_files, "check_sources", recorded)
    return paths


def cache_files():
    return list(Path(os.environ["MEMLINT_CACHE_DIR"]).iterdir())


DAMAGE = {
    "warm": lambda data: data,
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "one letter changed": lambda data: data.replace(b"deploys", b"deplois"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_cold_warm_and_damaged_caches_agree(store, damage):
    uncached = store.run(*CHECK, "--no-cache")
    assert cache_files() == []
    assert store.run(*CHECK) == uncached
    assert cache_files()
    for file in cache_files():
        file.write_bytes(damage(file.read_bytes()))
    assert store.run(*CHECK) == uncached


@pytest.mark.parametrize("variable", ["MEMLINT_CACHE_DIR", "HOME"])
def test_a_cache_that_cannot_be_written_is_no_error(store, monkeypatch, variable):
    monkeypatch.delenv("MEMLINT_CACHE_DIR")
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    # A file in a folder's place refuses writes even from root.
    monkeypatch.setenv(variable, str(store.write({"../file": ""}).root / "../file"))
    assert store.run(*CHECK) == store.run(*CHECK, "--no-cache")


def test_only_an_edited_file_is_parsed_again_even_with_its_old_size_and_time(repo, examined):
    assert repo.write(memory("a", "version: 1"), memory("b")).findings() == []
    file = repo.root / "memory/reference_a.md"
    before = file.stat()
    repo.write(memory("a", "version: 0"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.findings() == repo.findings() == ["invalid-field reference_a.md:5"]
    assert examined == ["reference_a.md", "reference_b.md", "reference_a.md"]


@pytest.mark.parametrize(
    ("files", "args"),
    [
        ({}, ("--today", "2030-01-01")),
        ({}, ("--dialect", "notes")),
        (memory("hsots"), ()),
        ({"registries/owners.md": "- ada\n"}, ()),
        ({"memlint.toml": "[index]\nmax-size = 5\n"}, ()),
        ({"memory/.memory-config.json": "{}"}, ()),
        ({f"memory/{n}.md": "---\ntitle: x\n---\n" for n in range(99)}, ()),
    ],
    ids=["date", "dialect", "another memory", "registry", "configuration", "cards", "detected dialect"],
)
def test_the_cache_hides_no_change_around_a_file(store, files, args):
    before = store.run(*CHECK)
    assert before != store.write(files).run(*CHECK, *args) == store.run(*CHECK, *args, "--no-cache")


def test_nothing_of_a_file_with_a_secret_is_kept(repo):
    token = "ghp_" + "Zq8Lm2Vx7Tn4Rb9Kd1Wf6Hs3Jc5Yp0Ga2Eu7"
    repo.write(memory("harmless"), memory("private", body=f"Use {token}."))
    assert repo.findings() == repo.findings() == ["secret reference_private.md:6"]
    [kept] = (file.read_bytes() for file in cache_files())
    assert [word.encode() in kept for word in ("harmless", "private", token[4:])] == [True, False, False]


def test_a_check_writes_nothing_in_the_repository(store):
    store.commit().run(*CHECK)
    assert store.git("status", "--porcelain", "--ignored").stdout == ""


def test_runs_at_once_share_a_cache(store):
    runs = [subprocess.Popen([*MEMLINT, *CHECK], stdout=subprocess.PIPE, encoding="utf-8") for _ in range(3)]
    outputs = {run.communicate()[0] for run in runs}
    assert outputs == {store.run(*CHECK).stdout} == {store.run(*CHECK, "--no-cache").stdout}
    assert not [file for file in cache_files() if file.suffix[1:].isdigit()]


def test_a_cached_run_imports_no_parser(repo):
    repo.write(memory("a", "depends-on: b", "owner: ada", body="[[b]]"), memory("b"), index("`a` `b`"))
    repo.write({"registries/owners.md": "- ada\n"})
    # `stale` parses in its own process, so it shows that the imports can be seen.
    runs = [
        repo.spawn(name, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}) for name in ("stale", "check")
    ]
    cold, warm = (PARSERS.intersection(re.findall(r"(?m)\| +(\w+)", run.stderr)) for run in runs)
    assert ("yaml" in cold, warm) == (True, set())


def test_a_few_edits_to_a_large_store_leave_its_main_cache_file_alone(repo, examined):
    repo.write(*(memory(f"m{number}") for number in range(100))).run("check")
    (main,) = cache_files()
    before = main.read_bytes()
    for version in ("x", "1", "x"):
        examined.clear()
        repo.write(memory("m7", f"version: {version}"))
        expected = ["invalid-field reference_m7.md:5"] * (version == "x")
        assert repo.findings() == repo.findings() == expected
        assert examined == ["reference_m7.md"]
    assert main.read_bytes() == before

    repo.write(*(memory(f"m{number}", "version: 2") for number in range(10))).run("check")
    assert cache_files() == [main]
    assert main.read_bytes() != before
