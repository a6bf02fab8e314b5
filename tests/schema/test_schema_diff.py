import pytest
from schema_kit import LIBRARY, changed, read

from memlint.schema.evolution.diff import diff_schemas

from kit import memory, page

SIZE = "size: {type: int, enum: [1, 2], default: 1}"
SHELF = "objects:\n  Shelf: {fields: {row: {type: int, required: true}}}\n  Member:"


def changes(old, new):
    return [f"{change.impact} {change.op} {change.target}" for change in diff_schemas(read(old), read(new))]


@pytest.mark.parametrize(
    ("old", "new", "forwards", "backwards"),
    [
        ("objects:\n  Member:", SHELF, "safe add_object Shelf", "destructive remove_object Shelf"),
        ("[tag]", "[]", "breaking change_object Tool", "breaking change_object Tool"),
        ("  Tool:", "  Tool:\n    description: d", "safe change_object Tool", "safe change_object Tool"),
        (SIZE, f"{SIZE}\n      a: {{type: str}}", "safe add_field Tool.a", "destructive remove_field Tool.a"),
        (SIZE, f"{SIZE}\n      a: {{type: str, required: true}}", "breaking add_field Tool.a", None),
        (SIZE, f"{SIZE}\n      a: {{type: str, required: true, default: x}}", "safe add_field Tool.a", None),
        ("[1, 2]", "[2, 1, 3]", "safe change_field Tool.size", "breaking change_field Tool.size"),
        ("enum: [1, 2], ", "", "safe change_field Tool.size", "breaking change_field Tool.size"),
        ("default: 1", "default: 2", "safe change_field Tool.size", "safe change_field Tool.size"),
        ("string, required: true", "str", "safe change_field Tool.tag", "breaking change_field Tool.tag"),
        (
            SIZE,
            "size: {type: float}",
            "breaking change_field Tool.size",
            "destructive change_field Tool.size",
        ),
        (SIZE, "size: {type: str}", "breaking change_field Tool.size", "destructive change_field Tool.size"),
        ("[tool]", "[tool, member]", "safe change_relation borrowed", "breaking change_relation borrowed"),
        (
            "\n      one_borrower: [tool]",
            " {}",
            "safe change_relation borrowed",
            "breaking change_relation borrowed",
        ),
        ("one_borrower", "single", "safe change_relation borrowed", None),
        ("nullify", "cascade", "breaking change_relation borrowed", None),
        ("type: Member", "type: Tool", "destructive change_relation borrowed", None),
        (
            "    keys:",
            "      by: {type: Member}\n    keys:",
            "breaking change_relation borrowed",
            "destructive change_relation borrowed",
        ),
    ],
)
def test_each_change_has_its_impact(old, new, forwards, backwards):
    assert changes(LIBRARY, changed(old, new)) == [forwards]
    if backwards:
        assert changes(changed(old, new), LIBRARY) == [backwards]


def test_spelling_and_order_are_no_change():
    assert changes(LIBRARY, changed("[1, 2]", "[2, 1]", changed("type: string", "type: str"))) == []


def test_a_required_field_that_loses_its_default_breaks():
    old = changed("default: 1", "required: true, default: 1")
    assert changes(old, changed(", default: 1", "", old)) == ["breaking change_field Tool.size"]


@pytest.mark.parametrize(
    ("old", "new"), [("size", "Tool.weight"), ("borrowed", "lent"), ("Member", "Patron")]
)
def test_a_removal_beside_a_like_addition_may_be_a_rename(old, new):
    removal = diff_schemas(read(LIBRARY), read(changed(old, new.removeprefix("Tool."))))[0]
    assert (removal.impact, removal.possible_rename) == ("destructive", new)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("{properties: {a: {maxLength: 5}}}", "{properties: {a: {maxLength: 9}}}", "change_field S.a"),
        (
            "{properties: {a: {type: [string, 'null']}}}",
            "{properties: {a: {type: string}}}",
            "change_field S.a",
        ),
        (
            "{title: A, type: object}",
            "{title: B, type: object, additionalProperties: false}",
            "change_object B",
        ),
        (
            "{not: {$ref: '#/$defs/a'}, $defs: {a: {const: 1}}}",
            "{not: {$ref: '#/$defs/a'}, $defs: {a: {}}}",
            "change_object S",
        ),
        ("a:\n  b?: string", "a:\n  b: string", "change_field S.a.b"),
    ],
)
def test_other_languages_break_too(old, new, expected):
    assert changes(old, new) == [f"breaking {expected}"]


def test_the_store_is_a_dry_run(repo):
    new = changed("[1, 2]", "[1]", changed("Member", "Patron"))
    repo.write(
        {"old.yml": LIBRARY, "new.yml": new},
        memory("small", "tag: T-1", "size: 1", type="tool"),
        memory("large", "tag: T-2", "size: 2", type="tool"),
        memory("failing-already", "size: 2", type="tool"),
        memory("ada", "card: M-1", type="member"),
    )
    args = ("schema", "diff", "old.yml", "new.yml", "--store", "memory")
    assert repo.json(*args)["failing_files"] == ["memory/member_ada.md", "memory/tool_large.md"]
    done = repo.run(*args)
    assert done.returncode == 1 and "2 of 4 memories would stop passing" in done.stdout
    assert repo.run("schema", "diff", "old.yml", "old.yml", "--store", "memory").returncode == 0


def test_a_vaults_schema_note_can_be_tried_before_it_is_changed(repo):
    head = ("title: Person", "type: schema", "entity: Person", "schema:")
    repo.write(
        page("memory/Person.md", *head, "  role?: string"),
        page("next.md", *head, "  role: string"),
        page("memory/a.md", "title: A", "type: Person", body="- [role] chair"),
        page("memory/b.md", "title: B", "schema: Person"),
    )
    compared = repo.json("schema", "diff", "memory/Person.md", "next.md", "--store", "memory")
    assert compared["failing_files"] == ["memory/b.md"]


@pytest.mark.parametrize(
    ("old", "new", "impact"),
    [
        ("a: string", "a(array): string", "destructive"),
        ("a: integer", "a: any", "destructive"),
        ("a(array): integer", "a: integer", "destructive"),
        ("a(array): integer", "a(array): number", "breaking"),
        ("a(array): integer", "a: string", "breaking"),
    ],
)
def test_only_a_change_to_float_or_to_text_keeps_the_stored_values(old, new, impact):
    assert [change.impact for change in diff_schemas(read(old), read(new))] == [impact]
