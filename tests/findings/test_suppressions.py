import pytest

from kit import memory

IGNORE = "<!-- memlint: ignore unresolved-wikilink -->"
BODIES = {
    "its own line": (f"[[x]] {IGNORE}\n[[y]]", ["unresolved-wikilink:7"]),
    "the next line": (f"{IGNORE}\nA [[x]] [[y]]\nB [[z]]", ["unresolved-wikilink:8"]),
    "past a blank line": (f"{IGNORE}\n\n[[x]]", []),
    "not the line before": (f"[[x]]\n{IGNORE}\nText.", ["unresolved-wikilink:6", "unused-suppression:7"]),
    "only its rules": (f"[[x]] [a](a.md) {IGNORE}", ["broken-link:6"]),
    "several rules": ("[[x]] [a](a.md) <!--memlint: ignore broken-link,unresolved-wikilink-->", []),
    "stacked": (f"{IGNORE}\n<!-- memlint: ignore broken-link -->\n[[x]] [a](a.md)", []),
    "with a reason": ("[[x]] <!-- memlint: ignore unresolved-wikilink -- planned -->", []),
    "the file": ("[[x]]\n\n[[y]]\n<!-- memlint: ignore-file unresolved-wikilink -->", []),
    "not in code": (f"[[x]] `{IGNORE}`\n```\n{IGNORE}\n```", ["unresolved-wikilink:6"]),
    "no rule": ("[[x]] <!-- memlint: ignore -->", ["unresolved-wikilink:6", "unused-suppression:6"]),
    "an unknown rule": ("<!-- memlint: ignore-file brokenlink -->", ["unused-suppression:6"]),
    "one idle of two": (
        "[[x]] <!-- memlint: ignore broken-link, unresolved-wikilink -->",
        ["unused-suppression:6"],
    ),
    "a rule of the date": ("<!-- memlint: ignore-file stale, version-not-bumped -->", []),
    "another dialect's rule": ("<!-- memlint: ignore-file tag-format -->", []),
}
FIELDS = {
    "its own line": ("version: 0 # memlint: ignore invalid-field\nmax-lines: 0", ["invalid-field:6"]),
    "the next line": ("# memlint: ignore invalid-field\nversion: 0\nmax-lines: 0", ["invalid-field:7"]),
    "the file": ("# memlint: ignore-file invalid-field\nversion: 0\nmax-lines: 0", []),
    "not in a value": ('x: "a # memlint: ignore-file invalid-field"\nversion: 0', ["invalid-field:6"]),
    "nor in a block": ("x: |\n  # memlint: ignore-file invalid-field\nversion: 0", ["invalid-field:7"]),
    "on a block's first line": ("version: | # memlint: ignore invalid-field\n  x", []),
}


def found(repo, *args):
    return [one.replace(" reference_a.md", "") for one in repo.findings(*args)]


@pytest.mark.parametrize(("body", "left"), BODIES.values(), ids=BODIES)
def test_a_comment_in_the_body_covers(repo, body, left):
    assert found(repo.write(memory("a", body=body))) == left


@pytest.mark.parametrize(("fields", "left"), FIELDS.values(), ids=FIELDS)
def test_a_comment_in_the_frontmatter_covers(repo, fields, left):
    assert found(repo.write(memory("a", fields))) == left


def test_a_suppression_is_unused_only_if_its_rule_ran(repo):
    repo.write(memory("a", body=f"{IGNORE}\nText."))
    assert found(repo) == ["unused-suppression:6"]
    assert (
        found(repo, "--ignore", "unresolved-wikilink") == found(repo, "--select", "unused-suppression") == []
    )
