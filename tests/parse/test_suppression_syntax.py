import pytest

from memlint.parse.markdown import read_markdown
from memlint.parse.suppressions import read_suppressions


@pytest.mark.parametrize(
    ("comment", "rules", "reason"),
    [
        ("ignore stale", ["stale"], None),
        ("ignore Stale , broken-link, --", ["stale", "broken-link"], None),
        ("ignore stale -- kept for the audit", ["stale"], "kept for the audit"),
        ("ignore stale: kept, for now", ["stale"], "kept, for now"),
        ("ignore-file stale (ask Mei)", ["stale"], "(ask Mei)"),
        ("ignore stale until May", ["stale"], "until May"),
        ("ignore stale\n  two\n  lines", ["stale"], "two\n  lines"),
        ("ignore -- stale", [], "stale"),
    ],
)
def test_the_rules_and_the_reason_are_apart(comment, rules, reason):
    text = f"Déjà vu. <!-- memlint: {comment} -->"
    (found,) = read_suppressions(text, None, read_markdown(text))
    assert [text[rule.start : rule.end].lower() for rule in found.rules] == rules
    assert text[found.extent[1] :] == (f"{reason} -->" if reason else "")


@pytest.mark.parametrize("comment", ["", "ignored stale", "ignore-all", "is a linter"])
def test_another_comment_is_no_suppression(comment):
    text = f"<!-- memlint: {comment} -->"
    assert read_suppressions(text, None, read_markdown(text)) == []
