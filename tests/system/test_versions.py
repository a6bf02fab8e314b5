"""What is staged, and what a commit had, are read exactly, whatever git's settings are."""

import pytest

from kit import Repo, memory

A = "memory/reference_a.md"
BROKEN = memory("a", "depends-on: gone")
FOUND = ["missing-dependency reference_a.md:5"]


def test_tracked_checks_the_staged_text(repo):
    repo.write(memory("a")).commit().write(BROKEN).git("add", "--all")
    assert repo.write(memory("a")).findings("--tracked") == FOUND
    (repo.root / A).unlink()
    assert repo.findings("--tracked") == FOUND


def test_tracked_reads_the_staged_configuration(repo):
    repo.write(BROKEN, {"memlint.toml": ""}).commit().write(
        {"memlint.toml": '[rules]\nmissing-dependency = "off"\n'}
    )
    assert (repo.findings(), repo.findings("--tracked")) == ([], FOUND)


def test_an_intent_to_add_stages_nothing(repo):
    repo.write(BROKEN).commit().write(memory("gone")).git("add", "--intent-to-add", ".")
    assert repo.findings("--tracked") == FOUND


def test_a_name_in_another_unicode_form_on_disk_is_still_checked(repo):
    repo.write({"memory/caf\u00e9.md": BROKEN[A]}).commit()
    (repo.root / "memory/caf\u00e9.md").rename(repo.root / "memory/cafe\u0301.md")
    assert repo.findings("--tracked", "--select", "missing-dependency") == [
        "missing-dependency caf\u00e9.md:5"
    ]


@pytest.mark.parametrize("options", [(), ("--tracked",)])
def test_a_sparse_checkout_breaks_no_link(repo, options):
    repo.write(
        memory("a", body="[d](../docs/d.md) [c](../src/c.py)"), {"docs/d.md": "D.\n", "src/c.py": ""}
    ).commit()
    repo.git("sparse-checkout", "set", "memory")
    assert not (repo.root / "docs").exists()
    assert repo.findings(*options) == []


def test_since_starts_where_the_branch_forked(repo):
    repo.write(BROKEN).commit().git("branch", "behind")
    repo.write(memory("a")).commit().git("checkout", "behind")
    assert repo.findings("--since", "main") == []


@pytest.mark.parametrize("name", ["GIT_GLOB_PATHSPECS", "GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS"])
def test_no_variable_changes_the_result(repo, monkeypatch, name):
    repo.write(BROKEN, memory("gone")).commit().git("rm", "memory/reference_gone.md")
    repo.git("config", "i18n.logOutputEncoding", "UTF-16")
    monkeypatch.setenv(name, "1")
    assert repo.findings("--since", "HEAD") == FOUND
    assert repo.json("stale", "--all")["memories"][0]["basis"] == "git"


def test_a_filter_is_undone(repo):
    repo.commit()
    for direction in ("clean", "smudge"):
        repo.git("config", f"filter.rot.{direction}", "tr a-z n-za-m")
    repo.write({".gitattributes": "*.md filter=rot\n"}, BROKEN).commit()
    repo.write(memory("a", "depends-on: gone", body="[[new]]"))
    assert repo.findings("--since", "HEAD") == ["unresolved-wikilink reference_a.md:7"]


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_gets_advice(repo, left_out):
    repo.write(BROKEN).commit().write(memory("a")).commit().git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", f"--filter={left_out}", f"file://{repo.root}", "../part")
    done = Repo(repo.root.parent / "part").run("check", "--since", "HEAD~1")
    assert (done.returncode, "partial clone" in done.stderr) == (2, True)


def test_a_nested_clone_is_another_project(repo):
    Repo(
        repo.write(memory("a"), {"vendor/lib/CLAUDE.md": "@gone.md", f"vendor/lib/{A}": BROKEN[A]}).root
        / "vendor/lib"
    ).commit()
    repo.git("init", "--quiet")
    assert (repo.findings(), len(repo.findings("vendor/lib"))) == ([], 2)
