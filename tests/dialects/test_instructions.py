"""Instruction files are checked for what fails to load, and get no advice on style."""

import pytest

from kit import memory, page

RULE = ".claude/rules/a.md"
TOKEN = "ghp" + "_" + "Zq7Kx2Vb9Lm4Tn8Rw3Yc6Hd1Fs5Gj0PaUe2N"


def test_they_form_one_store_at_any_depth(repo):
    names = (
        "CLAUDE.md",
        "web/AGENTS.md",
        "a/b/GEMINI.md",
        "CLAUDE.local.md",
        RULE,
        "web/.claude/rules/x/b.md",
    )
    repo.write(dict.fromkeys([*names, "README.md", "docs/rules/c.md"], "Be brief.\n"), memory("a"))
    assert repo.json("check")["stores"][1] == {"path": ".", "dialect": "instructions", "files": 6}
    assert "and 6 instruction files: no problems" in repo.run("check").stdout
    assert [one["name"] for one in repo.json("stale", "--all")["memories"]] == ["a"]


def test_one_that_a_symlink_leads_to_counts_once(repo):
    repo.write({"AGENTS.md": "@gone.md\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert repo.commit().findings() == ["broken-import AGENTS.md:1"]
    assert repo.findings("CLAUDE.md") == ["broken-import CLAUDE.md:1"]


@pytest.mark.parametrize(
    "line", ["@gone.md", "See @docs/gone.md.", "- @./gone", "@gone.md#top", "**@gone.md**", r"@a\ c.md"]
)
def test_a_missing_import(repo, line):
    assert repo.write({"CLAUDE.md": line}).findings() == ["broken-import CLAUDE.md:1"]


@pytest.mark.parametrize(
    "line",
    [
        *(
            "@maria",
            "@types/node",
            "@pytest.mark.slow",
            "ada@gone.md",
            "(@gone.md)",
            "`@gone.md`",
            "@~/mine.md",
        ),
        *("```\n@gone.md\n```", "<!-- @gone.md -->", "A <!-- @gone.md --> b", "@../outside.md", "@local.md"),
        *("@a.md.", "@a.md#top", r"@a\ b.md"),
    ],
)
def test_this_is_no_missing_import(repo, line):
    repo.write({"CLAUDE.md": line, "a.md": "", "a b.md": "", ".gitignore": "local.md\n"}).commit()
    assert repo.findings(infos=True) == []


def test_an_import_starts_at_its_own_file(repo):
    repo.write({".claude/CLAUDE.md": "@docs/style.md\n", "docs/style.md": ""}).commit()
    assert repo.json("check")["findings"][0]["help"] == "did you mean `@../docs/style.md`?"


@pytest.mark.parametrize(
    ("paths", "unmatched"),
    [
        ("**/*.ts", 0),
        ('"*.ts"', 0),
        ("src/**/*.{ts,tsx}, docs/**", 1),
        ("[src/**, lib/**]", 1),
        ("\n  - '**/*.ts'\n  - '**/*.go'", 1),
        ("./src/*.ts", 1),
        ("src", 0),
        ("dist/**/*.js", 0),
        ('"' + "{a,b}" * 40 + '"', 0),
    ],
)
def test_patterns_match_as_the_agent_reads_them(repo, paths, unmatched):
    repo.write(page(RULE, f"paths: {paths}"), {"src/ui/a.ts": "", ".gitignore": "dist/\n"}).commit()
    assert [found.split()[0] for found in repo.findings()] == ["unmatched-glob"] * unmatched


def test_patterns_start_beside_their_own_claude_folder(repo):
    repo.write(page("web/.claude/rules/a.md", "paths: src/**"), {"src/a.ts": ""})
    assert repo.findings() == ["unmatched-glob a.md:2"]
    assert repo.write({"web/src/a.ts": ""}).findings() == []


def test_a_rule_that_always_loads_by_mistake(repo):
    repo.write(
        page(RULE, "globs: src/**"), page(".claude/rules/b.md", "paths: [src/**"), {"src/a.ts": ""}
    ).commit()
    assert repo.findings() == ["invalid-frontmatter b.md:2", "misspelled-field a.md:2"]
    assert repo.run("check", "--fix", "--unsafe-fixes").returncode == 0
    assert "paths: src/**" in repo.read(RULE)


def test_only_what_must_not_be_seen_fails_the_run(repo):
    assert repo.write({"CLAUDE.md": "---\n\nNot: [frontmatter\n\n---\n[a](gone.md)\n"}).findings() == [
        "broken-link CLAUDE.md:6"
    ]
    assert repo.run("check").returncode == 0
    assert repo.write({"CLAUDE.md": TOKEN}).run("check").returncode == 1


def test_a_ratchet_knows_them(repo):
    repo.write({"CLAUDE.md": "@gone.md\n@a.md\n", "a.md": "A.\n"}).commit().git("rm", "a.md")
    assert repo.findings("--since", "HEAD") == ["broken-import CLAUDE.md:2"]


@pytest.mark.parametrize("name", ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"])
def test_one_inside_a_store_is_no_memory(repo, name):
    assert repo.write(memory("a"), {f"memory/{name}": "Be brief.\n"}).findings() == []


def test_an_import_of_code_from_a_folder_that_exists(repo):
    repo.write({"CLAUDE.md": "@src/app.ts\n@src/gone.ts\n@vendor/chart.js\n", "src/app.ts": ""})
    assert repo.findings() == ["broken-import CLAUDE.md:2"]


def test_a_pattern_may_open_with_braces(repo):
    assert repo.write(page(RULE, "paths: {src,lib}/*.{ts,tsx}"), {"src/app.ts": ""}).findings() == []


def test_a_lists_item_needs_its_quotes(repo):
    repo.write(page(RULE, "paths:", "  - **/*.ts"), {"src/app.ts": ""})
    assert repo.findings() == ["invalid-frontmatter a.md:3"]
    repo.run("check", "--fix", "--unsafe-fixes")
    assert repo.findings() == []


@pytest.mark.parametrize(
    ("folder", "level"),
    [("templates/web", "info"), (".claude/skills/new/assets", "info"), ("web/assets", "warning")],
)
def test_a_template_may_lead_to_what_only_its_copy_has(repo, folder, level):
    repo.write({f"{folder}/AGENTS.md": "See [the layout](docs/layout.md) and @docs/style.md\n"}).commit()
    assert [one["severity"] for one in repo.json("check")["findings"]] == [level, level]
