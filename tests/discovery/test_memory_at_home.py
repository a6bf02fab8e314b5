"""Claude Code's memory in the home folder: where it is, and the commands that take it."""

import json
import os

import pytest

from memlint.discovery.home import home_memory, slug_of

from kit import home_index, home_of, memory, page, saved

DEAD = ["dead-path feeds.md:8"]


@pytest.fixture
def home(repo):
    """The folder of a memory that cites a file, which a later commit deleted."""
    folder = home_of(repo.root)
    repo.write({"src/parser.py": "x = 1\n", "src/main.py": ""}).commit("2026-05-20")
    feeds = saved(folder, "feeds", "modified: 2026-05-21T09:00:00.000Z", body="See `src/parser.py`.")
    repo.write(feeds, home_index(folder, "feeds")).git("rm", "src/parser.py")
    repo.commit("2026-05-25")
    return folder


def setting(path, folder):
    return {path: json.dumps({"autoMemoryDirectory": str(folder)})}


def test_it_is_taken_unasked_only_where_the_project_has_no_memory(repo, home):
    assert repo.findings() == repo.findings("--home") == repo.findings(home) == DEAD
    assert repo.write({"CLAUDE.md": "Be brief.\n"}).findings() == DEAD
    assert repo.write(memory("a")).findings() == []
    assert repo.findings("--home") == repo.findings(home / "feeds.md") == DEAD


def test_a_subfolder_does_not_pass_for_a_project_without_memory(repo, home):
    assert [one["rule"] for one in repo.json("check", cwd="src")["findings"]] == ["dead-path"]
    done = repo.write(memory("a")).run("check", cwd="src")
    assert (done.returncode, "no memory store found" in done.stderr) == (2, True)


def test_a_commit_is_not_held_up_by_it(repo, home):
    assert repo.write({"CLAUDE.md": "Be brief.\n"}).commit().findings("--tracked") == []
    assert repo.findings("--tracked", "--home") == DEAD


def test_since_reports_what_the_change_broke(repo, home):
    assert (repo.findings("--since", "HEAD"), repo.findings("--since", "HEAD~")) == ([], DEAD)


def test_stale_and_report_show_the_evidence(repo, home):
    repo.write(memory("a"))
    [row] = repo.json("stale", "--home")["memories"]
    assert (row["name"], [(one["path"], one["change"]) for one in row["drift"]]) == (
        "feeds",
        [("src/parser.py", "deleted")],
    )
    for arguments, is_shown in (((), False), (("--home",), True)):
        assert repo.run("report", "-o", "report.html", *arguments).returncode == 0
        assert ("src/parser.py" in repo.read("report.html")) == is_shown


def test_without_a_date_of_its_own_the_files_time_counts(repo, home):
    repo.write(saved(home, "feeds", body="See `src/parser.py`."))
    assert repo.findings() == []
    os.utime(home / "feeds.md", (0, 1779364800))  # 2026-05-21
    assert repo.findings("--no-cache") == repo.findings() == ["dead-path feeds.md:7"]


def test_asking_for_memory_that_is_not_there_is_an_error(repo):
    done = repo.write(memory("a")).run("check", "--home")
    assert (done.returncode, str(home_of(repo.root)) in done.stderr) == (2, True)


def test_a_moved_folder_is_still_claude_codes(repo, tmp_path):
    folder = tmp_path / "notes"
    repo.write(setting(f"{os.environ['CLAUDE_CONFIG_DIR']}/settings.json", folder), home_index(folder, "Tea"))
    repo.write(page(f"{folder}/Tea.md", "name: Likes Tea", "description: A thing", "type: user"))
    result = repo.json("check")
    assert ([store["dialect"] for store in result["stores"]], result["findings"]) == (["claude"], [])


def test_a_symlink_into_the_project_is_one_store(repo):
    home_of(repo.root).parent.mkdir(parents=True)
    home_of(repo.root).symlink_to(repo.root / "memory")
    repo.write(memory("a", "depends-on: gone")).commit()
    assert repo.findings("--home") == ["missing-dependency reference_a.md:5"]


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_strangers_settings_lead_nowhere(repo, tmp_path, name):
    repo.write(setting(f".claude/{name}", tmp_path)).commit()
    assert home_memory(str(repo.root)) == str(home_of(repo.root))
    home_of(repo.root).parent.mkdir(parents=True)
    assert home_memory(str(repo.root)) == str(tmp_path)


def test_the_users_own_local_settings_count(repo, tmp_path):
    repo.commit().write(setting(".claude/settings.local.json", tmp_path))
    assert home_memory(str(repo.root)) == str(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{",
        b"\xff",
        "[" * 100_000,
        '{"autoMemoryDirectory": 1}',
        '{"autoMemoryDirectory": "/\\u0000"}',
    ],
    ids=range(7),
)
def test_damaged_settings_are_passed_over(repo, text):
    repo.write({f"{os.environ['CLAUDE_CONFIG_DIR']}/settings.json": text})
    assert home_memory(str(repo.root)) == str(home_of(repo.root))


def test_slugs():
    assert slug_of("/w/my_repo.é🔥") == "-w-my-repo----"
    assert slug_of("/" + "a" * 200) != slug_of("/" + "a" * 201)


def test_it_can_be_verified_and_retired(repo, home):
    repo.write(memory("a"))
    assert repo.run("verify", home / "feeds.md").returncode == 0
    text = repo.read(home / "feeds.md")
    assert ("last-verified" in text, repo.run("retire", home / "feeds.md").returncode) == (True, 0)
    assert (repo.read(home / ".retired/feeds.md"), "feeds" in repo.read(home / "MEMORY.md")) == (text, False)


def test_tracked_says_that_the_only_memory_is_at_home(repo):
    home = home_of(repo.root)
    done = repo.commit().write(saved(home, "a"), home_index(home, "a")).run("check", "--tracked")
    assert done.returncode == 2
    assert "add --home" in done.stderr
    assert repo.run("check", "--tracked", "--home").returncode == 0
