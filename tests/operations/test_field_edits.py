from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from layouts import entry, parts, saved

from memlint.parse.edits import Edit, EditError, edited
from memlint.parse.field_edits import set_fields
from memlint.parse.frontmatter import read_frontmatter

DAY = date(2026, 6, 1)
values = st.text(st.characters(codec="utf-8")) | st.dates() | st.floats(0, 1)


def fenced(block):
    return f"---\n{block}\n---\nBody\n"


@given(st.data(), values)
def test_setting_a_field_changes_no_other_value_comment_or_byte_of_the_body(data, value):
    present = data.draw(st.just([]) | entry("tier"))
    text = data.draw(saved(["name: a"], ["type: user", *present], "tier: text")).lstrip("\ufeff")
    fields, comments, body = parts(text)
    if isinstance(fields.get("tier"), list | dict):
        with pytest.raises(EditError, match="not a single value"):
            set_fields(text, {"tier": value}, nested=True)
        return
    result = set_fields(text, {"tier": value}, nested=True)
    assert parts(result) == (fields | {"tier": str(value)}, comments, body)
    assert set_fields(result, {"tier": value}, nested=True) == result


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: 1", "a: 1\nday: 2026-06-01"),
        ("# only", "# only\nday: 2026-06-01"),
        ("  a: 1", "  a: 1\n  day: 2026-06-01"),
        ("day: '2020-01-01' # c", "day: '2026-06-01' # c"),
        ('day: "x"', 'day: "2026-06-01"'),
        ("day:", "day: 2026-06-01"),
        ("day: ~", "day: 2026-06-01"),
        ("day: >- # c\n  x\n\na: 1", "day: 2026-06-01 # c\n\na: 1"),
        ("a: |+\n  x\n", "a: |+\n  x\n\nday: 2026-06-01"),
        ("{a: 1}", "{a: 1, day: 2026-06-01}"),
        ("metadata: {type: x, }", "metadata: {type: x, day: 2026-06-01, }"),
        ("metadata:\n   type: x\nname: a", "metadata:\n   type: x\n   day: 2026-06-01\nname: a"),
        ("type: x\nmetadata:\n  by: me", "type: x\nmetadata:\n  by: me\nday: 2026-06-01"),
        ("day: x\nmetadata:\n  type: x", "day: 2026-06-01\nmetadata:\n  type: x"),
        ("day: x\nmetadata:\n  day: x", "day: 2026-06-01\nmetadata:\n  day: 2026-06-01"),
        ("a: &id001 2020-01-01\nday: *id001", "a: &id001 2020-01-01\nday: 2026-06-01"),
        ("day: &id001 2020-01-01\nz: *id001", "day: &id001 2026-06-01\nz: 2020-01-01"),
        ("a: &a\n  day: x\n<<: *a", "a: &a\n  day: x\n<<: *a\nday: 2026-06-01"),
    ],
)
def test_a_field_is_written_in_the_layout_of_the_file(before, after):
    assert set_fields(fenced(before), {"day": DAY}, nested=True) == fenced(after)


def test_metadata_is_a_field_like_any_other_unless_fields_nest():
    assert set_fields(fenced("metadata:\n  day: x"), {"day": 1}) == fenced("metadata:\n  day: x\nday: 1")


def test_a_file_without_frontmatter_gets_some():
    assert set_fields("Body\r\n", {"day": DAY}) == "---\r\nday: 2026-06-01\r\n---\r\nBody\r\n"


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        ("a: [", "not valid YAML"),
        ("description: a: b", "not valid YAML"),
        ("day: 1\nday: 2", "twice"),
        ("metadata: &m\n  type: x\ncopy: *m", "would also change `copy`"),
        ("base: &m\n  type: x\nmetadata: *m", "alias"),
    ],
)
def test_what_cannot_be_done_cleanly_is_refused(block, reason):
    with pytest.raises(EditError, match=reason):
        set_fields(fenced(block), {"day": DAY}, nested=True)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (Edit(7, 8, "["), "would break"),
        (Edit(7, 8, "x\n---"), "would break"),
        (Edit(7, 8, "x\nc: 3"), "also change `c`"),
        (Edit(7, 13, "x"), "also change `b`"),
        (Edit(7, 8, "x #y", means="x #y"), "not read as intended"),
    ],
)
def test_an_edit_with_a_side_effect_is_refused(edit, reason):
    text = fenced("a: 1\nb: 2")
    with pytest.raises(EditError, match=reason):
        edited(text, read_frontmatter(text), [edit])
