"""Which folders are stores, which files are theirs, and which dialect they are in."""

import os

import pytest

from kit import card, memory, page

XMD = "xmd_version: [\n"


def user(folder, *fields, name="a"):
    return page(f"{folder}/user_{name}.md", f"name: {name}", "description: x", "type: user", *fields)


def stores(repo, *args, **options):
    return {store["path"]: store["files"] for store in repo.json("check", *args, **options)["stores"]}


@pytest.mark.parametrize(
    "marked",
    [
        *(user(f"x/{name}") for name in ("memory", ".memory", "memories", ".memories", "basic-memory")),
        {"x/kb/MEMORY.md": ""},
        {"x/kb/a.md": "", "x/kb/.memory-config.json": "{}"},
        {"x/kb/a.md": "", "memlint.toml": '[[store]]\npath = "x/kb"\n'},
    ],
    ids=lambda files: list(files)[-1],
)
def test_a_marked_folder_is_a_store_and_an_unmarked_one_beside_it_is_not(repo, marked):
    assert stores(repo.write(marked, user("docs"))) == {os.path.dirname(next(iter(marked))): 1}


def test_a_folder_named_memory_needs_a_file_with_frontmatter(repo):
    assert stores(repo.write(memory("a"), {"src/memory/README.md": "# Allocators\n"})) == {"memory": 1}


def test_the_nearest_store_above_is_read_whole_and_the_part_asked_about_is_reported(repo):
    repo.write(memory("b", "version: 0"), user("memory/sub", "depends-on: [b, x]"))
    for part in ("memory/sub", "memory/sub/user_a.md"):
        assert repo.findings(part) == ["missing-dependency user_a.md:5"]
    assert stores(repo.commit(), cwd="memory/sub") == {"..": 1}


def test_the_search_upward_stops_at_the_root(repo):
    repo.write({"../MEMORY.md": ""}, user("kb")).commit()
    assert stores(repo, "kb") == {"kb": 1}


def test_a_path_outside_the_working_folder_is_its_own_root(repo):
    repo.write({"../far/MEMORY.md": ""}, user("../far/kb"))
    assert stores(repo, "../far/kb") == {"../far/kb": 1}


def test_configuring_one_store_hides_no_other_and_exclude_does(repo):
    repo.write(user("kb"), memory("a"), memory("old"), {"memlint.toml": '[[store]]\npath = "kb"\n'})
    assert stores(repo) == {"kb": 1, "memory": 2}
    assert stores(repo.write({"memlint.toml": 'exclude = ["memory/**"]\n[[store]]\npath = "kb"\n'})) == {
        "kb": 1
    }
    assert stores(repo.write({"memlint.toml": 'exclude = ["*_old.md"]\n'})) == {"memory": 1}


def test_a_store_counts_once_however_it_is_reached(repo):
    repo.write(memory("a"), {"x/keep": ""})
    (repo.root / "x/memory").symlink_to("../memory")
    assert stores(repo) == stores(repo, "x/memory", "memory", "memory/reference_a.md") == {"memory": 1}


def test_a_named_folder_is_a_store_if_it_has_frontmatter_or_a_dialect_is_given(repo):
    repo.write(user("kb"), user("kb", name="b"), {"bare/a.md": "Text."})
    assert (stores(repo, "kb"), stores(repo, "kb/user_a.md")) == ({"kb": 2}, {"kb": 1})
    assert repo.run("check", "bare").returncode == 2
    assert stores(repo, "bare", "--dialect", "notes") == {"bare": 1}


def test_with_no_path_it_is_the_deepest_folder_that_holds_all_that_look_like_memories(repo):
    repo.write(
        user("x/kb/one"), user("x/kb/two", name="b"), page("blog/post.md", "title: Post", "type: post")
    )
    assert stores(repo) == {"x/kb": 2}


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ((), "--dialect"),
        (("nowhere",), "nowhere does not exist"),
        (("main.py",), "neither a Markdown file nor"),
        (("empty", "--dialect", "notes"), "no memory to check"),
    ],
)
def test_a_run_that_checks_nothing_exits_2(repo, args, said):
    done = repo.write({"README.md": "# Code\n", "main.py": "", "empty/x.txt": ""}).run("check", *args)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


@pytest.mark.parametrize("folder", ["build", "testdata", "tests/fixtures", "node_modules/x", "env", ".git/x"])
def test_the_search_skips(repo, folder):
    repo.write(memory("a"), {".gitignore": "build/\n", "env/pyvenv.cfg": ""}).commit()
    assert stores(repo.write(user(f"{folder}/memory"))) == {"memory": 1}


@pytest.mark.parametrize("folder", ["build", "fixtures"])
def test_what_the_search_skips_can_still_be_named(repo, folder):
    repo.write({".gitignore": "build/\n"}, user(f"{folder}/memory")).commit()
    assert stores(repo, f"{folder}/memory") == {f"{folder}/memory": 1}


@pytest.mark.parametrize(
    ("folder", "belongs"),
    [
        *[(folder, True) for folder in ("a/b", "fixtures", "ignored", "memories")],
        *[
            (folder, False)
            for folder in (".trash", "grammar", "registries", "a/templates", "node_modules", "env")
        ],
    ],
)
def test_which_folders_belong_to_a_store(repo, folder, belongs):
    repo.write(memory("b"), user(f"memory/{folder}"), {".gitignore": "ignored", "memory/env/pyvenv.cfg": ""})
    assert stores(repo.commit()) == {"memory": 1 + belongs}


def test_a_folder_with_its_own_index_is_a_nested_store_in_its_parents_dialect(repo):
    repo.write(card("a"), card("b"), {"memory/team/MEMORY.md": ""})
    found = repo.json("check")["stores"]
    assert [(one["path"], one["dialect"], one["files"]) for one in found] == [
        ("memory", "cards", 2),
        ("memory/team", "cards", 1),
    ]


def test_a_store_at_the_root_takes_only_subfolders_with_a_typed_file(repo):
    repo.write({"MEMORY.md": "", "people/bare.md": ""}, user("people"), page("docs/guide.md", "title: Guide"))
    assert stores(repo.commit()) == {".": 3}


@pytest.mark.parametrize(
    ("name", "text", "is_xmd"),
    [
        ("a.yml", XMD, True),
        ("sub/a.yaml", "objects: [\nrelations:\n", True),
        ("a.yml", "objects: [\n", False),
        ("a.yml", f"x:\n  {XMD}", False),
        ("a.txt", XMD, False),
        ("fixtures/a.yml", XMD, False),
    ],
)
def test_a_yaml_file_is_xmd_by_its_top_level_keys_even_if_it_does_not_parse(repo, name, text, is_xmd):
    assert repo.write({name: text}).run("check").returncode == (1 if is_xmd else 2)


@pytest.mark.parametrize("target", ["nowhere.md", "reference_x.md", "../../outside.md"])
def test_a_symlink_that_dangles_loops_or_leaves_is_not_read(repo, target):
    repo.write(memory("a"), {"../outside.md": "Private."})
    (repo.root / "memory/reference_x.md").symlink_to(target)
    assert repo.commit().findings() == ["unreadable-file reference_x.md:1"]


def test_a_symlink_may_leave_the_store_only_within_a_repository(repo):
    repo.write(memory("b"), user("shared"))
    (repo.root / "memory/user_a.md").symlink_to("../shared/user_a.md")
    (repo.root / "memory/again").symlink_to(".")
    assert repo.findings() == ["unreadable-file user_a.md:1"]
    assert (repo.commit().findings(), stores(repo)) == ([], {"memory": 2})


def test_a_named_pipe_is_refused_without_waiting(repo):
    os.mkfifo(repo.write(memory("a")).root / "memory/pipe.md")
    assert repo.findings() == ["unreadable-file pipe.md:1"]


NAMED, LIFECYCLE, SAVED = "name: a\ntype: user", "name: a\nmax-lines: 9", "name: a\nmetadata:\n  type: user"
DIALECTS = {
    "a cards config": ("cards", [NAMED], "kb/.memory-config.json"),
    "most decay": ("cards", ["tier: warm", "relevance: 1\ntitle: x", NAMED], None),
    "most are tagged": (
        "cards",
        ["description: x\ntags: []\nstatus: done", None, None],
        "registries/owners.md",
    ),
    "half is not most": ("governed", ["tier: warm", NAMED], None),
    "most have titles": ("notes", ["title: x", "permalink: y\ntier: warm", NAMED], "registries/owners.md"),
    "titles beside names": ("governed", [f"title: x\n{NAMED}"], None),
    "a registry": ("governed", [SAVED], "registries/owners.md"),
    "no frontmatter": ("claude", [None], None),
    "half have a lifecycle": ("governed", [LIFECYCLE, SAVED, None], None),
    "under half": ("claude", [LIFECYCLE, SAVED, NAMED], None),
    "a session id": ("claude", [NAMED, "name: b\noriginSessionId: 1"], None),
    "one sign among many": ("claude", [NAMED, SAVED, *[NAMED] * 40], None),
    "broken YAML": ("notes", ["title: [x\npermalink: y"], None),
    "otherwise": ("governed", [NAMED], None),
}


@pytest.mark.parametrize(("dialect", "blocks", "other"), DIALECTS.values(), ids=DIALECTS)
def test_the_dialect_is_the_first_that_fits(repo, dialect, blocks, other):
    repo.write({"kb/MEMORY.md": ""}, {other: "{}"} if other else {})
    repo.write({f"kb/{n:02}.md": f"---\n{block}\n---\n" if block else "" for n, block in enumerate(blocks)})
    assert f"in kb ({dialect})" in repo.run("check").stdout


def test_the_option_beats_the_configuration_which_beats_a_path_through_claude(repo):
    repo.write(user(".claude/memory", "max-lines: 9"))
    assert "(claude)" in repo.run("check").stdout
    repo.write({"memlint.toml": '[[store]]\npath = ".claude/memory"\ndialect = "notes"\n'})
    assert "(notes)" in repo.run("check").stdout
    assert "(governed)" in repo.run("check", "--dialect", "governed").stdout


@pytest.mark.parametrize("named", [(), ["people/ada.md"]])
def test_an_unmarked_vault_takes_in_its_schemas(repo, named):
    rules = ("entity: Person", "schema: {name: string}", "settings: {validation: strict}")
    repo.write(page("schema/Person.md", "title: Person", "type: schema", *rules))
    repo.write(page("people/ada.md", "title: Ada", "type: Person", "tags: [staff]"))
    assert [found.split()[0] for found in repo.findings(*named)] == ["schema-violation"]


def test_a_named_card_sees_the_folders_beside_its_own(repo):
    repo.write({"crm/a.md": card("a", body="[[b]]")["memory/a.md"], "people/b.md": card("b")["memory/b.md"]})
    assert repo.findings("crm/a.md") == []
