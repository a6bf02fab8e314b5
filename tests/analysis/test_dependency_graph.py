import subprocess
import sys

import pytest

from memlint.rules.examples import TODAY

from kit import memory

STALE = "created: 2026-01-01"


@pytest.mark.parametrize(
    ("fields", "imported"),
    [
        ({"a": "depends-on: b", "b": "", "c": "supersedes: a"}, False),
        ({"a": f"depends-on: b\n{STALE}", "b": ""}, False),
        ({"a": "depends-on: b", "b": STALE}, True),
        ({"a": "depends-on: b", "b": "depends-on: a"}, True),
    ],
)
def test_networkx_is_imported_only_for_a_cycle_or_a_stale_dependency(repo, fields, imported):
    repo.write(*(memory(name, field) for name, field in fields.items()))
    command = [sys.executable, "-X", "importtime", "-m", "memlint", "check", "--today", TODAY]
    assert (" networkx" in subprocess.run(command, capture_output=True, text=True).stderr) == imported


def test_the_nearest_stale_memory_is_named(repo):
    fields = {"a": "depends-on: b, y", "b": "depends-on: x", "c": "depends-on: b", "x": STALE, "y": STALE}
    repo.write(*(memory(name, field) for name, field in fields.items()))
    findings = repo.json("check", "--select", "stale-dependency")["findings"]
    assert [finding["message"].split("`")[3::2] for finding in findings] == [["y"], ["x"], ["x", "b"]]


def test_of_equally_short_loops_the_one_written_first_is_shown(repo):
    edges = {"a": "c, b", "b": "d", "c": "d", "d": "a"}
    repo.write(*(memory(name, f"depends-on: {on}") for name, on in edges.items()))
    [finding] = repo.json("check")["findings"]
    assert "a → c → d → a" in finding["message"]
