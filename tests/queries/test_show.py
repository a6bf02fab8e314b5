import pytest

from kit import memory, page

ADA = "- [born] 1815 #dates (London)\n- knows [[Charles|him]] (since 1833)\n- likes [[Nobody]]"


@pytest.fixture
def notes(repo):
    return repo.write(
        page(
            "memory/people/ada.md", "title: Ada Lovelace", "tags: a, b", "edition: 1.10", "age: 36", body=ADA
        ),
        page("memory/people/old/charles.md", "title: Charles"),
        page("memory/engine.md", "title: Engine", body="By [[Charles]]."),
    )


@pytest.mark.parametrize(
    ("ref", "wanted"),
    [
        *[(ref, ["people/ada"]) for ref in ("Ada Lovelace", "memory://people/ada", "memory/people/ada.md")],
        ("memory://people/*", ["people/ada", "people/old/charles"]),
        ("Eng*", ["engine"]),
    ],
)
def test_a_reference_is_a_name_title_path_or_url(notes, ref, wanted):
    assert [entry["name"] for entry in notes.json("show", ref)] == wanted


def test_an_entry_has_fields_observations_relations_and_backlinks(notes):
    ada, charles = notes.json("show", "people/*")
    assert ada["fields"] == {"title": "Ada Lovelace", "tags": ["a", "b"], "edition": "1.10", "age": 36}
    assert ada["observations"] == [
        {"category": "born", "content": "1815 #dates", "tags": ["dates"], "context": "London"}
    ]
    assert ada["relations"] == [
        {"type": "knows", "target": "Charles|him", "context": "since 1833", "resolved": charles["path"]},
        {"type": "likes", "target": "Nobody", "context": None, "resolved": None},
    ]
    assert charles["backlinks"] == ["memory/engine.md", "memory/people/ada.md"]
    assert "Nobody → nothing" in notes.run("show", "Ada Lovelace").stdout


def test_no_match_exits_1_with_the_nearest_name(notes):
    done = notes.run("show", "engin", "--format", "json")
    assert (done.returncode, done.stdout.strip()) == (1, "[]")
    assert "`engine`" in done.stderr


def test_fields_are_shown_as_they_are_read(repo):
    repo.write(memory("a", "metadata:", '  version: "2"', "  created: May 3, 2026", "  depends-on: b"))
    fields = repo.json("show", "a")[0]["fields"]
    assert (fields["version"], fields["created"], fields["depends-on"]) == (2, "2026-05-03", ["b"])


def test_a_broken_memory_is_shown_with_the_reason(repo):
    assert "cannot be read" in repo.write(memory("a", "keywords: [")).run("show", "a").stdout
