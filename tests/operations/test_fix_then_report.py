"""What `--fix` reports afterwards is what the next check finds."""

from kit import page


def test_a_renamed_memory_keeps_its_findings(repo):
    memory = page("memory/a.md", "name: a", "description: d", "type: reference", body="Tune `MAX_RETRIES`.")
    repo.write(memory, {"src/feed.py": "MAX_RETRIES = 3\n"}).commit("2026-05-20")
    repo.write({"src/feed.py": "\n"}).commit("2026-05-25")
    after_fixes = repo.findings("--fix", "--unsafe-fixes", infos=True)
    assert after_fixes == repo.findings(infos=True) == ["dead-symbol reference_a.md:6"]
