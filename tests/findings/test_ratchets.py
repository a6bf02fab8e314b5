"""Reporting only what is new: baselines, --since and --tracked."""

import pytest

from kit import Repo, card, index, memory

OLD = memory("a", "created: 2026-01-01", body="[[x]]")
BASELINE = ("--baseline", "known.json")
SINCE = ("--since", "HEAD")
DAYS = ("2026-06-01", "2030-01-01")


@pytest.fixture(params=[BASELINE, SINCE], ids=["baseline", "since"])
def ratchet(repo, request):
    repo.write(OLD, memory("b", "depends-on: c"), memory("c"))
    assert repo.run("check", "--today", "2026-03-01", "--write-baseline", "known.json").returncode == 0
    repo.commit()
    return request.param


def test_moved_lines_and_passing_days_make_nothing_new(repo, ratchet):
    repo.write(memory("a", "x: y", "created: 2026-01-01", body="More.\n\n[[x]]"))
    assert repo.findings(*ratchet) == []
    assert repo.json("check", *ratchet)["summary"]["known"] == 2


def test_one_more_of_a_known_finding_is_new(repo, ratchet):
    repo.write(memory("a", body="[[x]]\n[[x]]\n[[y]]"))
    assert repo.findings(*ratchet) == [f"unresolved-wikilink reference_a.md:{line}" for line in (7, 8)]


def test_a_deletion_is_reported_on_the_file_that_it_breaks(repo, ratchet):
    (repo.root / "memory/reference_c.md").unlink()
    assert repo.findings(*ratchet) == ["missing-dependency reference_b.md:5"]


def test_the_working_folder_makes_no_difference(repo, ratchet):
    option, value = ratchet
    assert repo.json("check", option, value.replace("known", "../known"), cwd="memory")["findings"] == []


def test_a_baseline_is_stable_text_and_may_be_empty(repo):
    repo.write(memory("a")).run("check", "--write-baseline", "known.json")
    assert repo.findings(*BASELINE) == []
    written = [repo.write(OLD).run("check", "--today", day, "--write-baseline", "-").stdout for day in DAYS]
    assert written[0] == written[1]
    assert '"rule": "stale"' in written[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "--write-baseline"),
        ("", "damaged"),
        ('{"version": 1, "findings": [{"path": 1}]}', "damaged"),
        ('{"version": 99}', "version 99"),
        ('{\n<<<<<<< HEAD\n"version": 1', "merge conflict"),
    ],
)
def test_a_baseline_that_cannot_be_used_exits_2(repo, text, said):
    done = repo.write(OLD, {} if text is None else {"known.json": text}).run("check", *BASELINE)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr


def test_since_follows_a_moved_file_and_leaves_the_repository_alone(repo):
    repo.write(OLD).commit().git("mv", "memory/reference_a.md", "memory/reference_moved.md")
    before = (repo.root / ".git/index").read_bytes()
    assert repo.findings(*SINCE) == []
    assert (repo.root / ".git/index").read_bytes() == before


def test_since_sees_an_untracked_file_and_a_changed_registry(repo):
    repo.write(memory("a", "owner: ada"), {"registries/owners.md": "- ada\n"}).commit()
    repo.write(memory("b", "version: 0"), {"registries/owners.md": "- bo\n"})
    assert repo.findings(*SINCE) == ["invalid-field reference_b.md:5", "unregistered-owner reference_a.md:5"]


def test_since_knows_a_file_that_git_no_longer_tracks(repo):
    repo.write(OLD, memory("b")).commit().git("rm", "--cached", "memory/reference_a.md")
    assert repo.findings(*SINCE) == []


def test_since_reads_the_cards_configuration_as_it_was(repo):
    repo.write(card("a"), {"memory/b.md": "", "memory/.memory-config.json": '{"skip_patterns": ["b.md"]}'})
    (repo.commit().root / "memory/.memory-config.json").unlink()
    assert repo.findings(*SINCE) == ["missing-frontmatter b.md:1"]


def test_since_names_what_it_lacks(repo):
    assert "needs git" in repo.write(OLD).run("check", *SINCE).stderr
    repo.commit().commit().git("clone", "--quiet", "--depth=1", repo.root.as_uri(), "../clone")
    for ref, cwd, said in [
        ("nope", ".", "no commit"),
        ("--all", ".", "no commit"),
        ("HEAD~", "../clone", "shallow"),
    ]:
        done = repo.run("check", f"--since={ref}", cwd=cwd)
        assert (done.returncode, said in done.stderr) == (2, True)


@pytest.mark.parametrize("against", [SINCE, ("--tracked",)])
@pytest.mark.parametrize(
    ("version", "body", "is_due"),
    [(2, "New.", True), (1, "New.", True), (10, "New.", False), (2, "\nOLD.", False)],
)
def test_a_changed_body_needs_a_higher_version(repo, against, version, body, is_due):
    repo.write(memory("a", "version: 2", body="Old.")).commit().write(
        memory("a", f"version: {version}", body=body)
    ).git("add", "--all")
    assert repo.findings(*against) == ["version-not-bumped reference_a.md:5"] * is_due
    assert repo.findings() == []


def test_an_untracked_file_satisfies_nothing_and_is_not_checked(repo):
    repo.write(memory("a", "depends-on: b", body="[d](../d.md)"), index("`a`")).commit()
    repo.write(memory("b"), {"d.md": ""})
    assert repo.findings() == ["unindexed reference_b.md:1"]
    assert repo.findings("--tracked") == [
        "broken-link reference_a.md:7",
        "missing-dependency reference_a.md:5",
    ]


def test_tracked_works_before_the_first_commit_and_with_a_hooks_own_index(repo, monkeypatch):
    assert "needs git" in repo.write(memory("a", "version: 1")).run("check", "--tracked").stderr
    repo.git("init")
    assert "git add" in repo.run("check", "--tracked").stderr
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/next-index")
    repo.git("add", ".")
    assert repo.findings("--tracked") == []


@pytest.mark.parametrize("name", ["memory/reference_a.md", "memlint.toml", "package.json"])
def test_a_baseline_replaces_no_other_file(repo, name):
    repo.write(OLD, {"memlint.toml": "exclude = []\n", "package.json": '{"version": 1}'})
    before = repo.read(name)
    done = repo.run("check", "--write-baseline", name)
    assert (done.returncode, repo.read(name)) == (2, before)
    assert "is no baseline" in done.stderr


@pytest.mark.parametrize("target", ["shared/reference_b.md", "shared"])
def test_a_memory_behind_a_symlink_has_its_own_past(repo, target):
    repo.write(OLD, {"shared/reference_b.md": memory("b", body="[[old]]")["memory/reference_b.md"]})
    (repo.root / "memory" / target.rpartition("/")[2]).symlink_to(f"../{target}")
    repo.commit()
    repo.write({"shared/reference_b.md": memory("b", body="[[old]]\n[[new]]")["memory/reference_b.md"]})
    assert repo.findings(*SINCE) == ["unresolved-wikilink reference_b.md:7"]


def test_a_moved_store_keeps_its_findings_and_not_the_links_that_the_move_broke(repo):
    repo.write(OLD, memory("b", "owner: ann", body="[up](../notes.md)"), {"notes.md": "", "team/keep": ""})
    repo.commit().git("mv", "memory", "team/memory")
    assert repo.findings(*SINCE) == repo.findings("team/memory", *SINCE) == ["broken-link reference_b.md:7"]


def test_a_file_that_moved_into_the_named_folder_keeps_its_findings(repo):
    repo.write(OLD, memory("b")).commit()
    (repo.root / "memory/archive").mkdir()
    repo.git("mv", "memory/reference_a.md", "memory/archive")
    assert repo.findings("memory/archive", *SINCE) == []


def test_a_store_in_a_submodule_has_the_past_that_was_pinned(repo):
    Repo(repo.write(OLD).root / "memory").commit()
    repo.write({".gitmodules": '[submodule "memory"]\n\tpath = memory\n\turl = ../memory\n'})
    repo.commit().write(memory("b", body="[[new]]"))
    assert repo.findings(*SINCE) == ["unresolved-wikilink reference_b.md:6"]


def test_selecting_only_the_rule_that_needs_a_past_is_no_pass(repo):
    repo.write(memory("a", "version: 1")).commit()
    alone = ("check", "--select", "version-not-bumped")
    assert [repo.run(*alone, *more).returncode for more in ((), SINCE, ["--tracked"])] == [2, 0, 0]


def test_before_the_first_commit_every_finding_is_new(repo):
    repo.write(memory("a", "depends-on: [gone]")).git("init")
    repo.git("add", "--all")
    assert repo.findings("--tracked", "--since", "HEAD") == ["missing-dependency reference_a.md:5"]


def test_a_cycle_is_recorded_as_one_finding(repo):
    repo.write(memory("a", "depends-on: [b]"), memory("b", "depends-on: [a]"))
    assert "Recorded 1 finding." in repo.run("check", "--write-baseline", "known.json").stderr
