import pytest

from memlint.parse.registry import read_handles, read_registry

from kit import memory

LAYOUTS = {
    "list": "# Domains\n\nSome prose.\n\n- billing\n- on-call\n",
    "descriptions": "* billing: invoices\n+ on-call — pagers\n",
    "other separators": "1. billing - invoices\n2) on-call (pagers)\n",
    "no-break spaces": "-\xa0billing:\xa0invoices\n- on-call\xa0\n",
    "marked": "- `billing` invoices\n- **on-call**: pagers\n",
    "bold code": "- **`billing`**\n- **on-call:** pagers\n",
    "table": "| Domain | Use |\n|:--|--:|\n| `billing` | invoices |\n| **on-call** | pagers |\n",
    "bare table": "Domain | Use\n--- | ---\nbilling | invoices\non-call | pagers",
    "blank rows": "| Domain |\n|---|\n| billing |\n\n| |\n| on-call |\n",
    "two tables": "| A |\n|---|\n| billing |\n\n## More\n\n| B |\n|---|\n| on-call |\n",
    "code and comments": "---\ntags:\n- x\n---\n- billing\n```\n- y\n```\n<!--\n- z\n-->\n- on-call\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_layout_gives_the_same_values(text, line_end):
    assert read_registry(text.replace("\n", line_end)) == ("billing", "on-call")


@pytest.mark.parametrize("folder", ["memory/registries", "memory/grammar/registries", "registries"])
def test_a_registry_is_in_the_store_or_above_it(repo, folder):
    repo.write({f"{folder}/domains.md": "\ufeff- billing\n"}, memory("a", "domain: billing, sales"))
    [finding] = repo.json("check")["findings"]
    assert (finding["rule"], finding["column"], finding["end_column"]) == ("unregistered-domain", 18, 23)


def test_the_nearest_registry_wins_unless_one_is_configured(repo):
    repo.write({"registries/owners.md": "- far\n", "memory/registries/owners.md": "- near\n"})
    repo.write(memory("a", "owner: near"), memory("b", "owner: far"))
    assert repo.findings() == ["unregistered-owner reference_b.md:5"]
    repo.write({"memlint.toml": '[[store]]\npath = "memory"\nregistries = "registries"\n'})
    assert repo.findings() == ["unregistered-owner reference_a.md:5"]


def test_a_registry_above_the_root_does_not_count(repo):
    repo.write({"../registries/owners.md": "- ada\n"}, memory("a", "owner: ada"))
    assert repo.findings() == ["missing-registry reference_a.md:5"]


def test_a_near_miss_gets_a_suggestion_and_only_letter_case_a_fix(repo):
    repo.write({"registries/owners.md": "- platform\n"})
    typo, case = repo.write(memory("a", "owner: platfrom"), memory("b", "owner: PLATFORM")).json("check")[
        "findings"
    ]
    assert (typo["help"], typo["fix"], case["fix"]) == ("did you mean `platform`?", None, "safe")


def test_a_missing_registry_is_said_once(repo):
    repo.write(memory("a", "owner: x"), memory("b", "domain: [y, z]", "owner: x"))
    assert repo.findings() == ["missing-registry reference_a.md:5", "missing-registry reference_b.md:5"]
    assert "memlint init" in repo.run("check").stdout


def test_an_empty_registry_registers_nothing(repo):
    repo.write({"registries/owners.md": ""}, memory("a", "owner: ada"))
    assert repo.findings() == ["unregistered-owner reference_a.md:5"]


def test_an_unreadable_registry_stops_the_run(repo):
    done = repo.write({"registries/owners.md": b"- Ren\xe9\n"}, memory("a")).run("check")
    assert done.returncode == 2
    assert "registries/owners.md is not UTF-8" in done.stderr


@pytest.mark.parametrize(
    ("row", "handles"),
    [
        ("| Owner | Handle |\n|---|---|\n|ops|@acme/on.call, @ada|", ("@acme/on.call", "@ada")),
        ("- ops @ada", ("@ada",)),
        ("- `ops`: ask `@ada-l`, or **@bo\\_acme**.", ("@ada-l", "@bo_acme")),
        ("- ops ([@ada](https://github.com/ada))", ("@ada",)),
        ("- ops: ops@example.com, https://example.com/@ops <!-- @old -->", ()),
    ],
)
def test_the_handles_on_an_owners_row(row, handles):
    assert read_handles(row) == {"ops": handles}
