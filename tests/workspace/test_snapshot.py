"""A workspace is a snapshot, from which others are derived."""

import memlint
from memlint.api import load_with
from memlint.workspace.options import LoadOptions

from kit import memory

A = "memory/reference_a.md"


def places(workspace):
    return [(one.rule, one.line, one.excerpt) for one in memlint.lint(workspace).findings]


def test_a_later_edit_on_disk_changes_nothing(repo):
    repo.write(memory("a", body="[[gone]]"))
    for _cold_then_cached in range(2):
        workspace = memlint.load("memory")
        repo.write(memory("a", "version: 1", body="Other.\n\n[[gone]]"))
        assert places(workspace) == [("unresolved-wikilink", 6, "[[gone]]")]
        repo.write(memory("a", body="[[gone]]"))


def test_a_command_reads_a_file_again_that_changed_while_it_ran(repo):
    repo.write(memory("a", body="[[gone]]"))
    workspace = load_with([], LoadOptions())
    repo.write(memory("a", body="Other.\n\n[[lost]]"))
    assert places(workspace) == [("unresolved-wikilink", 8, "[[lost]]")]


def test_changes_give_another_workspace_and_leave_this_one(repo):
    repo.write(memory("a", "depends-on: b"), memory("b"))
    before = memlint.load()
    after = before.with_changes({"memory/reference_b.md": None})
    assert [one.rule for one in memlint.lint(after).findings] == ["missing-dependency"]
    assert places(after.with_changes(memory("b"))) == places(before) == []


def test_a_changed_configuration_counts(repo):
    repo.write(memory("a", body="[[gone]]"))
    after = memlint.load().with_changes({"memlint.toml": '[rules]\nunresolved-wikilink = "error"\n'})
    assert memlint.lint(after).fails()
    assert not memlint.lint(after.with_changes({"memlint.toml": None})).fails()


def test_a_finding_carries_its_edits(repo):
    repo.write({A: memory("a")[A].replace("type: reference", "type: Reference")})
    (finding,) = memlint.check().findings
    assert (finding.fix, [edit.text for edit in finding.edits]) == ("safe", ["reference"])
