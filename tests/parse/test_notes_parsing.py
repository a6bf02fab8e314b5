"""How a note is read: observations, relations, permalinks, links and `memory://` URLs."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.parse.markdown import read_markdown
from memlint.parse.memory_url import read_reference
from memlint.parse.names import slug
from memlint.parse.observations import read_observations, tags_in
from memlint.parse.relations import type_relations

from kit import page


def observations(body):
    found = read_observations(body, read_markdown(body, with_units=True).units)
    return [(one.category, one.content, one.context) for one in found]


def relations(body):
    markdown = read_markdown(body, with_units=True)
    type_relations(body, markdown.units, markdown.links)
    return [(link.kind, link.target, link.context) for link in markdown.links]


def note(path, title, *fields, body="Text."):
    return page(f"memory/{path}.md", f"title: {title}", *fields, body=body)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "- [mirror] Recoated in May #optics (by Amara)",
            [("mirror", "Recoated in May #optics", "by Amara")],
        ),
        ("3) [ seeing limit ] 0.8″", [("seeing limit", "0.8″", None)]),
        ("[天気] 晴れ", [("天気", "晴れ", None)]),
        ("### [rule] Close the dome ###", [("rule", "Close the dome", None)]),
        ("The motor hums #dome", [("note", "The motor hums #dome", None)]),
        ("- [21:40] Clouds #weather", [("note", "[21:40] Clouds #weather", None)]),
        ("- \\[not] a category #dome", [("note", "\\[not] a category #dome", None)]),
        ("- [fix] **Never** run `park`", [("fix", "**Never** run `park`", None)]),
        (
            "- [manual] See [page 4](https://example.org)",
            [("manual", "See [page 4](https://example.org)", None)],
        ),
        ("- [code] Use focus(0)", [("code", "Use focus(0)", None)]),
        ("- [cost] High\t(two (or three) nights)", [("cost", "High", "two (or three) nights")]),
        ("- [mood] (unclear)", [("mood", "(unclear)", None)]),
        ("- [plan] Realign\n  in June (if dry)", [("plan", "Realign in June", "if dry")]),
        ("[east] open\n[west] shut", [("east", "open", None), ("west", "shut", None)]),
        ("[east] open\n\u00a0", [("east", "open", None)]),
        ("- [east] open\n  ***\n  [west] shut", [("east", "open", None), ("west", "shut", None)]),
        ("- [dome] open\n  - [slit] half", [("dome", "open", None), ("slit", "half", None)]),
        ("- [state] @valid:2026-03-01 open", [("state", "open", None)]),
        ("- [state] @[2026-03-01,) open", [("state", "open", None)]),
        ("- [state] @2026-14-01 open", [("state", "@2026-14-01 open", None)]),
        ("- [ask] @jonas first", [("ask", "@jonas first", None)]),
        ("- [who] [[Jonas]] #bm:links_to", [("who", "[[Jonas]]", None)]),
    ],
)
def test_observations(body, expected):
    assert observations(body) == expected


@pytest.mark.parametrize(
    "body",
    [
        "- [ ] Oil the gears #dome",
        "- [ X ] Oil the gears",
        "- [_] Oil the gears",
        "- [✓] Oil the gears",
        "- [21:40:05 – 21:55:00] Clouds",
        "- [!tip] Dress warmly",
        "- [manual](manual.pdf) is old",
        "- [mirror]",
        "> [mirror] Recoated #optics",
        "~~~\n- [mirror] Recoated\n~~~",
        "<!--\n- [mirror] Recoated\n-->",
        "Run ``grep ` #dome`` there",
        "- fixes [[Ticket #7]]",
        "Room # 4",
    ],
)
def test_what_is_no_observation(body):
    assert observations(body) == []


@pytest.mark.parametrize(
    ("content", "tags"),
    [
        ("#dome, #site/ridge and #c++.", ["dome", "site/ridge", "c++"]),
        ("#one#two", ["one", "two"]),
        ("#हिंदी #天気。 #🔭", ["हिंदी", "天気", "🔭"]),
        ("https://example.org/#top `#code` \\#escaped", []),
    ],
)
def test_tags(content, tags):
    assert tags_in(content) == tags


@pytest.mark.parametrize(
    ("item", "kind", "context"),
    [
        ("runs [[Dome]]", "runs", None),
        ("runs [[Dome|the dome]] (nights (mostly))", "runs", "nights (mostly)"),
        ("runs\n  [[Dome#Motor]] (since\n  May)", "runs", "since May"),
        ('"looks after" [[Dome]]', "looks after", None),
        ("dc:subject [[Dome]]", "dc:subject", None),
        ("संबंध [[Dome]]", "संबंध", None),
        ("[[Dome]] (nearby)", "relates_to", "nearby"),
        ("looks after [[Dome]]", "links_to", None),
        ("runs [[Dome]] at night", "links_to", None),
        ("runs [[Dome]] (a) (b)", "links_to", None),
        ("runs [[Dome]] #bm:links_to", "links_to", None),
        ("Also: [[Dome]]", "links_to", None),
        ("详情，参见[[Dome]]", "links_to", None),
        ("[site] [[Dome]]", "links_to", None),
        ("runs ![[Dome]]", "links_to", None),
        ("![[Dome]]", "links_to", None),
        ('" " [[Dome]]', "links_to", None),
        ("First.\n\n  runs [[Dome]]", "links_to", None),
    ],
)
def test_the_type_of_a_list_item(item, kind, context):
    assert relations(f"- {item}") == [(kind, "Dome", context)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("runs [[Dome]]", [("links_to", "Dome", None)]),
        ("> 1. runs [[Dome]]", [("runs", "Dome", None)]),
        ("- runs [[Dome]] (with [[Mei]])", [("runs", "Dome", "with [[Mei]]"), ("links_to", "Mei", None)]),
        ("- runs [the dome](dome.md)", [("links_to", "dome.md", None)]),
        ("- fixes [[7]]\n- runs [[Dome]]\n\nAs shown [[8]].", [("fixes", "7", None), ("runs", "Dome", None)]),
        ("- `runs [[Dome]]`\n- runs \\[[Dome]]", []),
    ],
)
def test_relations(body, expected):
    assert relations(body) == expected


_PIECES = ["- ", "\n", "\n\n", "  ", "[a] ", "[[é]]", "rel ", " #t", " (c)", "(", "`", "> ", "***", "天"]


@given(st.lists(st.sampled_from(_PIECES), max_size=20).map("".join))
def test_line_endings_make_no_difference(body):
    saved_on_windows = body.replace("\n", "\r\n")
    assert (observations(saved_on_windows), relations(saved_on_windows)) == (
        observations(body),
        relations(body),
    )


def test_an_observation_is_located_after_wide_characters():
    body = "🔭 天気\n\n- [état] très clair\n"
    (found,) = read_observations(body, read_markdown(body, with_units=True).units)
    assert body[found.start : found.end] == "[état] très clair"


@pytest.mark.parametrize(
    ("path", "permalink"),
    [
        ("People/Zoë O'Neill", "people/zoe-oneill"),
        ("Zoe\u0308", "zoe"),
        ("Große Straße", "grosse-strasse"),
        ("Звезда", "zvezda"),
        ("domeMotor HTTPServer", "dome-motor-httpserver"),
        ("_drafts/Plan v1.2 (old)!", "drafts/plan-v1.2-old"),
        ("🔭 First light", "first-light"),
        ("观测log", "观测-log"),
        ("人々の《星》", "人々の《星》"),
        ("观测，记录", "观测记录"),
        ("Sky/🔭", "sky/🔭"),
    ],
)
def test_permalink_of_a_path(path, permalink):
    assert slug(path) == permalink


@pytest.fixture
def vault(repo):
    return repo.write(
        note("people/Mei Tanaka", "Dr Mei Tanaka"),
        note("people/staff/jonas", "Jonas Lind", "permalink: ridge/crew/night_operator"),
        note("sites/dome", "The Dome", "permalink: dome-1"),
        note("sites/hut", "The Hut", "permalink: ridge/sites/hut"),
        note("sites/🔭", "Telescope"),
    )


@pytest.mark.parametrize(
    ("target", "path"),
    [
        ("people/mei-tanaka", "people/Mei Tanaka"),
        ("Dr Mei Tanaka", "people/Mei Tanaka"),
        ("dr-mei-tanaka", None),
        ("people/Mei Tanaka.md", "people/Mei Tanaka"),
        ("mei tanaka|Mei", None),
        ("ridge/people/mei-tanaka", "people/Mei Tanaka"),
        ("crew/night_operator", None),
        ("ridge::crew/night_operator", None),
        ("memory://dome-1#Motor", None),
        ("./sites/dome", None),
        ("Sites/🔭", "sites/🔭"),
        ("sites/🌙", None),
        ("Tanaka", None),
    ],
)
def test_link_resolution(vault, target, path):
    (shown,) = vault.write(note("log", "Log", body=f"[[{target}]]")).json("show", "log")
    assert shown["relations"][0]["resolved"] == (path and f"memory/{path}.md")


def test_a_permalink_comes_before_a_title(vault):
    vault.write(note("decoy", "dome-1"), note("log", "Log", body="[[dome-1]]"))
    assert vault.json("show", "log")[0]["relations"][0]["resolved"] == "memory/sites/dome.md"


def test_a_link_that_fits_two_notes_is_ambiguous(vault):
    vault.write(note("a/run", "Run"), note("b/run", "Run"), note("log", "Log", body="[[Run]]"))
    assert vault.findings("--select", "ambiguous-link") == ["ambiguous-link log.md:4"]


def test_names_of_emoji_are_not_duplicates(vault):
    assert vault.write(note("sites/🌙", "Moon")).findings() == []


@pytest.mark.parametrize(
    ("url", "names"),
    [
        ("memory://Jonas Lind", ["ridge/crew/night_operator"]),
        ("memory://dome*", ["dome-1"]),
        ("memory://*/mei-tanaka", ["people/mei-tanaka"]),
        ("memory://ridge/*operator", ["ridge/crew/night_operator"]),
        ("memory://people/*", ["people/mei-tanaka", "ridge/crew/night_operator"]),
    ],
)
def test_memory_urls(vault, url, names):
    assert sorted(shown["name"] for shown in vault.json("show", url)) == names


@given(st.text("ab/*", max_size=4), st.text("ab/*", max_size=4), st.text("ab/", max_size=8))
def test_a_wildcard_matches_as_in_a_shell(before, after, name):
    pattern = f"{before}*{after}"
    assert read_reference(f"memory://{pattern}").matches(name) == fnmatchcase(name, pattern)


@pytest.mark.parametrize(
    ("fields", "status", "basis"),
    [
        (["last_verified: 2026-05-20", "created: 2020-01-01"], "fresh", "last-verified"),
        (["created: 2026-01-01", "modified: 2026-05-20"], "stale", "created"),
        (["modified: 2026-05-20", "staleness_days: 5"], "stale", "modified"),
    ],
)
def test_the_age_of_a_note(repo, fields, status, basis):
    freshness = repo.write(note("log", "Log", *fields)).json("show", "log")[0]["freshness"]
    assert (freshness["status"], freshness["basis"]) == (status, basis)


@pytest.mark.parametrize("phrase", ["up by 5% or %s", "% of {all}", "a\0\0b", "to  be", "a"])
def test_statements_of_one_shape_keep_their_own_words(phrase):
    body = f"- [first] other words (then)\n- [{phrase}] {phrase} ({phrase})"
    assert observations(body) == [("first", "other words", "then"), (phrase, phrase, phrase)]
