import pytest

from kit import PROJECT, page

FIELDS = ("name: string", "born?: integer", "level?(enum): [new, master]", "works_at?: Organization")


def schema(*fields, entity="Person", settings=(), title=None, permalink=()):
    head = (f"title: {title or entity}", "type: schema", f"entity: {entity}", *permalink)
    lines = [
        "schema:",
        *(f"  {field}" for field in fields or FIELDS),
        "settings:",
        *(f"  {one}" for one in settings),
    ]
    return page(f"memory/schema/{title or entity}.md", *head, *lines)


def note(title, *fields, body="- [name] A", type="Person"):
    """With no fields, its body starts on line 5."""
    return page(f"memory/{title.lower()}.md", f"title: {title}", f"type: {type}", *fields, body=body)


def said(repo):
    return [
        f"{one['message']} / {one['help']}"
        for one in repo.json("check")["findings"]
        if one["severity"] != "info"
    ]


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (
            "- [name] A\n- [name] B\n- [born] 1815 (about)\n- [level] new #todo\n- [other] x\n- likes [[B]]",
            [],
        ),
        ("- [name] A\n- works_at [[Not Written Yet]]", []),
        ("- [born] 1815", [1]),
        ("- [name] A\n- [born] 18.5\n- [level] Master", [6, 7]),
    ],
)
def test_observations_are_held_to_their_fields(repo, body, lines):
    assert repo.write(schema(), note("Ada", body=body)).findings() == [
        f"schema-violation ada.md:{n}" for n in lines
    ]


@pytest.mark.parametrize(
    ("fields", "body", "words"),
    [
        (["name: Ada"], "", "the frontmatter has `name`"),
        ([], "- [Name] Ada", "rename `Name` to `name`"),
        ([], "- name [[Ada]]", "it is written as a relation"),
    ],
)
def test_a_missing_observation_names_its_cause(repo, fields, body, words):
    [message] = said(repo.write(schema(), note("Bo"), note("Ada", *fields, body=body)))
    assert words in message


@pytest.mark.parametrize(
    ("settings", "severities"),
    [
        ([], ["warning"]),
        (["validation: strict"], ["error"]),
        (["validation: error"], ["error"]),
        (["validation: off"], []),
    ],
)
def test_modes(repo, settings, severities):
    found = repo.write(schema(settings=settings), note("Ada", body="")).json("check")["findings"]
    assert [one["severity"] for one in found] == severities


def test_frontmatter_fields_and_tags(repo):
    settings = ("frontmatter:", "  status(enum): [draft, final]", "  version?: string", "  pages?: integer")
    repo.write(
        schema("tags(array): string", "status?: string", settings=settings),
        note(
            "Good", "tags: one, two", "status: final", "version: 1.10", 'pages: "14"', body="- [status] any"
        ),
        note("Bad", "status: done", body="- [tags] one"),
    )
    assert repo.findings() == ["schema-violation bad.md:1", "schema-violation bad.md:4"]


def test_a_relations_target_is_checked_where_its_entity_has_a_schema(repo):
    body = "- [name] A\n- works_at [[Bo]]\n- works_at [[Acme]]\n- works_at [[Named]]"
    repo.write(schema(), note("Ada", body=body), note("Bo"), note("Acme", type="organization"))
    assert repo.write(note("Named", type="note")).findings() == []
    repo.write(
        schema("name: string", entity="Organization"), note("Named", "schema: Organization", type="note")
    )
    assert repo.findings() == ["schema-violation ada.md:6"]


@pytest.mark.parametrize(
    "name", ["MeetingNote", "meeting_note", "Minutes", "schema/minutes", "work/schema/minutes"]
)
def test_a_schema_is_named_by_entity_title_or_permalink(repo, name):
    minutes = schema(
        "agenda: string", entity="MeetingNote", title="Minutes", permalink=["permalink: work/schema/minutes"]
    )
    [message] = said(repo.write(schema(), minutes, note("Ada", f"schema: {name}", body="")))
    assert "`agenda`" in message


def test_an_inline_schema_comes_first_and_is_faulted_in_each_note_that_holds_it(repo):
    repo.write(schema(), note("Inline", "schema:", "  when: integer", body="- [when] 9"))
    repo.write(*(note(title, "schema:", "  when: time") for title in "AB"))
    assert repo.findings() == ["invalid-schema a.md:5", "invalid-schema b.md:5"]


def test_of_two_schemas_for_an_entity_the_one_named_after_it_applies_by_type(repo):
    repo.write(
        schema(), schema("award: string", title="Laureate"), note("Ada"), note("Bo", "schema: Laureate")
    )
    assert repo.findings() == ["schema-violation bo.md:1"]


@pytest.mark.parametrize(
    ("field", "rule"), [("name: strng", "invalid-schema"), ("name: [string", "invalid-frontmatter")]
)
def test_a_bad_schema_note_is_the_one_finding(repo, field, rule):
    repo.write(schema(field), note("Ada", body=""), note("Bo", "schema: Person"))
    assert [found.partition(":")[0] for found in repo.findings()] == [f"{rule} Person.md"]


def test_an_unknown_schema_gets_a_suggestion(repo):
    assert said(repo.write(schema(), note("Ada", "schema: Persno"))) == [
        "no schema is named `Persno` / did you mean `Person`?"
    ]


def test_editing_the_schema_changes_the_findings_on_cached_notes(repo):
    assert repo.write(schema(), note("Ada")).findings() == []
    assert repo.write(schema("role: string")).findings() == ["schema-violation ada.md:1"]


def test_show_says_how_a_note_fits(repo):
    repo.write(schema(), note("Ada", body="- [born] x\n- [born] 1\n- [fact] a\n- [fact] b\n- likes [[B]]"))
    fit = repo.json("show", "Ada")[0]["schema"]
    assert len(fit.pop("violations")) == 2
    assert fit == {
        "schema": "Person",
        "missing_optional": ["level", "works_at"],
        "repeated": ["born"],
        "unmatched_observations": {"fact": 2},
        "unmatched_relations": {"likes": 1},
    }


@pytest.mark.parametrize("example", ["notes", "schemas"])
def test_the_examples_pass(repo, example):
    assert repo.findings(PROJECT / "examples" / example, infos=True) == []


def test_a_field_that_notes_break_alike_is_shown_once(repo):
    repo.write(schema("role: string"), *(note(title, "role: x", body="") for title in "ABCD"))
    assert len(repo.findings()) == 4
    assert repo.run("check").stdout.count("move `role` to `settings.frontmatter`") == 1


def test_an_empty_list_is_a_required_keys_value(repo):
    repo.write(
        schema(settings=("frontmatter:", "  tags(array): string")),
        note("Ada", "tags: []"),
        note("Bo", "tags:"),
    )
    assert repo.findings() == ["schema-violation bo.md:4"]


def test_a_remark_after_an_enums_value_gets_advice_that_works(repo):
    [message] = said(repo.write(schema(), note("Ada", body="- [name] A\n- [level] new — since May")))
    assert message.endswith("write only `new`, and put the rest in parentheses after it")
    assert repo.write(note("Ada", body="- [name] A\n- [level] new (since May)")).findings() == []
