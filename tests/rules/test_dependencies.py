import pytest

from kit import memory, page

CASES = {
    "by name": ({"a": "depends-on: b, c", "b": "", "c": ""}, []),
    "exactly": ({"a": "depends-on: [B]", "b": ""}, ["missing-dependency a"]),
    "each missing one": ({"a": "depends-on: [x, y]"}, ["missing-dependency a"] * 2),
    "by stem": ({"a": "depends-on: reference_b", "b": ""}, ["dependency-by-filename a"]),
    "on itself": ({"a": "depends-on: a"}, ["dependency-cycle a"]),
    "a diamond": ({"a": "depends-on: b, c", "b": "depends-on: d", "c": "depends-on: d", "d": ""}, []),
    "into a cycle": (
        {"a": "depends-on: c", "b": "depends-on: c", "c": "depends-on: b"},
        ["dependency-cycle b"],
    ),
    "two cycles": (
        {"a": "depends-on: b", "b": "depends-on: a, c", "c": "depends-on: d", "d": "depends-on: c"},
        ["dependency-cycle a", "dependency-cycle c"],
    ),
    "superseding what is gone": ({"a": "supersedes: [x, y, x]"}, []),
    "superseding what exists": ({"a": "", "b": "supersedes: a"}, ["superseded-exists b"]),
    "superseding by file": (
        {"a": "", "b": "supersedes: reference_a.md"},
        ["dependency-by-filename b", "superseded-exists b"],
    ),
    "superseding itself": ({"a": "supersedes: a"}, ["supersedes-conflict a"]),
    "two successors": ({"a": "", "b": "supersedes: a", "c": "supersedes: a"}, ["supersedes-conflict c"]),
    "a loop of successors": (
        {"a": "supersedes: b", "b": "supersedes: c", "c": "supersedes: a"},
        ["supersedes-conflict a"],
    ),
    "on what was replaced": ({"a": "depends-on: x", "b": "supersedes: x"}, ["superseded-dependency a"]),
    "on what is stale": (
        {"a": "depends-on: b", "b": "depends-on: c", "c": "created: 2026-01-01"},
        ["stale c", "stale-dependency a", "stale-dependency b"],
    ),
}


@pytest.mark.parametrize(("fields", "found"), CASES.values(), ids=CASES)
def test_one_cause_gives_one_finding(repo, fields, found):
    repo.write(*(memory(name, field) for name, field in fields.items()))
    assert repo.findings(infos=True) == [f"{one.replace(' ', ' reference_')}.md:5" for one in found]


def test_a_tangle_of_cycles_shows_a_shortest_one(repo):
    edges = {"a": "b, d", "b": "c", "c": "d", "d": "a"}
    repo.write(*(memory(name, f"depends-on: {on}") for name, on in edges.items()))
    [finding] = repo.json("check")["findings"]
    assert "a → d → a" in finding["message"]


def test_a_loop_longer_than_the_stack_is_one_short_finding(repo):
    repo.write(*(memory(f"m{n}", f"depends-on: m{(n + 1) % 1200}") for n in range(1200)))
    [finding] = repo.json("check")["findings"]
    assert finding["rule"] == "dependency-cycle"
    assert len(finding["message"]) < 200


def test_the_finding_is_on_the_entry_and_suggests_a_name(repo):
    repo.write(memory("a", "depends-on:", "  - hosts", "  - hsots"), memory("hosts"))
    [finding] = repo.json("check")["findings"]
    assert (finding["line"], finding["column"], finding["help"]) == (7, 5, "did you mean `hosts`?")


def test_a_replaced_rule_speaks_when_its_replacement_is_off(repo):
    repo.write(memory("a", "depends-on: x"), memory("b", "supersedes: x"))
    assert repo.findings("--ignore", "superseded-dependency") == ["missing-dependency reference_a.md:5"]


def test_each_store_has_its_own_names(repo):
    repo.write(memory("a", "depends-on: b"), memory("c"))
    for name in "bc":
        repo.write(page(f"team/memory/user_{name}.md", f"name: {name}", "description: x", "type: user"))
    assert repo.findings() == ["missing-dependency reference_a.md:5"]
