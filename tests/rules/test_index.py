import pytest

from kit import index, memory

ENTRY = "- [A](reference_a.md) — a hook"
FACT = "- A fact."


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        *[(line, True) for line in (ENTRY, "[[a]]", "See reference_a.md.", "- `a`", "- `reference_a`")],
        *[(line, False) for line in ("a", "reference_a", "old_reference_a.md", "reference_a.mdx")],
        (f"<!-- {ENTRY} -->", False),
    ],
)
def test_what_counts_as_indexed(repo, line, counts):
    assert repo.write(memory("a"), index(line)).findings() == ["unindexed reference_a.md:1"] * (not counts)


def test_a_sub_index_counts_and_is_checked_as_an_index(repo):
    repo.write(memory("a"), index("[More](INDEX-ops.md)"), {"memory/INDEX-ops.md": f"{ENTRY}\n- [B](b.md)\n"})
    assert repo.findings() == ["index-dead-entry INDEX-ops.md:2"]


def test_only_a_link_that_opens_an_entry_repeats_it(repo):
    lines = (ENTRY, "- [B](reference_b.md) — like [A](reference_a.md)", "* **[A](./reference_a.md#top)**")
    assert repo.write(memory("a"), memory("b"), index(*lines)).findings() == [
        "index-duplicate-entry MEMORY.md:3"
    ]


NEAR = "index-near-limit MEMORY.md:1"
SIZES = {
    "90% of the lines": ([FACT] * 180, []),
    "past 90%": ([FACT] * 181, [NEAR]),
    "every line": ([FACT] * 200 + [""] * 5, [NEAR]),
    "a line over": ([FACT] * 201, ["index-overflow MEMORY.md:201"]),
    "frontmatter and comments are dropped": (
        ["---", "a: b", "---", "<!--", "c", "-->", *[FACT] * 200],
        [NEAR],
    ),
    "and still numbered": (
        ["---", "a: b", "---", "<!-- c -->", *[FACT] * 201],
        ["index-overflow MEMORY.md:205"],
    ),
    "a comment takes its empty lines": (["x", "", "<!-- c -->", "", "", *[FACT] * 198], [NEAR]),
    "but not one with a blank": (["x", "<!-- c -->", " ", *[FACT] * 199], ["index-overflow MEMORY.md:202"]),
    "a comment in a list item counts": (
        [FACT, "  <!-- c -->", *[FACT] * 199],
        ["index-overflow MEMORY.md:201"],
    ),
    "and in a quote": (["> <!-- c -->", *[FACT] * 200], ["index-overflow MEMORY.md:201"]),
    "one between items does not": ([FACT, " <!-- c --><!-- d -->", *[FACT] * 199], [NEAR]),
    "text beside a comment stays": (["<!-- c --> x", *[FACT] * 200], ["index-overflow MEMORY.md:201"]),
    "an unclosed comment stays": (["<!--", *[FACT] * 200], ["index-overflow MEMORY.md:201"]),
    "an emoji is two units": (["x", "🚀" * 12_500], ["index-overflow MEMORY.md:2"]),
}


@pytest.mark.parametrize(("lines", "found"), SIZES.values(), ids=SIZES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_limits_of_what_loads(repo, lines, found, line_end):
    assert repo.write({"memory/MEMORY.md": line_end.join([*lines, ""])}).findings() == found


@pytest.mark.parametrize(
    ("head", "tail", "found"),
    [
        ("", "\nx", [NEAR]),
        ("", "\nxy", ["index-overflow MEMORY.md:2"]),
        ("", "\r\nx", ["index-overflow MEMORY.md:2"]),
        ("<!-- c -->\r\n", "\r\nx\r\n", [NEAR]),
        ("<!-- c -->\r\n", "\r\nxy\r\n", ["index-overflow MEMORY.md:3"]),
    ],
)
def test_a_carriage_return_counts_unless_a_comment_is_dropped(repo, head, tail, found):
    assert repo.write({"memory/MEMORY.md": head + "語" * 24_998 + tail}).findings() == found


def test_overflow_names_only_the_memories_that_are_lost(repo):
    repo.write(memory("a"), memory("b"), {"memlint.toml": "[index]\nmax-lines = 2\n"})
    repo.write(index(ENTRY, FACT, "- [B](reference_b.md), like [A](reference_a.md)"))
    [finding] = repo.json("check")["findings"]
    assert (finding["line"], finding["message"].partition("never hears of ")[2]) == (3, "`b`")


def test_the_fix_is_offered_only_while_the_index_has_room(repo):
    repo.write(memory("a"), memory("b"), index(*[FACT] * 179))
    assert [one["fix"] for one in repo.json("check", "--select", "unindexed")["findings"]] == ["safe", None]


def test_an_unreadable_index_does_not_orphan_every_memory(repo):
    repo.write(memory("a"), {"memory/MEMORY.md": b"\xff"})
    assert repo.findings() == ["unreadable-file MEMORY.md:1"]


@pytest.mark.parametrize("name", ["README", "CHANGELOG", "SECURITY", "CLAUDE", "AGENTS", "readme"])
def test_an_exempt_file_needs_no_frontmatter_and_no_entry(repo, name):
    assert repo.write(memory("a"), index(ENTRY), {f"memory/{name}.md": "# Text\n"}).findings() == []


@pytest.mark.parametrize("line", ["[More](INDEX-a.md)", "See INDEX-a.md.", "`INDEX-a`"])
def test_a_sub_index_counts_only_if_the_index_leads_to_it(repo, line):
    subs = {"memory/INDEX-b.md": "[a](INDEX-a.md)\n\n[[a]], [[b]]", "memory/INDEX-a.md": "See INDEX-b.md."}
    (finding,) = repo.write(memory("a"), memory("b"), index("# Index"), subs).json("check")["findings"]
    assert finding["path"] == "memory/INDEX-a.md" and "misses 2 memories" in finding["message"]
    assert repo.write(index(line)).findings() == []


def test_the_fix_links_the_outermost_sub_index(repo):
    subs = {
        "memory/INDEX-a.md": ENTRY,
        "memory/INDEX-b.md": "# Older\n\n[[INDEX-a]]",
        "memory/INDEX-c.md": "",
    }
    repo.write(memory("a"), index(FACT), subs).run("check", "--fix")
    assert repo.read("memory/MEMORY.md") == f"{FACT}\n- [INDEX-b](INDEX-b.md) — Older\n"


def test_a_link_to_one_folders_index_does_not_count_for_anothers(repo):
    repo.write(memory("a"), index("[x](x/INDEX.md)"), {"memory/x/INDEX.md": "", "memory/y/INDEX.md": "[[a]]"})
    assert repo.findings() == ["unindexed INDEX.md:1"]


def test_a_ratchet_sees_one_more_memory_in_a_detached_sub_index(repo):
    repo.write(memory("a"), index(FACT), {"memory/INDEX-a.md": "[[a]]"}).commit()
    assert repo.findings("--since", "HEAD") == []
    repo.write(memory("b"), {"memory/INDEX-a.md": "[[a]] [[b]]"})
    assert repo.findings("--since", "HEAD") == ["unindexed INDEX-a.md:1"]


@pytest.mark.parametrize(
    ("lines", "is_found"),
    [
        (["## Hosts", *[FACT] * 11], True),
        (["## Hosts", *[FACT] * 10], False),
        (["## Hosts", ENTRY, *[FACT] * 21], True),
        (["## Hosts", ENTRY, *[FACT] * 20], False),
        (["## Hosts", ENTRY, *["  and so on"] * 21], False),
        (["## Hosts", "<!--", *[FACT] * 11, "-->"], False),
        (["## Hosts", "Restart them.", "**Why:** leaks.", "**How to apply:** weekly."], True),
        (["## Hosts", "---", "name: hosts", "description: d", "---", "Restart them."], True),
        (["## Format", "```", "---", "name: x", "description: d", "---", "```"], False),
    ],
)
def test_a_memory_written_into_the_index(repo, lines, is_found):
    repo.write(memory("a"), index(*lines))
    found = repo.findings("--dialect", "claude", "--select", "index-content", infos=True)
    assert found == ["index-content MEMORY.md:1"] * is_found
