from collections import Counter

import pytest
from faults import snapshot
from hypothesis import given, settings
from hypothesis import strategies as st

from memlint.parse.index_layout import joined, read_sections
from memlint.parse.markdown import read_body

from kit import Repo, index, memory, page

INDEX = "memory/MEMORY.md"
SMALL = {"memlint.toml": "[index]\nmax-lines = 20\n"}


def entry(name, type="reference"):
    return f"- [{name}]({type}_{name}.md) — A thing to know"


def some(prefix, count, type="reference"):
    """Memories, and their index lines."""
    names = [f"{prefix}{number}" for number in range(count)]
    files = {path: text for name in names for path, text in memory(name, type=type).items()}
    return files, [entry(name, type) for name in names]


def saved_by_claude(count):
    fields = ("description: d", "metadata:", "  type: project")
    return [page(f"memory/m{number}.md", f"name: m{number}", *fields) for number in range(count)]


def indexes(repo):
    return {path.name: path.read_bytes().decode() for path in (repo.root / "memory").glob("[MI]*.md")}


OLD = [memory("a"), memory("b"), memory("f", type="feedback"), memory("g", type="feedback")]
A, B, F, G, NEW = entry("a"), entry("b"), entry("f", "feedback"), entry("g", "feedback"), entry("deploys")
FILED = {
    "no headings": ["# Memory", "", A, B, F, G, NEW],
    "by type": ["## References", A, B, NEW, "", "## Feedback", F, G],
    "not among the past": ["## Old references", A, "## References", B, NEW, "## Feedback", F, G],
    "by topic": ["## Deploys", F, NEW, "## References", A, B, G],
    "with its like": ["## 资料", A, B, NEW, "## 反馈", F, G],
    "a general heading": ["## Misc", A, F, NEW, "## Search", B, G],
    "above prose": ["# Memory", A, B, F, G, NEW, "## How to use this", "Read it."],
    "after a wrapped entry": [F, G, A, B, "  goes on", NEW, "", "The end."],
}


@pytest.mark.parametrize("lines", FILED.values(), ids=FILED)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_fix_files_an_entry_where_it_fits(repo, lines, line_end):
    repo.write(*OLD, memory("deploys"), {INDEX: line_end.join(line for line in lines if line != NEW)})
    repo.run("check", "--fix")
    assert repo.read(INDEX) == line_end.join([*lines, ""])


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (["### Search", "", A, F, "", "### Feeds", "", B, G], ["", "### Reference", "", NEW]),
        (["<!-- BEGIN -->", A, B, F, G, "<!-- END -->"], ["", NEW]),
    ],
    ids=["no heading fits", "markers"],
)
def test_the_fix_stays_out_of_the_wrong_place(repo, before, added):
    repo.write(*OLD, memory("deploys"), index(*before)).run("check", "--fix")
    assert repo.read(INDEX).splitlines() == before + added


def test_the_fix_stops_before_the_index_is_nearly_full(repo):
    repo.write(SMALL, some("m", 5)[0], index(*["- A fact."] * 16)).run("check", "--fix")
    left = repo.json("check", "--ignore", "index-content")["findings"]
    assert [one["rule"] for one in left] == ["unindexed"] * 3 and "index --split" in left[0]["help"]


@pytest.mark.parametrize("count", [3, 40, 500])
def test_a_missing_index_is_made_whole(repo, count):
    repo.write(SMALL, *saved_by_claude(count)).run("check", "--fix")
    assert repo.findings(infos=True) == [] and (len(indexes(repo)) == 1) == (count == 3)


def test_new_makes_the_index_that_claude_code_needs(repo):
    repo.write(*saved_by_claude(2)).run("new", "user", "me", "--description", "Me")
    assert repo.read(INDEX) == (
        "## Project\n\n- [m0](m0.md) — d\n- [m1](m1.md) — d\n\n## User\n\n- [user-me](user_me.md) — Me\n"
    )


def test_a_split_moves_sections_from_the_end_until_there_is_room(repo):
    (one, first), (two, second) = some("a", 10), some("b", 10)
    repo.write(SMALL, one, two, index("## Search", *first, "", "## Feeds & prices", "Mind these.", *second))
    before = snapshot(repo.root)
    assert "+++ b/memory/INDEX-feeds-prices.md" in repo.run("index", "--split", "--diff").stdout
    assert snapshot(repo.root) == before and repo.run("index", "--split").returncode == 0
    link = "- [Feeds & prices](INDEX-feeds-prices.md) — more entries"
    assert {name: text.splitlines() for name, text in indexes(repo).items()} == {
        "MEMORY.md": ["## Search", *first, "", "## Feeds & prices", link],
        "INDEX-feeds-prices.md": ["# Feeds & prices", "", "Mind these.", *second],
    }
    assert "Nothing to change" in repo.run("index", "--split").stderr


@pytest.mark.parametrize("headings", [[], ["## Search", "## Feeds"]])
def test_feedback_stays_at_the_top_longest(repo, headings):
    (projects, moving), (feedback, staying) = some("p", 16, "project"), some("f", 10, "feedback")
    lines = [*headings[:1], *moving[:8], *staying[:5], *headings[1:], *moving[8:], *staying[5:]]
    repo.write(SMALL, projects, feedback, index(*lines)).run("index", "--split")
    assert set(staying) <= set(repo.read(INDEX).splitlines()) and repo.findings() == []


def test_a_second_split_fills_the_first_ones_files_and_takes_no_others(repo):
    files, lines = some("m", 20)
    repo.write(SMALL, files, index(*lines), {"memory/INDEX-reference.md": "Mine.\n"}).run("index", "--split")
    repo.write(some("n", 6)[0]).run("index", "--split")
    assert sorted(indexes(repo)) == ["INDEX-reference-2.md", "INDEX-reference.md", "MEMORY.md"]
    assert repo.read("memory/INDEX-reference.md") == "Mine.\n" and repo.findings() == []


def test_a_split_says_when_a_program_may_undo_it(repo):
    files, lines = some("m", 30)
    repo.write(SMALL, files, index("<!-- BEGIN LIST -->", *lines, "<!-- END LIST -->"))
    assert "program" in repo.run("index", "--split").stderr


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (memory("a") | index("```"), "ends inside a code block"),
        (memory("a") | {INDEX: b"\xff"}, "cannot be read"),
        (page("memory/a.md", "title: A"), "has no MEMORY.md"),
    ],
)
def test_a_split_that_cannot_be_made(repo, files, reason):
    before = snapshot(repo.write(files).root)
    done = repo.run("index", "--split")
    assert done.returncode == 2 and reason in done.stderr and snapshot(repo.root) == before


def test_index_lists_what_is_lost_and_why(repo):
    repo.write(*map(memory, "abcde"), index(A, *["- A fact."] * 19, B, "See INDEX-x.md."), SMALL)
    repo.write({"memory/INDEX-x.md": entry("c"), "memory/INDEX-y.md": entry("d")})
    (report,) = repo.json("index")["indexes"]
    assert (report["cut_line"], report["sub_indexes"]) == (21, ["memory/INDEX-x.md"])
    lost = {loss["reason"]: [path[-4] for path in loss["paths"]] for loss in report["lost"]}
    assert lost == {"cut": ["b", "c"], "detached": ["d"], "unlisted": ["e"]}
    assert "is led to 1 of 5 memories" in repo.run("index").stdout


PIECES = [
    *("", "", "# Title", "## Topic", "### Feedback", "- A fact.", "  nested", "Some prose.", "| a | b |"),
    *("```\n# code\n\n- x\n```", "<!-- a\n\ncomment -->", "1. One", "---", "> Quoted", *["ENTRY"] * 8),
]


@given(st.lists(st.sampled_from([*PIECES, " ", "\r", "```", "<!--"])))
def test_sections_join_to_the_same_text(pieces):
    text = "\n".join(pieces)
    sections = read_sections(text, *read_body(text))
    assert joined([block for section in sections for block in (section.head, *section.blocks)]) == text


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(PIECES), min_size=15, max_size=80),
    st.integers(0, 9),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_split_loses_no_line_and_leaves_nothing_to_report(tmp_path_factory, pieces, unlisted, line_end):
    repo = Repo(tmp_path_factory.mktemp("split")).write(SMALL, some("u", unlisted)[0])
    lines = ["Top."]
    for number, piece in enumerate(pieces):
        kind = ("project", "feedback", "user")[number % 3]
        repo.write(memory(f"m{number}", type=kind) if piece == "ENTRY" else {})
        lines += (entry(f"m{number}", kind) if piece == "ENTRY" else piece).split("\n")
    repo.write({INDEX: line_end.join(lines)})
    assert repo.run("index", "--split").returncode == 0
    after = [line for text in indexes(repo).values() for line in text.split(line_end)]
    assert Counter(filter(None, lines)) <= Counter(after) and repo.findings() == []
    assert "Nothing to change" in repo.run("index", "--split").stderr
