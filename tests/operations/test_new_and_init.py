import tomllib

import pytest
import yaml
from faults import snapshot

from memlint.discovery.home import home_memory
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


SAVED = page(
    ".claude/memory/Deploys.md",
    "name: Deploy Steps",
    f"description: {'long ' * 50}",
    "metadata:",
    "  type: howto",
)
SAVED |= {".claude/memory/MEMORY.md": "- [Deploys](Deploys.md)\n"}


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"memlint.toml": "exclude = ['x']  # mine"},
        {"memlint.toml": "[[store]]\r\npath = '.claude/memory'\r\ndialect = 'claude' # mine\r\n[rules]\r\n"},
        {"pyproject.toml": "[tool.memlint.rules] # mine\nstale = 'off'\n[tool.other]\ndialect = 'x'\n"},
    ],
)
def test_init_leads_from_claude_to_governed(repo, config):
    said = repo.write(SAVED, config).run("init", "--dialect", "governed").stderr
    rows = [" ".join(line.split()) for line in said.splitlines()]
    assert "1 error name-format memlint check --fix --unsafe-fixes" in rows
    assert "1 error long-description memlint set description TEXT FILE" in rows
    assert "1 no owner memlint set owner OWNER --missing" in rows
    assert repo.run("check", "--fix", "--unsafe-fixes").returncode == 1
    assert repo.run("set", "owner", "shared", "--missing").returncode == 0
    assert "Recorded 1 error" in repo.run("init", "--baseline", "known.json").stderr
    assert repo.json("check")["stores"][0]["dialect"] == "governed" and repo.findings() == []
    assert all(repo.read(name).count("# mine") == text.count("# mine") for name, text in config.items())
    assert repo.run("init", "--baseline", "other.json").returncode == 2


def test_init_does_not_guess_at_an_unusual_configuration(repo):
    before = snapshot(repo.write(SAVED, {"memlint.toml": "store = [{path = '.claude/memory'}]"}).root)
    done = repo.run("init", "--dialect", "governed")
    assert done.returncode == 2 and "by hand" in done.stderr and snapshot(repo.root) == before


@pytest.mark.parametrize("dialect", ["claude", "governed", "cards", "notes"])
def test_a_new_store_survives_a_clone(repo, dialect):
    (repo.root / "kb").mkdir()
    repo.write({"registries/owners.md": "", "registries/domains.md": ""}).run(
        "init", "kb", "--dialect", dialect
    )
    repo.commit().git("clone", ".", "../clone")
    assert [one["dialect"] for one in repo.json("check", cwd="../clone")["stores"]] == [dialect]


def test_init_leaves_out_a_store_that_git_ignores(repo):
    repo.write(memory("a"), SAVED, {".gitignore": ".claude/\n"}).commit().run("init")
    assert [one["path"] for one in tomllib.loads(repo.read("memlint.toml"))["store"]] == ["memory"]


def test_init_takes_the_memory_at_home_only_if_asked(repo):
    repo.commit().write({f"{home_memory(str(repo.root))}/MEMORY.md": "- A fact.\n"})
    assert repo.run("init").returncode == 2 and not (repo.root / "memlint.toml").exists()
    assert "out of git" in repo.run("init", "--home").stderr and repo.findings() == []
