import pytest
import yaml
from faults import snapshot

from kit import TODAY, card, memory, page

OWNERS = {"memory/registries/owners.md": "- catalog\n- search\n"}
A = "memory/reference_a.md"


def fields(repo, path=A):
    return yaml.safe_load(repo.read(path).replace("\r", "").split("---\n")[1])


def owners(repo):
    return {row["name"]: row["owner"] for row in repo.json("stale", "--all")["memories"] if row["owner"]}


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [
        ((), "abcd"),
        (("--missing",), "acd"),
        (("--where", "type=Project"), "bc"),
        (("--where", "type=project", "--missing"), "c"),
        (("--where", "type=user", "--where", "type=reference"), "ad"),
        (("--where", "type=project", "--where", "team=blue"), "c"),
        (("a", "memory/project_c.md"), "ac"),
        (("memory://project_*",), "bc"),
        (("memory/people",), "d"),
    ],
)
def test_set_chooses_memories(repo, arguments, chosen):
    repo.write(OWNERS, memory("a", "owner:"), memory("b", "owner: search", type="project"))
    repo.write(memory("c", "metadata:", "  team: [red, blue]", type="project"))
    repo.write(page("memory/people/user_d.md", "name: d", "description: d", "type: user"))
    assert repo.run("set", "owner", "catalog", *arguments).returncode == 0
    assert owners(repo) == {"b": "search"} | dict.fromkeys(chosen, "catalog")


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("staleness-days", "-1", -1),
        ("pinned", "true", True),
        ("weight", "0.5", 0.5),
        ("release", "1.10", "1.10"),
        ("description", "[a]: b # c", "[a]: b # c"),
        ("keywords", "one, two,three", ["one", "two", "three"]),
        ("reviewers", "[ada, no]", ["ada", "no"]),
    ],
)
def test_set_writes_the_kind_of_value_that_is_meant(repo, key, typed, value):
    assert repo.write(memory("a")).run("set", key, typed).returncode == 0
    assert fields(repo)[key] == value


@pytest.mark.parametrize(
    "old", ["tags: [x]", "tags:\n  - x\n  - y", "tags:\n- x", "tags: x, y", "tags: []", "tags:"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_set_replaces_a_list_in_any_layout(repo, old, line_end):
    def written(tags):
        return memory("a", tags, "last: kept # too")[A].replace("\n", line_end)

    repo.write({A: written(old)}).run("set", "tags", "p,q")
    assert repo.read(A) == written("tags: [p, q]")
    assert "1 had that value already" in repo.run("set", "tags", "p,q").stderr


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("owner", "nobody"), "unregistered-owner: the owner `nobody` is not in owners.md"),
        (("created", "soon"), "invalid-field"),
        (("created", "2999-01-01"), "implausible-date"),
        (("depends-on", "b", "a"), "dependency-cycle"),
        (("onwer", "search"), "did you mean `owner`"),
        (("last-verified", TODAY), "memlint verify"),
        (("last_verified", TODAY), "memlint verify"),
        (("name", "c", "a"), "memlint mv --name"),
        (("owner", " "), "is empty"),
        (("a: b", "c"), "no name for a field"),
        (("owner", "search", "nothing"), "no memory matches"),
        (("owner", "search", "--where", "type"), "KEY=VALUE"),
    ],
)
def test_set_refuses_and_writes_nothing(repo, arguments, reason):
    before = snapshot(repo.write(OWNERS, memory("a"), memory("b", "depends-on: [a]")).root)
    done = repo.run("set", *arguments)
    assert done.returncode == 2 and reason in done.stderr and snapshot(repo.root) == before


def test_set_is_not_stopped_by_findings_that_were_there_or_by_age(repo):
    repo.write(memory("a", "depends-on: [gone]", "last-verified: 2026-05-20"))
    assert repo.run("set", "staleness-days", "3", "--today", TODAY).returncode == 0
    assert repo.findings() == ["missing-dependency reference_a.md:5", "stale reference_a.md:6"]


def test_set_says_which_memories_it_leaves(repo):
    repo.write(
        memory("a"), memory("b", "tags:", "  - x # why", "  - z"), {"memory/user_c.md": "---\n[\n---\n"}
    )
    done = repo.run("set", "tags", "y")
    assert done.returncode == 2 and done.stderr.count("is left as it is") == 2
    assert fields(repo)["tags"] == ["y"]


@pytest.mark.parametrize("files", [card("a"), page("memory/a.md", "title: A")])
def test_set_in_other_dialects_with_a_diff_first(repo, files):
    before = snapshot(repo.write(files).root)
    assert "+status: draft" in repo.run("set", "status", "draft", "--diff").stdout
    assert snapshot(repo.root) == before
    repo.run("set", "status", "draft")
    assert fields(repo, "memory/a.md")["status"] == "draft"


def test_verify_takes_names_beside_paths(repo):
    repo.write(memory("a"), memory("b"), memory("docs"), memory("other"), {"docs/x.txt": ""})
    assert "Marked 3 memories" in repo.run("verify", A, "memory://b", "docs").stderr
    assert "last-verified" not in fields(repo, "memory/reference_other.md")


@pytest.mark.parametrize(
    ("ref", "reason"), [("a", "could mean"), ("bb", "no memory"), ("memory", "is a folder")]
)
def test_verify_does_not_guess(repo, ref, reason):
    other = page("other/user_a.md", "name: a", "description: d", "type: user") | {"other/MEMORY.md": ""}
    before = snapshot(repo.write(memory("a"), memory("b"), other).root)
    done = repo.run("verify", "b", ref)
    assert done.returncode == 2 and reason in done.stderr and snapshot(repo.root) == before
