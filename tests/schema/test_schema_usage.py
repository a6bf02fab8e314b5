"""`schema infer` and `schema drift`."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kit import Repo, memory, page


def people(count, body, *fields):
    return [
        page(f"memory/p{n}.md", f"title: P{n}", "type: Person", *fields, body=body(n)) for n in range(count)
    ]


def inferred(repo, *args):
    done = repo.run("schema", "infer", *args)
    assert done.returncode == 0, done.stderr
    return next(yaml.safe_load_all(done.stdout)), done.stderr


def test_thresholds_lists_and_targets(repo):
    def body(n):
        lines = (
            ["- [name] x"]
            + ["- [role] r"] * (n < 19)
            + ["- [quarter] 1"] * (n < 5)
            + ["- [rare] r"] * (n < 4)
        )
        lines += ["- [skill] s"] * (2 if n < 11 else 1) + ["- [half] h"] * (2 if n < 10 else 1)
        return "\n".join([*lines, "- works_at [[Acme]]", "- likes [[Nobody]]", "", "See [[Acme]]."])

    repo.write(*people(20, body), page("memory/acme.md", "title: Acme", "type: small_firm"))
    note, table = inferred(repo, "person")
    assert note["entity"] == "Person"
    assert note["schema"] == {
        "name": "string",
        "skill(array)": "string",
        "half": "string",
        "works_at": "SmallFirm",
        "likes": "Note",
        "role?": "string",
        "quarter?": "integer",
    }
    assert "4/20   20%  left out" in table


_LINES = [
    "- [a] 1",
    "- [a] x",
    "- [b] true",
    "- [tags] t",
    "- [why?] w",
    "- a [[P0]]",
    "- r [[P0]]",
    "- r [[Acme]]",
    "- #tag",
]
_VALUES = [
    "1",
    "1.5",
    "x, y",
    "[1, x]",
    "[1]",
    "{k: v}",
    "[[P0]]",
    "''",
    "' '",
    "[]",
    "[null]",
    "true",
    "'2'",
]
_notes = st.tuples(
    st.lists(st.sampled_from(_LINES)),
    st.dictionaries(st.sampled_from(["a", "c", "tags"]), st.sampled_from(_VALUES)),
)


@settings(max_examples=40)
@given(st.lists(_notes, min_size=1, max_size=4))
def test_an_inferred_schema_passes_on_the_notes_it_came_from(tmp_path_factory, notes):
    repo = Repo(tmp_path_factory.mktemp("vault")).write(page("memory/acme.md", "title: Acme"))
    for n, (lines, fields) in enumerate(notes):
        frontmatter = (f"{key}: {value}" for key, value in fields.items())
        repo.write(
            page(f"memory/p{n}.md", f"title: P{n}", "type: Person", *frontmatter, body="\n".join(lines))
        )
    assert repo.run("schema", "infer", "Person", "-o", "memory/schema/Person.md").returncode == 0
    assert repo.findings("--select", "schema-violation,invalid-schema") == []


def test_other_dialects_are_inferred_from_their_frontmatter(repo):
    repo.write(memory("a", "ticket: 7", "watchers: [x]"), memory("b", "ticket: 8"))
    assert repo.run("schema", "infer", "reference", "--to", "xmd", "-o", "s.yml").returncode == 0
    assert yaml.safe_load(repo.read("s.yml"))["objects"]["reference"]["fields"]["ticket"] == {
        "type": "int",
        "required": True,
    }


def test_infer_overwrites_nothing(repo):
    repo.write(*people(1, lambda _: "- [a] x"), {"s.md": "mine"})
    assert repo.run("schema", "infer", "Person", "-o", "s.md").returncode == 2 and repo.read("s.md") == "mine"


@pytest.mark.parametrize(
    ("args", "words"),
    [(("infer", "Persno"), "did you mean `Person`?"), (("drift", "Person"), "no valid schema")],
)
def test_nothing_to_work_from_is_an_error(repo, args, words):
    done = repo.write(*people(1, lambda _: "")).run("schema", *args)
    assert done.returncode == 2 and words in done.stderr


def test_drift(repo):
    def body(n):
        lines = (
            ["- [new] x"] * (n < 5)
            + ["- [rare] x"] * (n < 4)
            + ["- [tenth] x"] * (n < 2)
            + ["- [gone] x"] * (n < 1)
        )
        return "\n".join([*lines, "- [single] x", "- knows [[P0]]", "- knows [[P1]]"])

    fields = ("  tenth?: string", "  gone?: string", "  single(array): string", "  knows: Person")
    repo.write(
        *people(20, body, "status: x"),
        page("memory/s.md", "title: S", "type: schema", "entity: person", "schema:", *fields),
    )
    drift = repo.json("schema", "drift", "Person")
    assert (drift["new"], drift["dropped"], drift["cardinality"]) == (["new"], ["gone"], ["single", "knows"])
    assert "~ knows   20/20  100%  now mostly a list" in repo.run("schema", "drift", "Person").stdout


def test_drift_under_a_stores_own_schema_leaves_the_dialects_fields_out(repo):
    repo.write(
        {
            "memlint.toml": '[[store]]\npath = "memory"\nschema = "s.yml"\n',
            "s.yml": "properties: {ticket: {}}",
        }
    )
    drift = repo.write(memory("a", "version: 1", "sprint: 4")).json("schema", "drift", "reference")
    assert (drift["new"], drift["dropped"]) == (["sprint"], ["ticket"])


def test_decimal_observations_are_numbers(repo):
    for name, price in {"a": "4.50", "b": "3"}.items():
        repo.write(page(f"memory/{name}.md", f"title: {name}", "type: item", body=f"- [price] {price}"))
    assert "price: number" in repo.run("schema", "infer", "item").stdout
