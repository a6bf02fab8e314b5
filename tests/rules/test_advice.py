"""Doing what a finding's help says clears the finding."""

import re

import pytest
from test_rule_examples import lay_out

from memlint.rules.rule_set import RuleSet

from kit import card, index, memory, page

A = "memory/reference_a.md"
LONG = f"{'ramp_' * 25}.py"
# Help that spells out what to write in place of what is marked.
REPLACEMENT = r"(?:did you mean|write|depend on|such as|raise it to) `?([^`?]+?)`?(?:\?| instead|$|\. )"
LITERAL = {
    "a misspelled dependency": [memory("a", "depends-on: [hsots]"), memory("hosts")],
    "a dependency by file name": [memory("a", "depends-on: [reference_b.md]"), memory("b")],
    "a superseded dependency": [memory("a", "depends-on: [b]"), memory("c", "supersedes: b")],
    "a misspelled key": [memory("a", "last_verifed: 2026-05-30")],
    "a misspelled type": [page(A, "name: a", "description: d", "type: refrence")],
    "a misspelled owner": [memory("a", "owner: platfrom"), {"memory/registries/owners.md": "- platform\n"}],
    "a placeholder for a date": [memory("a", "created: YYYY-MM-DD")],
    "an ambiguous date": [memory("a", "created: 03/04/2026")],
    "a tag": [page("memory/a.md", "type: note", "description: d", "tags: [One Two, x]", "status: active")],
    "a glob from the wrong place": [page(".claude/rules/a.md", "paths: ./src/*.ts"), {"src/a.ts": ""}],
}
# Here the mark covers the whole link, and the help gives its target.
LINKS = {
    "a wikilink": ("hsots", [memory("a", body="[[hsots]]"), memory("hosts")]),
    "a link": ("reference_hsots.md", [memory("a", body="[h](reference_hsots.md)"), memory("hosts")]),
    "a link to code": ("ramp.py", [memory("a", body="[r](ramp.py)"), {"app/ramp.py": ""}]),
    "a link with backslashes": ("app\\ramp.py", [memory("a", body="[r](app\\ramp.py)"), {"app/ramp.py": ""}]),
    "a long name": (LONG, [memory("a", body=f"[r]({LONG})"), {f"app/{LONG}": ""}]),
    "a renumbered heading": ("#9-code-style", [memory("a", body="[r](#9-code-style)\n\n## 4. Code style")]),
    "a heading's number": ("#4", [memory("a", body="[r](#4)\n\n## 4. Code style")]),
    "an index entry": ("old/reference_a.md", [memory("a"), index("- [A](old/reference_a.md)")]),
    "an import": ("@style.md", [{"CLAUDE.md": "@style.md\n", "docs/style.md": ""}]),
}


def findings(repo):
    return repo.json("check", "--ignore", "stale")["findings"]


@pytest.mark.parametrize("rule", RuleSet().values(), ids=RuleSet())
def test_a_finding_says_what_to_do_or_has_a_fix(repo, rule):
    found = repo.json(*lay_out(repo, rule, rule.bad))["findings"]
    assert found
    assert [
        one["message"] for one in found if not (one["help"] or one["fix"] or "must" in one["message"])
    ] == []


@pytest.mark.parametrize("files", LITERAL.values(), ids=LITERAL)
def test_writing_what_the_help_spells_out_clears_the_finding(repo, files):
    (finding,) = findings(repo.write(*files))
    lines = repo.read(finding["path"]).split("\n")
    line = lines[finding["line"] - 1]
    written = re.search(REPLACEMENT, finding["help"].replace("write the day itself, ", ""))[1]
    lines[finding["line"] - 1] = line[: finding["column"] - 1] + written + line[finding["end_column"] - 1 :]
    assert findings(repo.write({finding["path"]: "\n".join(lines)})) == []


@pytest.mark.parametrize(("old", "files"), LINKS.values(), ids=LINKS)
def test_the_suggested_target_resolves(repo, old, files):
    (finding,) = [one for one in findings(repo.write(*files).commit()) if one["rule"] != "unindexed"]
    meant = re.search(REPLACEMENT, finding["help"])[1]
    assert findings(repo.write({finding["path"]: repo.read(finding["path"]).replace(old, meant)})) == []


@pytest.mark.parametrize("kind", ["note", "lead", "project"])
def test_every_status_that_is_offered_is_allowed(repo, kind):
    fields = (f"type: {kind}", "description: d", "tags: [one, two]")
    (finding,) = findings(repo.write({"memory/.memory-config.json": "{}"}, page("memory/b.md", *fields)))
    offered = re.findall(r"`(\w+)`", finding["help"])
    assert ("prospect" in offered) == (kind == "lead")
    for status in offered:
        assert findings(repo.write(page("memory/b.md", *fields, f"status: {status}"))) == []


def test_the_setting_that_is_named_allows_a_type_of_ones_own(repo):
    (finding,) = findings(repo.write(card("a"), card("b", type="goal"), {"memory/.memory-config.json": "{}"}))
    assert (finding["severity"], "`types`" in finding["help"]) == ("warning", True)
    assert findings(repo.write({"memlint.toml": '[[store]]\npath = "memory"\ntypes = ["goal"]\n'})) == []


def test_the_setting_that_is_named_exempts_a_file_that_is_no_card(repo):
    repo.write(card("a"), {"memory/.memory-config.json": "{}", "memory/map.md": "# Map\n"})
    (finding,) = findings(repo)
    assert "`skip_patterns`" in finding["help"]
    assert findings(repo.write({"memory/.memory-config.json": '{"skip_patterns": ["map.md"]}'})) == []


def test_the_suppression_that_is_named_allows_an_example_of_a_conflict(repo):
    block = "```\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n```"
    (finding,) = findings(repo.write(memory("a", body=block)))
    comment = re.search(r"`(<!--.*-->)`", finding["help"])[1]
    assert findings(repo.write(memory("a", body=f"{comment}\n{block}"))) == []
