"""Texts that took minutes while a pattern's time grew with their square."""

from memlint.parse.anchors import read_anchors
from memlint.parse.globs import expand_braces, split_patterns

from kit import index, memory


def test_a_heading_of_open_braces():
    assert read_anchors("# a " + "{#" * 300_000 + "\n\n# b {#c}\n").keys() == {"a", "b", "c"}


def test_an_endless_glob_is_taken_on_trust():
    long = "**/" * 300_000
    assert split_patterns(f"{long}, {{a,b}}") == [long, "{a,b}"]
    assert expand_braces(long) is None


def test_a_long_run_of_digits_is_no_number(repo):
    repo.write(memory("a", f"version: {'1' * 200_000}x"))
    assert repo.findings() == ["invalid-field reference_a.md:5"]


def test_an_index_of_markers_that_never_end(repo):
    repo.write(memory("a"), index("<!--begin-->" * 30_000))
    assert "Added 1 entry" in repo.run("index", "--split").stderr
