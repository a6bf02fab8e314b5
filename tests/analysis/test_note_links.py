"""Wikilinks in notes lead where Basic Memory takes them, and no further."""

import pytest

from kit import card, page

NOTES = {
    "crew/Mei Tanaka.md": ("Mei Tanaka", "ridge/crew/mei-tanaka"),
    "crew/bo.md": ("Bo Berg", "ridge/crew/bo"),
    "kit/Big_Lens.md": ("Lens #2", "optics/LENS"),
    "log.md": ("log", "ridge/log"),
    "src/log.md": ("log", "ridge/src/log"),
}


def vault(repo, *links):
    repo.write(
        *(page(f"memory/{path}", f'title: "{one[0]}"', f"permalink: {one[1]}") for path, one in NOTES.items())
    )
    body = "\n".join(f"- sees [[{link}]]" for link in links)
    return repo.write(page("memory/src/q.md", "title: Q", "permalink: ridge/src/q", body=body))


def edges(repo):
    targets = [edge["target"] for edge in repo.json("graph")["edges"]]
    return [target.removeprefix("memory/") for target in targets if not target.startswith("missing:")]


@pytest.mark.parametrize(
    ("path", "links"),
    [
        (
            "crew/bo.md",
            ["Bo Berg", "CREW/BO", "ridge/crew/bo", "ridge::Bo Berg", "Ridge/Bo Berg", "/crew/bo.md"],
        ),
        ("kit/Big_Lens.md", ["optics/LENS", "kit/big-lens", "../kit/Big_Lens.md", "Lens #2"]),
        ("log.md", ["ridge/log", "log.md"]),
        (
            None,
            [
                "bo berg",
                "bo",
                "Bo Berg#Work",
                "memory://crew/bo",
                "other::crew/bo",
                "/crew/bo",
                "../crew/bo",
                "log",
            ],
        ),
    ],
)
def test_where_a_link_leads(repo, path, links):
    assert {link: edges(vault(repo, link)) for link in links} == dict.fromkeys(links, [path] if path else [])


def test_a_loose_link_is_unresolved_and_its_fix_makes_it_exact(repo):
    vault(repo, "bo-berg|Bo", "memory://crew/bo", "../crew/bo", "Bo Berg#Work")
    helps = [one["help"] for one in repo.json("check", "--select", "unresolved-wikilink")["findings"]]
    assert helps[:3] == ["did you mean `Bo Berg`?"] * 3 and "`Bo Berg`" in helps[3]
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.read("memory/src/q.md").endswith(
        "- sees [[Bo Berg|Bo]]\n- sees [[Bo Berg]]\n- sees [[Bo Berg]]\n- sees [[Bo Berg#Work]]\n"
    )


def test_a_command_takes_a_loose_name(repo):
    vault(repo)
    for name in ("bo-berg", "memory://crew/bo", "ridge/Bo Berg"):
        assert [one["path"] for one in repo.json("show", name)] == ["memory/crew/bo.md"]


def test_mv_keeps_an_exact_link_exact_and_a_loose_one_whole(repo):
    vault(repo, "kit/Big_Lens", "big-lens#Care", "/kit/Big_Lens.md")
    assert repo.run("mv", "memory/kit/Big_Lens.md", "memory/old/glass.md").returncode == 0
    text = repo.read("memory/src/q.md")
    assert text.endswith("- sees [[old/glass]]\n- sees [[Lens #2#Care]]\n- sees [[old/glass.md]]\n")


def test_mv_rewrites_a_link_that_would_only_match_loosely(repo):
    vault(repo, "mount").write(page("memory/mount.md", "title: The mount", "permalink: m"))
    assert repo.run("mv", "memory/mount.md", "memory/kit/mount.md").returncode == 0
    assert edges(repo) == ["kit/mount.md"]


def test_an_alias_names_a_card(repo):
    repo.write(card("kiln", "aliases: [Big Oven]"), card("glaze", body="[[big oven]]"))
    assert edges(repo) == ["kiln.md"] and repo.findings() == []
