import json
import re
from datetime import date

from memlint.api import load
from memlint.output.report.summaries import ages, breakdowns, rule_counts, tiles
from memlint.queries.health import memory_health

from kit import TODAY, card, index, memory, page

PROSE = " ".join(f"word{number * 7 % 61}" for number in range(60))
STALE, FRESH = "last-verified: 2026-01-01", "last-verified: 2026-05-30"


def health(*paths):
    return memory_health(load(*paths, today=date.fromisoformat(TODAY)))


def report(repo, *args):
    done = repo.run("report", "-o", "report.html", "--today", TODAY, *args)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return repo.read("report.html")


def data(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html)[1])


def bars(groups):
    return {group.value: {tone: count for tone, count in group.counts.items() if count} for group in groups}


def test_a_memory_counts_under_the_worst_that_is_true_of_it(repo):
    repo.write(
        memory("a", STALE, "depends-on: [gone]"),
        memory("b", STALE),
        memory("c", FRESH, body="[[nowhere]]"),
        memory("d", FRESH, "depends-on: [b]"),
    )
    found = health()
    conditions = {one.name: one.condition for one in found.memories}
    assert conditions == {"a": "error", "b": "stale", "c": "warning", "d": "healthy"}
    assert [tile.figure for tile in tiles(found)] == ["25%", "1", "3", "0", "2", "0"]


def test_groups_follow_the_registry_and_put_the_worst_first(repo):
    repo.write(
        memory("a", FRESH, "owner: Data", "domain: [infra, billing]"),
        memory("b", FRESH, "owner: data", "domain: infra"),
        memory("c", STALE),
        memory("d", STALE),
        {"registries/owners.md": "- data\n", "registries/domains.md": "- infra\n- billing\n"},
    )
    groups = breakdowns(health().memories)
    assert list(bars(groups["owner"]).items()) == [("", {"stale": 2}), ("data", {"error": 1, "healthy": 1})]
    assert {group.value: group.total for group in groups["domain"]} == {"": 2, "infra": 2, "billing": 1}


def test_a_field_that_no_memory_uses_has_no_breakdown(repo):
    repo.write(memory("a"))
    assert list(breakdowns(health().memories)) == ["type"]


def test_ages_fall_into_their_columns(repo):
    days = {"a": "2026-05-25", "b": "2026-05-24", "c": "2020-01-01", "d": "soon"}
    repo.write(*(memory(name, f"last-verified: {day}") for name, day in days.items()))
    assert {label: counts for label, counts in bars(ages(health().memories)).items() if counts} == {
        "0–7": {"fresh": 1},
        "8–14": {"fresh": 1},
        "366+": {"stale": 1},
        "No date": {"unknown": 1},
    }


def test_the_index_is_shown_against_the_configured_limit(repo):
    limit = {"memlint.toml": "[index]\nmax-lines = 2\n"}
    repo.write(memory("a"), index("# Index", "", "- [A](reference_a.md)"), limit)
    assert "<b>3</b> of 2: <b>1 over</b>" in report(repo)


def test_near_duplicates_compare_bodies_that_are_long_enough(repo):
    repo.write(
        memory("a", FRESH, body=PROSE), memory("b", STALE, body=PROSE + " more"), memory("c"), memory("d")
    )
    found = health()
    (match,) = found.duplicates
    assert (found.memories[match.earlier].name, found.memories[match.later].name) == ("a", "b")
    assert match.similarity > 0.95


def test_every_entry_past_the_limit_is_listed(repo):
    names = [f"m{number}" for number in range(30)]
    entries = (f"- [{name}](reference_{name}.md)" for name in [*names, "m0"])
    repo.write(*map(memory, names), index(*entries), {"memlint.toml": "[index]\nmax-lines = 2\n"})
    assert re.findall(r'memory=memory/reference_\w+.md">(\w+)<', report(repo)) == names[2:]


def test_findings_are_counted_by_rule_with_their_fixes(repo):
    repo.write(memory("a", FRESH, "depends-on: [gone]", body="[[x]]"), memory("b", FRESH), index("# Index"))
    counts = [(one.rule, one.findings, one.safe) for one in rule_counts(health().result.findings)]
    assert counts == [("missing-dependency", 1, 0), ("unindexed", 2, 2), ("unresolved-wikilink", 1, 0)]
    assert "<code>memlint check --fix</code> settles 2 of 4" in report(repo)


def test_part_of_a_store_keeps_its_dependents_and_near_duplicates(repo):
    repo.write(
        memory("a", "depends-on: [b, gone]", body=PROSE),
        memory("b", STALE),
        memory("c", FRESH, "depends-on: [a]", body=f"{PROSE} more"),
    )
    found = health("memory/reference_a.md")
    assert [one.name for one in found.memories] == ["a"]
    others = [(one.name, one.condition) for one in found.others]
    assert others == [("b", "unchecked"), ("c", "unchecked"), ("gone", "missing")]
    assert found.edges.dependencies == [(0, 1), (0, 3), (2, 0)]
    assert [(match.earlier, match.later) for match in found.duplicates] == [(0, 2)]
    assert "It checks 1 of 3 memories" in report(repo, "memory/reference_a.md")
    assert "This report is partial" not in report(repo)


def test_a_drifted_memory_is_not_healthy(repo):
    repo.write(memory("a", "last-verified: 2026-05-25", body="`src/feed.py`"), {"src/feed.py": "1"})
    repo.commit("2026-05-20")
    (repo.root / "src/feed.py").unlink()
    (found,) = data(report(repo.commit("2026-05-30")))["memories"]
    ((line, message),) = found["drift"]
    assert (found["condition"], line) == ("drifted", 7)
    assert re.fullmatch(r"`src/feed.py` was deleted in [0-9a-f]{7} \(2026-05-30\)", message)


def test_what_could_not_be_checked_is_on_the_page(repo):
    assert "since that needs git and a repository" in report(repo.write(memory("a", body="`src/feed.py`")))


def test_an_instruction_file_has_findings_and_is_no_memory(repo):
    html = report(repo.write(memory("a", FRESH), {"CLAUDE.md": "See [this](gone.md).\n"}))
    assert [(one["path"], one["memory"]) for one in data(html)["findings"]] == [("CLAUDE.md", None)]
    assert [one["name"] for one in data(html)["memories"]] == ["a"]
    assert "<b>memory and 1 instruction file</b>" in html


def test_cards_and_notes_have_reports(repo):
    repo.write(card("a"), page("basic-memory/b.md", "title: B", body="- depends_on [[C]]"))
    found = data(report(repo))
    assert (found["checked"], len(found["edges"]["dependencies"])) == (2, 1)


def test_text_is_never_markup(repo):
    markup = "</script><!--<b id=x>"
    repo.write(
        page(
            "memory/<b id=x>.md", "name: a", f"description: '{markup}'", f"owner: '\"{markup}'", "type: user"
        )
    )
    html = report(repo)
    assert "<b id=x>" not in html
    assert "<!--" not in html
    assert data(html)["memories"][0]["description"] == markup


def test_secrets_and_hidden_text_stay_out(repo):
    token = "ghp_" + "Zq8Lm2Xc7Vb4Nk9Rt1Wy6Hd3Fg5Js0PaEuQo"
    fields = ("name: a", f"description: Use {token}\u202e\U000e0068", "type: user")
    html = report(repo.write(page(f"memory/it's '{token}.md", *fields)))
    assert "ghp_••••" in html and "Use ghp_" not in html
    assert not [text for text in (token[4:], "\u202e", "\U000e0068") if text in html]


def test_the_page_is_the_same_in_every_run(repo):
    repo.write(*(memory(name, FRESH, "depends-on: [a]", body=f"{name} {PROSE}") for name in "abcd"))
    first, second = (repo.spawn("report", "-o", "-", "--today", TODAY).stdout for _ in range(2))
    assert first == second == report(repo)


def test_a_page_that_cannot_be_written_is_an_error(repo):
    done = repo.write(memory("a")).run("report", "-o", "nowhere/report.html")
    assert done.returncode == 2
    assert "nowhere/report.html: No such file" in done.stderr
