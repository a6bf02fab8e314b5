import shutil

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from kit import TODAY, index, memory, page

A = "memory/reference_a.md"
FIX_ALL = ["source.fixAll"]


def test_a_file_that_was_never_saved_can_be_fixed(repo, start):
    repo.write(memory("b"))
    editor = start()
    editor.type(A, page(A, "name: a", "description: Rule: do this", "type: reference")[A])
    fix = editor.actions(A)[0]
    assert (fix["title"].split(":")[0], fix["isPreferred"]) == ("Fix invalid-frontmatter", True)
    assert editor.after(fix["edit"]) == {A: editor.texts[A].replace("Rule: do this", '"Rule: do this"')}


def test_an_unsafe_fix_says_so_and_is_left_out_of_fixing_all(repo, start):
    repo.write(memory("a", body="See [b](old/reference_b.md)."), memory("b"))
    editor = start()
    editor.type(A)
    fix = editor.actions(A, ["quickfix"])[0]
    assert ("(unsafe)" in fix["title"], fix["isPreferred"]) == (True, False)
    assert editor.after(fix["edit"]) == memory("a", body="See [b](reference_b.md).")
    assert editor.actions(A, FIX_ALL) == []


COMMENT = "<!-- memlint: ignore broken-link -->"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_suppression_silences_its_finding_and_disturbs_nothing(repo, start, newline):
    repo.write(memory("b"))
    editor = start()
    for fields, body, expected in [
        ([], "| a | [x](gone.md) |  ", f"| a | [x](gone.md) | {COMMENT}  \n"),
        ([], "[x][y]\n\n[y]: gone.md", COMMENT),
        ([], "<!-- memlint: ignore stale -- why -->\n[x](gone.md)", "ignore stale, broken-link -- why"),
        (["depends-on:", "  - b", "  - gone"], "Text.", "# memlint: ignore missing-dependency\ndepends-on:"),
    ]:
        text = memory("a", *fields, body=body)[A].replace("\n", newline)
        editor.type(A, text)
        editor.diagnostics(A, bool)
        here, everywhere = (one for one in editor.actions(A) if one["title"].startswith("Ignore"))
        silenced = [editor.after(one["edit"])[A] for one in (here, everywhere)]
        assert expected.replace("\n", newline) in silenced[0] and "ignore-file" in silenced[1]
        for after in silenced:
            assert repo.write({A: after}).findings() == []
        editor.type(A, silenced[0])
        editor.shows(A)


FIELDS = st.tuples(
    st.sampled_from(["name: a", "name: A_b", "name: 'a'"]),
    st.sampled_from(["description: Fine 🔥", "description: Rule: 🔥 do this", "description: '@ é'"]),
    st.sampled_from(["type: reference", "type: Reference", "type:   REFERENCE  # 🔥"]),
    st.sampled_from(
        ["depends-on: [b]", "depends-on: [reference_b.md]", "depends_on: [b]", "keywrods: [x, y, z]"]
    ),
)
LINES = st.lists(
    st.sampled_from(
        [
            *("", "Plain 🔥\f text.", "a\u2028b [[b]]", "🔥 [b](old/reference_b.md) é", "zero\u200bwidth"),
            *("<!-- memlint: ignore broken-link -->", "🔥 <!-- memlint: ignore secret -->"),
        ]
    ),
    min_size=1,
    max_size=4,
)


def test_the_editors_fixes_give_what_the_command_line_gives(repo, start):
    editor = start()
    fixed = []

    def files():
        return {f"memory/{path.name}": path.read_bytes().decode() for path in repo.root.glob("memory/*")}

    def fixing(before, *options):
        repo.run("check", A, "--fix", "--today", TODAY, *options)
        after = files()
        shutil.rmtree(repo.root / "memory")
        repo.write(before)
        return after

    @settings(max_examples=30, phases=[Phase.generate])
    @given(
        FIELDS, LINES, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["", "\ufeff"]), st.booleans()
    )
    def agree(fields, lines, newline, bom, is_indexed):
        text = bom + page(A, *fields, body="\n".join(lines))[A].replace("\n", newline)
        entries = ["- [B](reference_b.md)", *(["- [A](reference_a.md)"] if is_indexed else [])]
        before = {A: text} | memory("b", body="See [[A_b]].") | index(*entries)
        repo.write(before)
        editor.type(A)
        editor.tell("workspace/didChangeWatchedFiles", changes=[])
        editor.diagnostics(A, lambda _: True)
        changes = [editor.after(one["edit"]) for one in editor.actions(A, FIX_ALL)]
        assert before | (changes[0] if changes else {}) == fixing(before)
        fixes = [one for one in editor.actions(A) if one["title"].startswith("Fix")]
        rules = [one["diagnostics"][0]["code"] for one in fixes]
        for rule, fix in zip(rules, fixes, strict=True):
            if rules.count(rule) == 1:
                fixed.append(rule)
                # A suppression is checked only if its rule runs.
                also = ",secret,broken-link" if rule == "unused-suppression" else ""
                unsafe = [] if fix["isPreferred"] else ["--unsafe-fixes"]
                assert before | editor.after(fix["edit"]) == fixing(before, "--select", rule + also, *unsafe)

    agree()
    assert len(set(fixed)) >= 6
