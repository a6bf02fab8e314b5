"""References from all over a project, as `mv` and the fixes that rename follow them."""

import re

import pytest
from faults import snapshot

from kit import card, memory, page

OLD, NEW = "memory/reference_feed_rules.md", "memory/reference_z.md"
FEED = memory("feed-rules")


def mentions(done):
    return re.findall(r"(?m)^  (\S+:\d+)$", done.stderr)


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/x.md", "[a](../memory/{file}.md#top) [b](/memory/{file}.md) [c](memory/{file}.md)"),
        ("docs/x.md", "[`memory/{file}.md`](../memory/{file}.md) [{file}.md](../memory/{file}.md)"),
        ("docs/x.md", "\ufeff---\r\nsee: '[[{name}]]'\r\n---\r\n[[{file}|it]] memory://{name}.\r\n"),
        (".claude/CLAUDE.md", "Read @../memory/{file}.md. And @../memory/{file}.md#top"),
        ("memory/templates/t.md", "[[{name}]] [a](../{file}.md)"),
        ("memory/.archive/t.md", "[a][1]\n\n[1]: ../{file}.md"),
        ("memory/reference_b.md", "---\nname: [b\n---\n`memory://{name}` [[{name}]] @{file}.md"),
        ("other/MEMORY.md", "- [a](../memory/{file}.md)"),
    ],
)
def test_links_imports_and_urls_are_rewritten_in_any_markdown(repo, path, text, in_git):
    repo.write(FEED, {path: text.format(file="reference_feed_rules", name="feed-rules")})
    done = (repo.commit() if in_git else repo).run("mv", OLD, NEW, "--name", "z")
    assert repo.read(path) == text.format(file="reference_z", name="z") and not mentions(done)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"[{OLD}](../{OLD})", "[memory/old/reference_z.md](../memory/old/reference_z.md)"),
        (f"[x/{OLD}](../{OLD})", f"[x/{OLD}](../memory/old/reference_z.md)"),
    ],
)
def test_a_label_follows_to_another_folder_only_if_it_is_the_end_of_the_path(repo, before, after):
    repo.write(FEED, {"docs/x.md": before}).run("mv", OLD, "memory/old/reference_z.md")
    assert repo.read("docs/x.md") == after


def test_excluded_and_ignored_markdown_follows(repo):
    files = {"memory/old/x.md": "[a](../reference_feed_rules.md)", "CLAUDE.local.md": f"@{OLD}"}
    repo.write(FEED, files, {"memlint.toml": 'exclude = ["old/"]', ".gitignore": "CLAUDE.local.md"})
    repo.commit().run("mv", OLD, NEW)
    assert all("reference_z.md" in repo.read(path) for path in files)


def test_a_wikilink_with_a_nearer_meaning_stays(repo):
    files = {"other/MEMORY.md": "[[a]]", "docs/x.md": "[[a]]", "docs/a.md": ""}
    repo.write(memory("a"), files).commit().run("mv", "memory/reference_a.md", NEW, "--name", "z")
    assert {path: repo.read(path) for path in files} == files


@pytest.mark.parametrize(
    "line",
    [
        f'read("{OLD}")',
        "cat $ROOT/memory/reference_feed_rules.md",
        "See _reference_feed_rules.md_.",
        r"memory\reference_feed_rules.md",
        f"https://example.com/o/r/blob/main/{OLD}#L3",
        "as reference_feed_rules says",
        "once/reference_feed_rules.md",
        "the `feed-rules` memory",
        "memory/reference_feed_*.md",
        "`reference_feed_…`",
        "reference_feed_\nrules.md",
    ],
)
@pytest.mark.parametrize("path", ["tools/load.ts", "docs/x.md"])
def test_other_mentions_are_listed_and_left(repo, path, line):
    done = repo.write(FEED, {path: f"First.\n{line}\n"}).commit().run("mv", OLD, NEW, "--name", "z")
    assert mentions(done) == [f"{path}:2"] and repo.read(path) == f"First.\n{line}\n"


@pytest.mark.parametrize(
    "line",
    [
        "docs/reference_feed_rules.md",
        "old_reference_feed_rules.md reference_feed_rules_2.md reference_feed_rules.md.bak",
        "the feed-rules of old",
        "memory/*.md memory/reference_*.md",
    ],
)
def test_what_means_something_else_is_no_mention(repo, line):
    assert not mentions(
        repo.write(FEED, {"x.txt": line, "docs/reference_feed_rules.md": ""})
        .commit()
        .run("mv", OLD, NEW, "--name", "z")
    )


@pytest.mark.parametrize(
    "content",
    [
        b"caf\xe9\n[a](reference_feed_rules.md)",
        b"caf\xe9\n[[feed-rules]]",
        "x\n[a](reference_feed_rules.md)".encode("utf-16"),
        b"---\ndepends-on: [feed-rules]\nname: [b\n---\n",
    ],
)
def test_references_in_an_unreadable_memory_are_listed(repo, content):
    done = repo.write(FEED, {"memory/reference_b.md": content}).run("mv", OLD, NEW, "--name", "z")
    assert mentions(done) == ["memory/reference_b.md:2"]


def test_files_that_only_git_shows_are_searched(repo):
    repo.write(FEED, {"build/load.sh": OLD, "far/load.sh": OLD}).commit()
    repo.write({".gitignore": "build/"}).commit().git("sparse-checkout", "set", "memory", "build")
    assert mentions(repo.run("mv", OLD, NEW)) == ["build/load.sh:1", "far/load.sh:1"]


def test_a_link_that_cannot_be_rewritten_stops_the_move(repo):
    before = snapshot(repo.write(FEED, {"x.md": f"[a]({OLD})"}).root)
    (repo.root / "x.md").chmod(0o444)
    assert "x.md would have to change" in repo.run("mv", OLD, NEW).stderr and snapshot(repo.root) == before


def test_an_import_gets_its_spaces_escaped(repo):
    repo.write(card("a"), {"CLAUDE.md": "@memory/a.md\n"}).run("mv", "memory/a.md", "memory/b c.md")
    assert repo.read("CLAUDE.md") == "@memory/b\\ c.md\n"


def test_a_mention_with_markdown_escapes_is_found(repo):
    repo.write(FEED, {"x.md": f"a\\_b\\_c\\_d [a]({OLD})\nreference\\_feed\\_rules.md"})
    assert mentions(repo.run("mv", OLD, NEW)) == ["x.md:2"]


def test_a_pattern_in_code_is_a_mention_once_it_no_longer_matches(repo):
    repo.write(
        FEED, {"load.sh": "cat memory/ref*.md\ncat memory/*.md docs/ref*.md", "x.md": "memory/ref*.md"}
    )
    assert mentions(repo.commit().run("mv", OLD, "memory/user_z.md")) == ["load.sh:1"]


@pytest.mark.parametrize("count", [2, 40])
def test_a_fix_renames_only_what_it_can_follow(repo, count):
    files = [page(f"memory/m{at}.md", f"name: m{at}", "description: d", "type: user") for at in range(count)]
    repo.write(*files, {"load.sh": "\ncat memory/m0.md\n", "other/MEMORY.md": "- [a](../memory/m1.md)\n"})
    done = repo.commit().run("check", "memory", "--fix", "--unsafe-fixes")
    assert "filename-format in memory/m0.md: it is mentioned at load.sh:2" in done.stderr
    assert [path.name for path in (repo.root / "memory").glob("m*")] == ["m0.md"]
    assert repo.read("other/MEMORY.md") == "- [a](../memory/user_m1.md)\n"


def test_a_long_list_of_declined_renames_is_counted(repo):
    files = [page(f"memory/m{at}.md", f"name: m{at}", "description: d", "type: user") for at in range(12)]
    repo.write(*files, {"load.sh": "".join(f"cat memory/m{at}.md\n" for at in range(12))}).commit()
    fix = ("check", "--diff", "--unsafe-fixes")
    assert "filename-format in 2 more files" in repo.run(*fix).stderr
    assert repo.run(*fix, "--verbose").stderr.count("it is mentioned at") == 12
