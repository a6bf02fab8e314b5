import json

import pytest
import yaml
from schema_kit import LIBRARY, TOKEN, changed

MEMBERS = [{"_ref": "a", "card": "M-1"}, {"_ref": "b", "card": "M-2 😀"}]
DRILL = {"_ref": "t", "tag": "T-1"}


def document(*tools, rows=()):
    borrowed = [{"member": member, "tool": tool} for member, tool in rows]
    return {"objects": {"Member": MEMBERS, "Tool": list(tools)}, "relations": {"borrowed": borrowed}}


def validate(repo, records, schema=LIBRARY, name="r.json"):
    """Each finding's rule, and the line that it is on."""
    text = records if isinstance(records, str) else json.dumps(records, indent="\t")
    found = repo.write({"s.yml": schema, name: text}).json("schema", "validate", "s.yml", name)["findings"]
    return [(one["rule"], text.split("\n")[one["line"] - 1].strip(" \t\r,")) for one in found]


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (document(DRILL, {"tag": "T-2", "size": None}, rows=["at"]), []),
        ({"objects": {}}, []),
        ({}, [("schema-violation", "{}")]),
        ({"objects": {"Tools": []}}, [("schema-violation", '"Tools": []')]),
        ({"objects": {"Tool": {}}}, [("schema-violation", '"Tool": {}')]),
        (document("drill"), [("schema-violation", '"drill"')]),
        (document(DRILL | {"size": "2"}), [("schema-violation", '"size": "2"')]),
        (document(DRILL | {"size": True}), [("schema-violation", '"size": true')]),
        (document(DRILL | {"sise": 1}), [("schema-violation", '"sise": 1')]),
        (document({"tag": ["x"]}), [("schema-violation", '"tag": [')]),
        (document({"size": 1}, {"tag": None}), [("missing-key", "{"), ("missing-key", '"tag": null')]),
        (document(DRILL, {"tag": "T-1"}), [("duplicate-record", '"tag": "T-1"')]),
        (document(DRILL | {"_ref": "a"}), [("duplicate-record", '"_ref": "a"')]),
        (document(DRILL, rows=["ab"]), [("relation-target", '"tool": "b"')]),
        (document(DRILL, rows=["ax", "bx"]), [("relation-target", '"tool": "x"')] * 2),
        (document(DRILL, rows=["at", "bt"]), [("relation-cardinality", '"tool": "t"')]),
        (document(DRILL, rows=[("a", None)]), [("schema-violation", '"tool": null')]),
        ('{"objects": {"Tool": [],\n"Tool": []}}', [("schema-violation", '"Tool": []}}')]),
    ],
)
def test_each_fault_is_one_finding_on_its_line(repo, records, expected):
    assert validate(repo, records) == expected


def test_yaml_records_keep_their_types(repo):
    text = yaml.safe_dump(document(DRILL)).replace("M-1", "no").replace("T-1", "17").replace("\n", "\r\n")
    assert validate(repo, text, name="r.yaml") == [("schema-violation", "tag: 17")]


def test_a_composite_key_clashes_only_as_a_whole(repo):
    tools = [{"tag": "T", "size": size} for size in (1, 2, 1)]
    assert [rule for rule, _ in validate(repo, document(*tools), changed("[tag]", "[tag, size]"))] == [
        "duplicate-record"
    ]


def test_a_relation_without_keys_may_repeat_a_row(repo):
    assert (
        validate(repo, document(DRILL, rows=["at", "at"]), changed("\n      one_borrower: [tool]", " {}"))
        == []
    )


def test_a_default_stands_in_for_a_required_field(repo):
    assert validate(repo, document(DRILL), changed("default: 1", "default: 1, required: true")) == []


@pytest.mark.parametrize("schema", ["code: integer", "{properties: {code: {type: integer}}}"])
def test_a_schema_of_one_entity_takes_a_record_a_list_or_a_document(repo, schema):
    for records in ({"code": "x"}, [{"code": 1}, {"code": "x"}], {"objects": {"S": [{"code": "x"}]}}):
        assert validate(repo, records, schema) == [("schema-violation", '"code": "x"')]


def test_a_json_schema_is_validated_as_written(repo):
    schema = "{if: {required: [a]}, then: {properties: {b: {maximum: 1}}}}"
    assert validate(repo, {"a": 1, "b": 2}, schema) == [("schema-violation", '"b": 2')]


def test_secrets_are_compared_as_they_are_and_shown_masked(repo):
    records = document(
        {"tag": TOKEN},
        {"tag": TOKEN[:-1] + "x"},
        {"tag": "x" * 40 + f" {TOKEN}", "size": "y" * 40 + f" {TOKEN}"},
    )
    assert [rule for rule, _ in validate(repo, records)] == ["schema-violation"]
    assert TOKEN[4:12] not in repo.run("schema", "validate", "s.yml", "r.json").stdout


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"objects":\n{"Tool": [}}', "r.json:2:11: invalid JSON"),
        ('{"objects": NaN}', "r.json:1:13: invalid JSON: NaN"),
        ('{"objects": "\\ud83d"}', "r.json:1:13: invalid JSON: an escape"),
        ("[" * 100 + "]" * 100, "limit of 64 levels"),
        ("[" * 100_000, "limit of 64 levels"),
        ("", "the file is empty"),
        ('```json\n{"objects": {}}\n```', "code fence"),
        ('{"objects": {},\n}', "remove the comma"),
        ('{"objects": {', "ends early"),
    ],
    ids=range(9),
)
def test_records_that_cannot_be_read_are_refused(repo, text, expected):
    done = repo.write({"s.yml": LIBRARY, "r.json": text}).run("schema", "validate", "s.yml", "r.json")
    assert (done.returncode, done.stdout) == (2, "") and expected in done.stderr


def test_records_may_be_larger_than_a_memory_up_to_their_own_limit(repo):
    assert validate(repo, document({"tag": "x " * (5 << 20)})) == []
    with open(repo.root / "r.json", "r+b") as file:
        file.truncate((64 << 20) + 1)
    assert "limit of 64 MiB" in repo.run("schema", "validate", "s.yml", "r.json").stderr
