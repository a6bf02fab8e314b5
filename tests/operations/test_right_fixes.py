"""A fix is right, or it is not offered."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from faults import snapshot
from hypothesis import given, settings
from hypothesis import strategies as st

from memlint.discovery.home import home_memory

from kit import TODAY, card, index, memory, page

A, B, INDEX = "memory/reference_a.md", "memory/reference_b.md", "memory/MEMORY.md"
FIX = ("check", "--fix", "--unsafe-fixes", "--today", TODAY)
ESCAPED = r"# Title\n\n" + r"- a point\n" * 10


def body(repo, path=A):
    return repo.read(path).split("---\n")[2].removesuffix("\n")


def named(path, name, *fields, type="reference", body="Text."):
    return page(path, f"name: {name}", "description: d", f"type: {type}", *fields, body=body)


def test_an_escaped_body_is_decoded_whole(repo):
    repo.write(memory("a", body=ESCAPED + r"\tSay \"hi\" in C:\\new")).run(*FIX)
    assert body(repo) == "# Title\n\n" + "- a point\n" * 10 + '\tSay "hi" in C:\\new'


@pytest.mark.parametrize(
    "text",
    [
        f'[{{"text": "{ESCAPED}"}}]',
        f'"{ESCAPED}"',
        ESCAPED + r"See C:\new\notes",
        ESCAPED + r"`printf('a\n')`",
        ESCAPED + r"caf\u00e9",
        ESCAPED + r"2 \times 3",
    ],
)
def test_a_body_that_cannot_be_decoded_whole_has_no_fix(repo, text):
    [finding] = repo.write(memory("a", body=text)).json("check")["findings"]
    assert (finding["rule"], finding["fix"]) == ("escaped-newlines", None)


@pytest.mark.parametrize("text", [r"C:\new\notes " * 6, r"$\nu \neq \nabla f$ " * 4])
def test_paths_and_formulas_are_no_line_breaks(repo, text):
    assert repo.write(memory("a", body=text)).findings() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "<!-- memlint: ignore broken-link -- wiped on Fridays -->\nText.",
            "<!-- wiped on Fridays -->\nText.",
        ),
        ("<!-- memlint: ignore broken-link, secret\nWiped. -->\nText.", "<!-- Wiped. -->\nText."),
        ("<!-- memlint: ignore broken-link -->\nText.", "Text."),
    ],
)
def test_a_suppressions_reason_stays(repo, before, after):
    repo.write(memory("a", body=before)).run("check", "--fix")
    assert body(repo) == after and repo.findings() == []


def test_tracked_keeps_a_suppression_that_an_untracked_file_needs(repo):
    files = named(B, "a  # memlint: ignore duplicate-name")
    repo.write(files).commit().write(memory("a")).run("check", "--tracked", "--fix")
    assert repo.read(B) == files[B]


def test_tracked_fixes_the_file_on_disk_and_still_reports_what_is_staged(repo):
    repo.write(named(A, "a", type="Reference")).commit().write(named(A, "a", type="Reference", body="More."))
    assert repo.run("check", "--tracked", "--fix").returncode == 1
    assert repo.read(A) == named(A, "a", body="More.")[A]


@pytest.mark.parametrize("ratchet", [("--since", "HEAD"), ("--baseline", "known.json")])
def test_only_new_findings_are_fixed_under_a_ratchet(repo, ratchet):
    repo.write(named(A, "a", type="Reference")).run("check", "--write-baseline", "known.json")
    repo.commit().write(named(B, "b", type="Reference"))
    assert A not in repo.run("check", "--diff", *ratchet).stdout
    assert repo.run("check", "--fix", *ratchet).returncode == 0
    assert "type: Reference" in repo.read(A) and "type: reference" in repo.read(B)


def test_a_known_finding_stays_known_when_a_fix_moves_its_file(repo):
    repo.write(memory("a", "depends-on: [gone]")).commit().write(
        named(A, "a", "depends-on: [gone]", type="user")
    )
    assert repo.run(*FIX, "--since", "HEAD").returncode == 0 and (repo.root / "memory/user_a.md").exists()


@pytest.mark.parametrize("folder", ["shared", "private"])
def test_an_entry_is_kept_whose_file_another_checkout_may_have(repo, folder):
    files = index("- [A](reference_a.md)", f"- [S]({folder}/reference_s.md) — hook")
    repo.write(memory("a"), files, {".gitignore": "private/"}).commit()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},memory/shared")
    (repo.root / "memory/shared").mkdir()
    repo.run(*FIX)
    assert repo.read(INDEX) == files[INDEX]


def test_files_of_one_name_get_names_of_their_own(repo):
    repo.write(memory("a"), {f"memory/{folder}/NOTEBOOK.md": "# [[a|One]] thing\n" for folder in "xy"}).run(
        *FIX
    )
    assert repo.read("memory/x/reference_notebook.md").startswith(
        "---\nname: x-notebook\ndescription: One thing\n"
    )
    assert repo.findings() == []


def test_a_brand_stays_one_word(repo):
    repo.write(memory("a"), index("- [a](reference_a.md)"), {"memory/GitHub GraphQL.md": "Limits.\n"}).run(
        *FIX
    )
    assert repo.read(INDEX).endswith("- [github-graphql](reference_github_graphql.md) — Limits.\n")


@pytest.mark.parametrize("name", ["C++ tips", "配置 notes", "Read CLAUDE.md", "Many words " * 7])
def test_a_name_is_not_respelled_at_a_loss(repo, name):
    [finding] = repo.write(named(A, name)).json("check")["findings"]
    assert (finding["rule"], finding["fix"]) == ("name-format", None)


def test_successors_do_not_become_a_cycle(repo):
    repo.write(
        memory("a", "depends-on: [y]", "supersedes: x"), memory("b", "depends-on: [x]", "supersedes: y")
    )
    before = snapshot(repo.root)
    repo.run(*FIX)
    assert snapshot(repo.root) == before


@pytest.mark.parametrize("field", ["tier: gold", "relevance: Key to the deal", "relevance: 7"])
@pytest.mark.parametrize("command", ["decay", "touch"])
def test_a_cards_own_values_are_not_overwritten(repo, command, field):
    files = card("a", field, "created: 2026-05-01")
    done = repo.write(files).run(command, "memory/a.md")
    assert (
        done.returncode
        and "does not write" in done.stderr
        and repo.read("memory/a.md") == files["memory/a.md"]
    )


def test_decay_fills_an_empty_type(repo):
    repo.write(
        card("leads/a", "created: 2026-05-01", type=""),
        {"memory/.memory-config.json": '{"type_inference": {"leads/": "lead"}}'},
    )
    assert repo.run("decay").returncode == 0 and "type: lead" in repo.read("memory/leads/a.md")


def test_memory_at_home_is_copied_before_an_unsafe_fix(repo):
    home = Path(home_memory(str(repo.commit().root)))
    files = {"MEMORY.md": b"- [A](a.md)\n- [Gone](gone.md) - hook\n", "a.md": named("a", "a")["a"].encode()}
    repo.write({home / name: data for name, data in files.items()})
    assert "Kept a copy" not in repo.run("check", "--diff", "--unsafe-fixes").stderr
    copy = re.search(r"as they were in (.*)", repo.run(*FIX).stderr)[1]
    assert snapshot(Path(copy)) == {"MEMORY.md": files["MEMORY.md"]} and sorted(os.listdir(home)) == sorted(
        files
    )
    assert (home / "MEMORY.md").read_text() == "- [A](a.md)\n<!-- Gone - hook -->\n"


# Each `§` becomes a word of its own, which no fix may lose.
STEMS = ["reference_a", "reference_b", "a", "Big Name", "GitHub", "x/NOTES", "y/NOTES", "user_a", "配置"]
NAMES = ["a", "b", "Big Name", "big-name", "A", "§ Notes", "Ж§"]
references = st.sampled_from([*NAMES[:4], *STEMS[:4], "reference_a.md", "gone"])
lines = st.one_of(
    st.sampled_from(
        [
            "§ and §",
            "# § \u200b",
            "<!-- memlint: ignore broken-link § -->",
            "§ <!-- memlint: ignore secret -- § -->",
            "<!-- memlint: ignore-file unindexed, broken-link\n§ -->",
            r"§\n" * 11,
            r"C:\new\n§ " * 6,
            "§\n</content>\n</invoke>",
        ]
    ),
    st.builds(str.format, st.sampled_from(["[[{}|§]]", "[§](<{}.md>)", "[§](<old/{}.md>)"]), references),
)
fields = st.tuples(
    st.builds("name: {}".format, st.sampled_from(NAMES)),
    st.sampled_from(
        ["description: §", "description: §: §", "description: § #§", "description: § \u200b [[§]]"]
    ),
    st.sampled_from(["type: reference", "type: User # §", "type: user # memlint: ignore secret: §"]),
    st.one_of(st.just("# §"), st.builds("depends-on: [{}]".format, references)),
    st.one_of(st.just("# §"), st.builds("supersedes: {}".format, references)),
)
bodies = st.lists(lines, min_size=1, max_size=3).map("\n\n".join)
texts = st.one_of(bodies, st.builds(lambda head, text: page("", *head, body=text)[""], fields, bodies))
# By rule, what cannot be seen until its finding is fixed.
UNCOVERED = {
    "missing-frontmatter": {"filename-format", "missing-dependency"},
    "supersedes-conflict": {"superseded-exists"},
    "missing-dependency": {"dependency-cycle", "dependency-by-filename", "superseded-dependency"},
}


def problems(repo):
    return Counter(finding.split()[0] for finding in repo.findings("--dialect", "governed", "--no-cache"))


@settings(max_examples=120)
@given(
    st.dictionaries(st.sampled_from(STEMS), texts, min_size=1, max_size=4),
    st.lists(st.sampled_from(STEMS), max_size=3, unique=True),
)
def test_no_fix_loses_a_word_or_causes_a_finding(repo, files, listed):
    shutil.rmtree(repo.root / "memory", ignore_errors=True)
    words = (f"qw{number}z" for number in range(1000))
    for stem, text in files.items():
        repo.write({f"memory/{stem}.md": re.sub("§", lambda _: next(words), text) + "\n"})
    repo.write(index(*(f"- [It](<{stem}.md>)" for stem in listed)))

    def prose():
        return set(re.findall(r"Ж|qw\d+z", b"".join(snapshot(repo.root).values()).decode()))

    before, written = problems(repo), prose()
    repo.run(*FIX, "--dialect", "governed", "--no-cache")
    assert prose() == written
    uncovered = {rule for cause in before for rule in UNCOVERED.get(cause, ())}
    assert (problems(repo) - before).keys() <= uncovered
