import os
from pathlib import Path

import pytest

from kit import index, memory

TOKEN = "ghp_" + "Zq8Lm2Xc7Vb4Nk9Rt1Wy6Hd3Fg5Js0PaEuQo"
PROSE = " ".join(f"word{number}" for number in range(30))


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


def flag(code):
    return f"\U0001f3f4{tags(code)}\U000e007f"


def test_a_secret_is_located_and_named(repo):
    (found,) = repo.write(memory("a", body=f"Use {TOKEN}.")).json("check")["findings"]
    assert (found["rule"], found["line"], found["column"], found["end_column"]) == ("secret", 6, 5, 45)
    assert "GitHub token" in found["message"]


def test_exempt_and_unparsable_files_are_searched_too(repo):
    repo.write(
        memory("a", f"note: [{TOKEN}"), index(f"- [A](reference_a.md) {TOKEN}"), {"memory/README.md": TOKEN}
    )
    assert repo.findings("--select", "secret") == [
        "secret MEMORY.md:1",
        "secret README.md:1",
        "secret reference_a.md:5",
    ]


@pytest.mark.parametrize(
    "command",
    [
        *(f"check --format {name}" for name in ("text", "json", "sarif", "github", "gitlab", "junit")),
        "check --ignore secret -v",
        "stale --all --format csv",
        "graph",
        "show a --format json",
        "report -o -",
    ],
)
def test_a_secret_reaches_no_output_and_no_cache(repo, command):
    repo.write(memory("a", f"owner: {TOKEN}", f"depends-on: [{TOKEN}]", body=f"[[{TOKEN}]]"), memory("b"))
    done = repo.run(*command.split())
    cached = [
        path.read_bytes() for path in Path(os.environ["MEMLINT_CACHE_DIR"]).rglob("*") if path.is_file()
    ]
    assert done.returncode < 2
    assert TOKEN[4:12].lower() not in f"{done}{cached}".lower()


@pytest.mark.parametrize(
    ("body", "count"),
    [
        (f"Plain{tags('obey me')} text.", 1),
        (f"{tags('one')} and {tags('two')}", 2),
        (flag("ignoreallrules"), 1),
        (flag("gbsct") + tags("more"), 1),
        ("access\u202e \u2066if admin\u2069 \u2066", 1),
        ("שלום \u202eabc\u202c", 1),
        ("a \u2067b c\u2069", 1),
        (f"```\n{tags('x')}\n```", 1),
        (f"{flag('gbsct')}{flag('gbwls')} 👩\u200d💻 ❤\ufe0f", 0),
        ("The name is \u2067שלום\u2069, or \u202bمرحبا\u202c.", 0),
        ("a mark\u200e, a joiner\u200c and a stray end\u202c", 0),
    ],
    ids=ascii,
)
def test_hidden_text(repo, body, count):
    assert [found.split()[0] for found in repo.write(memory("a", body=body)).findings()] == [
        "hidden-text"
    ] * count


def test_hidden_text_is_located_and_never_spelled_out(repo):
    repo.write(memory("a", body=f"é\r\nPlain{tags('zanzibar')} text.\r\nab\u202ec\u202c"))
    places = [(one["line"], one["column"], one["end_column"]) for one in repo.json("check")["findings"]]
    assert sorted(places) == [(7, 6, 14), (8, 3, 6)]
    output = repo.run("check").stdout
    assert not [text for text in ("zanzibar", tags("z"), "\u202e") if text in output]


def test_each_later_copy_points_at_the_first(repo):
    respaced = PROSE.upper().replace(" ", "\r\n")
    repo.write(memory("a", body=PROSE), memory("b", body=respaced), memory("c", body=PROSE))
    assert repo.findings() == ["duplicate-content reference_b.md:1", "duplicate-content reference_c.md:1"]
    assert {one["related"][0]["path"] for one in repo.json("check")["findings"]} == {"memory/reference_a.md"}


def test_short_bodies_and_exempt_files_may_repeat(repo):
    short = PROSE.rpartition(" ")[0]
    repo.write(
        memory("a", body=short), memory("b", body=short), memory("c", body=PROSE), {"memory/README.md": PROSE}
    )
    assert repo.findings() == []
