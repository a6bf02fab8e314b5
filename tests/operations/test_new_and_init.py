import tomllib

import pytest
import yaml
from faults import snapshot

from memlint.parse.registry import read_registry

from kit import TODAY, card, index, memory, page

AWKWARD = 'Plan: "phase" #2 [x](y.md'


def new(repo, *arguments, description="What it is"):
    return repo.run("new", "--description", description, "--today", TODAY, *arguments)


def fields(repo, path):
    return yaml.load(repo.read(path).split("---\n")[1], yaml.BaseLoader)


@pytest.mark.parametrize(
    ("store", "kind", "path"),
    [
        (memory("a") | index("- [A](reference_a.md)"), "Project", "memory/project_feed_move.md"),
        (memory("a", "originSessionId: 1"), "feedback", "memory/feedback_feed_move.md"),
        (card("a"), "lead", "memory/feed-move.md"),
        (page("memory/a.md", "title: A"), "Meeting", "memory/feed-move.md"),
    ],
)
def test_a_new_memory_is_valid_in_its_dialect(repo, store, kind, path):
    dialect = repo.write(store).json("check")["stores"][0]["dialect"]
    assert new(repo, kind, "Feed Move", description=AWKWARD).stdout == f"{path}\n"
    assert fields(repo, path)["description"] == AWKWARD
    result = repo.json("check", "--ignore", "leftover-placeholder")
    assert (result["stores"][0]["dialect"], result["findings"]) == (dialect, [])


def test_the_outline_is_a_hint_until_it_is_filled_in(repo):
    new(repo.write(memory("a")), "project", "b")
    assert repo.findings() == []
    assert repo.findings(infos=True) == [f"leftover-placeholder project_b.md:{line}" for line in (11, 13)]


def test_more_fields_and_a_body(repo):
    options = ("--set", "depends-on=a", "--set", "version=1", "--body", "Mine.")
    new(repo.write(memory("a")), "user", "me", *options)
    assert repo.read("memory/user_me.md").endswith("depends-on: [a]\nversion: 1\n---\n\nMine.\n")


def test_an_empty_folder_becomes_a_store_with_an_index(repo):
    (repo.root / "kb").mkdir()
    new(repo, "user", "me", "--store", "kb")
    assert repo.read("kb/MEMORY.md") == "- [user-me](user_me.md) — What it is\n"


def test_a_full_index_is_left_as_it_is(repo):
    repo.write(memory("a"), index("- [A](reference_a.md)"), {"memlint.toml": "[index]\nmax-lines = 1"})
    assert "no room" in new(repo, "user", "me").stderr
    assert repo.read("memory/MEMORY.md") == "- [A](reference_a.md)\n" and fields(repo, "memory/user_me.md")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("reference", "a"), "already exists"),
        (("user", "b"), "belongs to memory/reference_user_b.md"),
        (("user", "../../x"), "no path"),
        (("user", "!!"), "a letter or a digit"),
        (("projct", "x"), "invalid-field"),
        (("user", "x", "--set", "depends-on=gone"), "missing-dependency"),
        (("user", "x", "--set", "a: b=c"), "no name for a field"),
        (("user", "x", "--description", "long " * 50), "long-description"),
        (("user", "x", "--description", " "), "is empty"),
    ],
)
def test_a_memory_that_would_not_pass_is_not_written(repo, arguments, reason):
    before = snapshot(repo.write(memory("a"), memory("user-b")).root)
    done = new(repo, *arguments)
    assert done.returncode == 2 and reason in done.stderr and snapshot(repo.root) == before


def test_new_asks_which_of_several_stores(repo):
    assert (
        "--store: memory, other" in new(repo.write(memory("a"), {"other/MEMORY.md": ""}), "user", "x").stderr
    )


def test_init_adopts_the_types_and_values_in_use(repo):
    repo.write(
        memory("a", "owner: ops", "domain: [billing, 'R&D: labs']", type="decision"),
        memory("b", "owner: Ops", type="refrence"),
        {"cards/.memory-config.json": "{}"},
    )
    assert "- id: memlint" in repo.run("init").stdout
    assert tomllib.loads(repo.read("memlint.toml"))["store"] == [
        {"path": "cards", "dialect": "cards"},
        {"path": "memory", "dialect": "governed", "types": ["decision"]},
    ]
    assert read_registry(repo.read("memory/registries/domains.md")) == ("billing", "R&D: labs")
    repo.run("check", "--fix")
    assert repo.findings() == ["invalid-field refrence_b.md:4"]


def test_init_starts_a_store_from_the_starter_registries(repo):
    (repo.root / "memory").mkdir()
    assert repo.run("init").returncode == 2
    assert repo.run("init", "memory").returncode == 0
    assert new(repo, "user", "me", "--set", "owner=shared", "--set", "domain=product").returncode == 0
    assert repo.findings() == []


def test_nested_stores_share_their_parents_registries(repo):
    inner = page("memory/in/user_n.md", "name: n", "description: d", "type: user", "owner: two")
    repo.write(memory("a", "owner: one"), inner, {"memory/in/MEMORY.md": "[[n]]"}).run("init")
    assert read_registry(repo.read("memory/registries/owners.md")) == ("one", "two") and repo.findings() == []


@pytest.mark.parametrize("config", [{"memlint.toml": "# mine"}, {"pyproject.toml": "[tool.memlint]"}])
def test_init_overwrites_nothing(repo, config):
    repo.write(memory("a", "owner: x"), config, {"registries/owners.md": "- y", "registries/domains.md": ""})
    before = snapshot(repo.root)
    assert repo.run("init").stderr.count("Kept") == 3 and snapshot(repo.root) == before


@pytest.mark.parametrize("description", ["See [it](gone.md)", "<!-- open", "``` fence"])
def test_the_description_stays_text_in_the_body(repo, description):
    assert new(repo.write(memory("a")), "project", "b", description=description).returncode == 0
    assert repo.findings() == []


def test_a_new_note_does_not_take_the_title_that_links_use(repo):
    repo.write(page("memory/people/bob.md", "title: Bob", "type: person"))
    done = repo.run("new", "person", "Bob", "--description", "Another")
    assert (done.returncode, (repo.root / "memory/bob.md").exists()) == (2, False)
    assert "belongs to memory/people/bob.md" in done.stderr
