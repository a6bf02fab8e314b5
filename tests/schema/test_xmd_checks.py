import pytest
from schema_kit import LIBRARY, TOKEN, changed, check_xmd, read

from kit import PROJECT

SIZE = "size: {type: int, enum: [1, 2], default: 1}"


def found(text, *, advice=False):
    faults = [fault for fault in check_xmd(text) if fault.rule != "xmd-weak-description"]
    return [
        (fault.rule, text.count("\n", 0, fault.span[0]) + 1, f"{fault.message} / {fault.help}")
        for fault in faults
        if advice or fault.rule != "xmd-style"
    ]


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "words"),
    [
        ("v1", "v2", "xmd-structure", 1, "must be `v1`"),
        ("xmd_version: v1", "titel: x", "xmd-structure", 1, "did you mean `title`?"),
        ("relations:", "relation:", "xmd-structure", 12, "rename `relation` to `relations`"),
        ("    fields:\n      card", "    feilds:\n      card", "xmd-structure", 4, "to `fields`"),
        ("\n      card: {type: str, required: true}", " {}", "xmd-structure", 4, "at least 1 entry"),
        (SIZE, "size: int", "xmd-structure", 10, "must be a mapping"),
        (SIZE, "size:\n        required: true", "xmd-structure", 10, "size.type` is required"),
        ("string, required: true", "string, required: maybe", "xmd-structure", 9, "true or false"),
        ("primary_key: [tag]", "primary_key: tag", "xmd-structure", 11, "a list of field names"),
        ("nullify", "restrict", "xmd-structure", 15, "`nullify` or `cascade`"),
        ("      member: {type: Member, on_delete: nullify}\n", "", "xmd-structure", 14, "two or more roles"),
        ("[card]", "[card", "xmd-structure", 6, "invalid YAML"),
        (SIZE, "tag: {type: str, required: true}", "duplicate-key", 10, "twice"),
        ("size:", "2nd:", "xmd-name", 10, "`field_2nd`"),
        ("size:", "größe:", "xmd-name", 10, "ASCII"),
        ("size:", '"size\\n":', "xmd-name", 10, "ASCII"),
        ("size:", "s" * 64 + ":", "xmd-name", 10, "limit of 63"),
        ("  member:", "  xmemory_member:", "xmd-name", 15, "reserved"),
        ("borrowed:", "instance_config:", "xmd-name", 13, "reserved"),
        ("one_borrower", "one-borrower", "xmd-name", 18, "`one_borrower`"),
        ("type: int", "type: date", "xmd-value", 10, "write `str`"),
        ("type: int", "type: array", "xmd-value", 10, "another object"),
        ("[1, 2]", '[1, "2"]', "xmd-value", 10, "remove the quotes"),
        ("[1, 2]", "[1, true]", "xmd-value", 10, "found the bool"),
        ("[1, 2]", "[1, null]", "xmd-value", 10, "found nothing"),
        ("[1, 2]", "[]", "xmd-value", 10, "at least 1 item"),
        ("default: 1", "default: 3", "xmd-value", 10, "not in its enum"),
        ("default: 1", "default: 1.0", "xmd-value", 10, "found the float"),
        (SIZE, "size: {type: float, enum: [1.5, 2]}", "xmd-value", 10, "write `2.0`"),
        (SIZE, "size: {type: str, default: 010}", "xmd-value", 10, 'write `"010"`'),
        ("[tag]", "[Tag]", "xmd-reference", 11, "did you mean `tag`?"),
        ("[tag]", "[Tool.tag]", "xmd-reference", 11, "dot notation"),
        ("type: Member", "type: many", "xmd-reference", 15, "cardinality"),
        ("type: Member", "type: member", "xmd-reference", 15, "did you mean `Member`?"),
        ("[tool]", "[]", "xmd-reference", 18, "names no role"),
        ("[tool]", "[drill]", "xmd-reference", 18, "`member` and `tool`"),
        ("string, required: true", "string", "xmd-optional-key", 11, "collapse"),
        ("size:", "t_a_g:", "xmd-name-collision", 10, "`Tool.tag`"),
        ("borrowed:", "tool:", "xmd-name-collision", 13, "the object `Tool`"),
        ("size:", "xuid:", "xmd-name-collision", 10, "every record"),
        ("default: 1", "defualt: 1", "xmd-unknown-key", 10, "did you mean `default`?"),
        ("    keys:", "    fields: {}\n    keys:", "xmd-unknown-key", 17, "holds no data"),
    ],
)
def test_each_fault_is_one_finding_on_its_line(old, new, rule, line, words):
    [(found_rule, found_line, said)] = found(changed(old, new))
    assert (found_rule, found_line) == (rule, line)
    assert words in said


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SIZE, "size: {type: float, default: 1, enum: null, description: null}"),
        (SIZE, "size: {type: float, enum: [1.0, 2.5], default: 1}"),
        (SIZE, "size: {type: str, enum: [yes, no], default: no}"),
        (SIZE, "size: {type: str, default: 2026-01-31}"),
        (SIZE, "size: {type: integer, default: 9223372036854775807}"),
        ("size:", "instance_config:"),
        ("size:", "s" * 63 + ":"),
        (", on_delete: nullify", ""),
        ("\n      one_borrower: [tool]", " null"),
        ("    keys:", "      witness: {type: Member}\n    keys:"),
        ("\n", "\r\n"),
    ],
)
def test_valid_forms_are_quiet(old, new):
    assert found(changed(old, new)) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("xmd_version: v1\n", "", "version is not stated"),
        ("Member", "member_card", "`MemberCard`"),
        ("borrowed", "BorrowedBy", "`borrowed_by`"),
        ("tag", "status", "state that changes"),
        ("string, required: true", "string, required: true, default: x", "has a default"),
        ("string, required: true", "string, required: true, description: Generate a UUID", "is generated"),
        (SIZE, "lent_at: {type: str, default: now}", "one fixed value"),
        (SIZE, "safe: {type: str, enum: [yes, no]}", "YAML 1.1"),
        ("[1, 2]", "[1, 2, 1]", "twice"),
    ],
)
def test_advice_is_a_hint(old, new, words):
    [(rule, _, said)] = found(changed(old, new), advice=True)
    assert rule == "xmd-style" and words in said


@pytest.mark.parametrize(
    ("field", "problem"),
    [
        ("deposit: {type: int}", "is missing"),
        ("deposit: {type: int, description: The deposit of the tool.}", "only repeats its name"),
        ("deposit: {type: str, enum: [low, high], description: How dear}", "explains no member of its enum"),
        ("deposit_date: {type: str, description: When it was paid}", "gives no format for the date"),
        ("deposit: {type: int, description: In whole euros}", None),
        ("deposit: {type: int, description: 保证金}", None),
    ],
)
def test_weak_descriptions(field, problem):
    said = [
        fault.message.partition("` ")[2]
        for fault in check_xmd(changed(SIZE, field))
        if "deposit" in fault.subject
    ]
    assert said == ([problem] if problem else [])


def test_roles_need_a_description_only_where_they_share_a_type():
    def roles(text):
        return [fault.subject for fault in check_xmd(text) if fault.subject.startswith("role")]

    assert roles(LIBRARY) == []
    assert len(roles(changed("type: Member", "type: Tool"))) == 2


def test_the_example_has_not_even_a_hint():
    assert check_xmd((PROJECT / "examples/schemas/library.yml").read_text()) == []


def test_check_finds_xmd_files_and_masks_secrets(repo):
    repo.write({"s.yml": changed("type: int", f"type: {TOKEN}")})
    done = repo.run("check")
    assert done.returncode == 1 and "s.yml:10:" in done.stdout and TOKEN[4:20] not in done.stdout


def test_a_plain_yes_or_no_is_a_boolean_where_one_is_wanted():
    text = changed(SIZE, "safe: {type: bool, required: Yes, enum: [yes, no], default: no}")
    field = read(text).entities[-1].fields[-1]
    assert (found(text), field.required, field.enum, field.default) == ([], True, (True, False), False)
    assert found(text.replace("Yes", '"yes"'))[0][0] == "xmd-structure"


def test_a_boolean_in_quotes_is_called_text():
    assert "found the text `true`" in found(changed(SIZE, 'size: {type: int, required: "true"}'))[0][2]
