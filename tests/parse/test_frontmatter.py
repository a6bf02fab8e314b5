"""Finding the block, reading its YAML, and reading it as meant where quotes are all that it lacks."""

import weakref

import pytest

from memlint.parse.frontmatter import read_frontmatter

from kit import index, memory, page

A = "memory/reference_a.md"
FIELDS = "name: a\ndescription: A thing\ntype: reference\n"


def read(*lines):
    return read_frontmatter("\n".join(["---", *lines, "---", ""]))


@pytest.mark.parametrize(
    "text",
    [
        f"---\n{FIELDS}---",
        f"\n \n---\n{FIELDS}---\nText.\n",
        f"--- \t\n{FIELDS}---  \nText.\n",
        f"\ufeff---\n{FIELDS}---\n".replace("\n", "\r\n"),
        f"---\n{FIELDS}---\n".replace("\n", "\r"),
        f"---\n{FIELDS}note: a --- b\n---\nText.\n\n---\n\nMore.\n\n---\n",
    ],
    ids=["no last line end", "blank lines first", "trailing spaces", "BOM and CRLF", "CR", "rules below"],
)
def test_a_block_is_found_however_it_was_saved(repo, text):
    assert repo.write({A: text}).findings() == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("", "missing-frontmatter reference_a.md:1"),
        (f"# Title\n---\n{FIELDS}---\n", "missing-frontmatter reference_a.md:1"),
        (f"----\n{FIELDS}----\n", "missing-frontmatter reference_a.md:1"),
        (f"\n---\n{FIELDS}\nText.\n", "invalid-frontmatter reference_a.md:2"),
        ("---\n- a\n- b\n---\n", "invalid-frontmatter reference_a.md:2"),
        ("---\nsome words\n---\n", "invalid-frontmatter reference_a.md:2"),
        (f"---\n{FIELDS}keywords: [a, b\nowner: x\n---\n", "invalid-frontmatter reference_a.md:5"),
        (f"---\n{FIELDS}keywords: [\n\n---\n", "invalid-frontmatter reference_a.md:5"),
        (f"---\n{FIELDS}more:\n\tkey: x\n---\n", "invalid-frontmatter reference_a.md:6"),
        (f"---\n{FIELDS}x: !!python/object:os.system {{a\n---\n", "invalid-frontmatter reference_a.md:5"),
        (f"---\n{FIELDS}note: é\x01\n---\n", "invalid-frontmatter reference_a.md:5"),
        (f"---\n{FIELDS}type: reference\n---\n", "duplicate-key reference_a.md:5"),
        (f"---\n{FIELDS}metadata:\n  type: user\n---\n", "duplicate-key reference_a.md:6"),
        (f"---\n{FIELDS}---\n\n---\n{FIELDS}---\n", "stacked-frontmatter reference_a.md:7"),
        (
            f"---\n{FIELDS}<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n---\n",
            "merge-conflict reference_a.md:5",
        ),
    ],
)
def test_one_fault_is_one_finding_at_its_place(repo, text, found):
    assert repo.write({A: text}, memory("b")).findings("--ignore", "missing-index") == [found]


@pytest.mark.parametrize("value", ["no", "1.10", "010", "2026", "2026-02-30", "1:30", "0x1F", "true"])
def test_a_plain_scalar_is_the_text_as_typed(value):
    assert read(f"name: {value}").fields["name"].value == value


def test_aliases_and_merge_keys_are_followed():
    fields = read("base: &base {a: 1, b: 2}", "own:", "  <<: *base", "  b: 3").fields
    assert fields["own"].bare() == {"a": "1", "b": "3"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Rule: do this", "Rule: do this"),
        ("Do this:", "Do this:"),
        ("`make` first", "`make` first"),
        ('"Quoted" and more', '"Quoted" and more'),
        ("'It's so'", "It's so"),
        (r'"C:\Users\ada"', r"C:\Users\ada"),
        ("@ada knows", "@ada knows"),
        ("**Never** on Fridays", "**Never** on Fridays"),
        ("[WIP] the move", "[WIP] the move"),
        ("Café: où # a comment", "Café: où"),
        ("Fix: issue #88", "Fix: issue #88"),
    ],
)
def test_a_value_that_needs_quotes_is_read_as_meant(typed, meant):
    frontmatter = read("name: a", f"description: {typed}", "type: user")
    assert frontmatter.error
    assert frontmatter.root.bare() == {"name": "a", "description": meant, "type": "user"}


@pytest.mark.parametrize("line", ["keywords: [a, b", 'keywords: "a", "b"', "keywords: - a", "domain: {a"])
def test_a_broken_list_is_never_taken_for_text(line):
    frontmatter = read("name: a", line)
    assert (frontmatter.root, frontmatter.repairs) == (None, [])


def test_the_other_rules_run_on_the_repaired_reading(repo):
    repo.write(page(A, "name: a: b", "description: Rule: this", "type: reference", "version: 0"))
    assert repo.findings() == [
        "invalid-field reference_a.md:5",
        "invalid-frontmatter reference_a.md:2",
        "name-format reference_a.md:2",
    ]


def test_what_refers_to_a_broken_file_does_not_fail_too(repo):
    repo.write(
        page(A, "name: hosts", "keywords: [a", "version: 0"),
        memory("b", "depends-on: [hosts]", body="[[hosts]], [[reference_a]] and [it](reference_a.md)"),
        index("- `hosts`", "- `b`"),
    )
    assert repo.findings() == ["invalid-frontmatter reference_a.md:3"]


@pytest.mark.parametrize(
    ("description", "is_cut"),
    [("See #88", True), ("#88 again", True), ("See # note", False), ("C# tips", False), ('"See #88"', False)],
)
def test_a_hash_that_touches_a_word_cuts_the_value(repo, description, is_cut):
    repo.write(page(A, "name: a", f"description: {description}", "type: reference"))
    assert repo.findings() == ["truncated-value reference_a.md:3"] * is_cut


def nested(levels):
    return "x: " + "[" * (levels - 1) + "]" * (levels - 1)


def aliases(levels):
    rest = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels))
    return "\n".join(["a0: &a0 [x, x, x, x, x, x, x, x, x, x]", *rest])


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        (nested(64), nested(65), "64 levels"),
        (aliases(4), aliases(30), "100,000 values"),
        ("x: " + "é" * 130_000, "x: " + "é" * 132_000, "256 KiB"),
    ],
    ids=["depth", "aliases", "size"],
)
def test_frontmatter_past_a_limit_is_refused_by_name(repo, within, past, limit):
    [finding] = repo.write(memory("a", within), memory("b", past)).json("check")["findings"]
    assert (finding["rule"], finding["path"]) == ("invalid-frontmatter", "memory/reference_b.md")
    assert limit in finding["message"]


def test_an_alias_inside_its_own_anchor_is_an_error():
    assert "alias" in read("a: &a {b: [*a]}").error.message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"---\n{FIELDS}---\nCafé".encode("latin-1"), "line 6"),
        (f"---\n{FIELDS}---\n".encode("utf-16"), "UTF-8"),
        (b"x" * (8 * 2**20 + 1), "8 MiB"),
    ],
    ids=["latin-1", "utf-16", "size"],
)
def test_an_unreadable_file_names_the_cause_and_the_rest_is_checked(repo, data, cause):
    repo.write({A: data}, memory("b", "version: 0", "depends-on: [a]"))
    unreadable, other = repo.json("check")["findings"]
    assert (unreadable["rule"], other["rule"]) == ("unreadable-file", "invalid-field")
    assert cause in unreadable["message"]


@pytest.mark.parametrize(
    "lines", [["a: b: c"], ["a: b: c", "d: e: f"], ["a: [b"]], ids=["one repair", "two", "beyond repair"]
)
def test_bad_yaml_keeps_nothing_of_the_caller_alive(lines):
    """The command runs with the cycle collector off, so a kept traceback would hold a batch of files."""

    def caller():
        local = set()
        return weakref.ref(local), read(*lines)

    reference, frontmatter = caller()
    assert frontmatter.error
    assert reference() is None
