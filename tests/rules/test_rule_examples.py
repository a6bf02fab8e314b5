"""The examples in each rule's manual page are true."""

import pytest

from memlint.dialects import FOLDER_DIALECTS
from memlint.output.manual import levels_of
from memlint.rules.examples import TODAY
from memlint.rules.rule_set import RuleSet

every_rule = pytest.mark.parametrize("rule", RuleSet().values(), ids=RuleSet())
FIXING = {rule.id: rule for rule in RuleSet().values() if rule.fix}
# Nothing can depend on a stale memory unless there is one.
COMPANIONS = {"stale-dependency": "stale"}


def dialect_of(rule):
    return rule.dialect or next(iter(levels_of(rule)))


def lay_out(repo, rule, example):
    """Write an example, and give the command that checks it."""
    kind = dialect_of(rule)
    since = ()
    if rule.before:
        repo.write({f"store/{name}": text for name, text in rule.before.items()}).commit()
        since = ("--since", "HEAD")
        for name in rule.before.keys() - example.keys():
            (repo.root / "store" / name).unlink()
    repo.write({f"store/{name}": text for name, text in example.items()})
    if kind == "records":
        return ("schema", "validate", *(f"store/{name}" for name in example))
    dialect = ("--dialect", kind) if kind in FOLDER_DIALECTS else ()
    return ("check", "store", *since, *dialect, "--ignore", COMPANIONS.get(rule.id, ""))


def contents(repo):
    return {path: path.read_bytes() for path in (repo.root / "store").rglob("*") if path.is_file()}


@every_rule
def test_the_bad_example_breaks_that_rule_alone(repo, rule):
    findings = repo.json(*lay_out(repo, rule, rule.bad))["findings"]
    assert {finding["rule"] for finding in findings} == {rule.id}
    assert findings[0]["severity"] == levels_of(rule)[dialect_of(rule)]
    assert findings[0]["fix"] == rule.fix


@every_rule
def test_the_good_example_is_clean(repo, rule):
    assert repo.json(*lay_out(repo, rule, rule.good))["findings"] == []


@every_rule
def test_the_rule_explains_itself(repo, rule):
    done = repo.run("rule", rule.id)
    assert done.returncode == 0
    assert rule.summary in " ".join(done.stdout.split())


@pytest.mark.parametrize("rule", FIXING.values(), ids=FIXING)
def test_the_fix_settles_and_leaves_nothing_that_it_could_fix(repo, rule):
    command = lay_out(repo, rule, rule.bad)
    fix = (*command, "--today", TODAY, "--fix", *(["--unsafe-fixes"] if rule.fix == "unsafe" else []))
    unfixable = [one["message"] for one in repo.json(*command)["findings"] if not one["fix"]]
    assert repo.run(*fix).returncode < 2
    assert [one["message"] for one in repo.json(*command)["findings"]] == unfixable
    fixed = contents(repo)
    repo.run(*fix)
    assert contents(repo) == fixed


def test_the_catalogue_lists_every_rule(repo):
    assert set(RuleSet()) <= set(repo.run("rule").stdout.split())


def test_an_unknown_rule_gets_the_nearest_name(repo):
    done = repo.run("rule", "broken-lnk")
    assert (done.returncode, done.stdout) == (2, "")
    assert "`broken-link`" in done.stderr
