import pytest

from kit import memory, page

HOSTS = "memory/reference_db_hosts.md"


def user(path, name, body="Text."):
    return page(path, f"name: {name}", "description: x", "type: user", body=body)


def resolved(repo, name="a"):
    return [relation["resolved"] for relation in repo.json("show", name)[0]["relations"]]


@pytest.mark.parametrize(
    "link",
    [
        *("[[db-hosts]]", "[[reference_db_hosts]]", "[[reference_db_hosts.md]]", "[[DB Hosts]]"),
        *("[[reference-db-hosts]]", "[[project_db_hosts]]", "[[db-hosts|the hosts]]", "[[db-hosts#eu]]"),
        *("![[db-hosts]]", "| [[db-hosts\\|hosts]] |", "[x](reference_db_hosts.md#eu)"),
        *("[x](./reference%5Fdb_hosts.md 'title')", "[x](<reference_db_hosts.md>)", f"[x]({HOSTS})"),
        *(f"[x](/{HOSTS})", f"[x](../{HOSTS})", "[x][ref]\n\n[ref]: reference_db_hosts.md"),
    ],
)
def test_a_link_resolves(repo, link):
    repo.write(memory("a", body=link), memory("db-hosts", body="# EU"))
    assert (resolved(repo), repo.findings()) == ([HOSTS], [])


@pytest.mark.parametrize(
    "body",
    [
        *("`[[x]]` and ``[a](x.md)``", "```\n[[x]]\n```", "Code:\n\n    [a](x.md)", "<!-- [[x]] -->"),
        *(
            "A <!-- [a](x.md) --> b",
            "[a](https://example.com/x.md)",
            "# Part\n[a](#part) [[#part]]",
            "f[a](x)",
        ),
        *("\\[[x]]", "if [[ -f $x ]]; then", "[[:alpha:]]", "[[1, 2], [3, 4]]", "![[diagram.png]]"),
    ],
)
def test_this_is_no_link(repo, body):
    repo.write(memory("a", body=body))
    assert (resolved(repo), repo.findings()) == ([], [])


def test_a_name_comes_before_a_stem_and_a_stem_before_a_folded_spelling(repo):
    repo.write(user("memory/x.md", "y"), user("memory/y.md", "other"), user("memory/z.md", "X"))
    assert resolved(repo.write(memory("a", body="[[y]] [[x]]"))) == ["memory/x.md", "memory/x.md"]


def test_a_folded_spelling_counts_only_if_one_memory_matches(repo):
    repo.write(user("memory/user_tz.md", "user-tz"), memory("reference-tz"), memory("a", body="[[TZ]]"))
    assert (resolved(repo), repo.findings()) == ([None], ["ambiguous-link reference_a.md:6"])


def test_of_several_files_with_one_stem_the_one_beside_the_link_is_meant(repo):
    repo.write(user("memory/x/tz.md", "b"), user("memory/y/tz.md", "c"), user("memory/y/a.md", "a", "[[tz]]"))
    assert resolved(repo) == ["memory/y/tz.md"]


def test_paths_match_in_exact_case_and_either_unicode_form(repo):
    body = "[a](caf%C3%A9.md) [[caf\u00e9]]\n[b](Reference_B.md)"
    repo.write(user("memory/cafe\u0301.md", "c"), memory("a", body=body), memory("b"))
    [finding] = repo.json("check", "--select", "broken-link,unresolved-wikilink")["findings"]
    assert (finding["line"], finding["help"]) == (7, "did you mean `reference_b.md`?")


def test_a_link_out_of_the_store_is_checked_only_in_git(repo):
    repo.write(memory("a", body="[a](../docs/gone.md) [b](../docs/here.md) [c](../../elsewhere.md)"))
    assert repo.write({"docs/here.md": "Text."}).findings() == []
    assert repo.commit().findings() == ["broken-link reference_a.md:6"]


def test_a_wikilink_goes_on_to_enclosing_and_nested_stores(repo):
    repo.write(memory("a", body="[[inner]]"), {"memory/team/MEMORY.md": "`inner`"})
    repo.write(user("memory/team/user_inner.md", "inner", body="[[a]]"))
    assert repo.findings() == repo.findings("memory/team") == []
    assert resolved(repo) == ["memory/team/user_inner.md"]


def test_columns_count_characters(repo):
    [finding] = repo.write(memory("a", body="é\n日本語 🚀 [[nowhere]]")).json("check")["findings"]
    assert [finding[key] for key in ("line", "column", "end_line", "end_column")] == [7, 7, 7, 18]


@pytest.mark.parametrize("target", ["folk/ada", "Ada Lovelace", "people/A L.md", "Folk/Ada", "PEOPLE/a l"])
def test_a_note_is_found_by_permalink_title_or_path(repo, target):
    repo.write(page("memory/people/A L.md", "title: Ada Lovelace", "permalink: folk/ada"))
    repo.write(page("memory/a.md", "title: A", body=f"[[{target}]]"))
    assert resolved(repo) == ["memory/people/A L.md"]


PAGE = "## Cooling & Care\n\n## Notes\n\n## Notes\n\nSlowly. ^slow\n\n<a id='old'></a>\n\n```\n# Code\n```"


@pytest.mark.parametrize(
    "link",
    [
        *("[[b#Cooling & Care]]", "[[b#cooling care|x]]", "[x](reference_b.md#cooling--care)", "[[b#^slow]]"),
        *("[x](reference_b.md#notes-1)", "[x](reference_b.md#old)", "[x](reference_b.md#Cooling%20&%20Care)"),
        *(
            "[x](../docs/d.md#notes)",
            "[x](../src/a.py#L3)",
            "[x](../src/a.py:3)",
            "[x](../src/)",
            "[x](../dist/a.js)",
        ),
        *("[x](example.com/docs)", "[text](url)", "[[firing-log]]"),
    ],
)
def test_a_link_to_a_heading_or_another_file_resolves(repo, link):
    repo.write(
        memory("a", body=link),
        memory("b", body=PAGE),
        {"docs/d.md": PAGE, "src/a.py": "", ".gitignore": "dist/\n"},
    )
    assert repo.write({"memory/templates/firing-log.md": ""}).commit().findings(infos=True) == []


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        *(
            (link, "broken-anchor")
            for link in ("[[b#Code]]", "[[b#^fast]]", "[x](#notes)", "[x](../docs/d.md#notes-2)")
        ),
        *((link, "broken-link") for link in ("[x](../src/b.py)", "![x](plan.png)", "[x](../lib/)")),
    ],
)
def test_a_link_to_a_heading_or_another_file_is_broken(repo, link, rule):
    repo.write(memory("a", body=link), memory("b", body=PAGE), {"docs/d.md": PAGE, "src/a.py": ""}).commit()
    assert repo.findings() == [f"{rule} reference_a.md:6"]


def test_a_wikilink_in_frontmatter_counts(repo):
    repo.write(memory("a", 'see: ["[[b]]", "[[gone]]"]', "note: write `[[name]]`"), memory("b"))
    assert repo.findings() == ["unresolved-wikilink reference_a.md:5"]


def test_a_broken_link_is_never_led_to_its_own_file(repo):
    repo.write(memory("plan", body="[x](docs/reference_plan.md) [y](reference_plans.md)")).commit()
    assert not [one for one in repo.json("check")["findings"] if "mean" in one["help"] or one["fix"]]
