"""An instruction file that is a symlink is read from where it really is."""

import pytest

from kit import memory, page


@pytest.mark.parametrize("flags", [(), ("--tracked",)])
def test_its_paths_start_at_the_real_file(repo, flags):
    repo.write({"ai/main.md": "@one.md [x](one.md)\n@two.md\n", "ai/one.md": "", "two.md": ""})
    (repo.root / "CLAUDE.md").symlink_to("ai/main.md")
    assert repo.commit().findings(*flags) == ["broken-import CLAUDE.md:2"]
    assert repo.json("check")["findings"][0]["help"] == "did you mean `@../two.md`?"


@pytest.mark.parametrize("flags", [(), ("--tracked",)])
def test_a_linked_folder_of_rules(repo, flags):
    repo.write(page("shared/a.md", "globs: x", body="@../x.md"), {"x.md": "", ".claude/settings.json": "{}"})
    (repo.root / ".claude/rules").symlink_to("../shared")
    assert repo.commit().findings(*flags) == ["misspelled-field a.md:2"]


@pytest.mark.parametrize(
    "command", [("mv", "a", "memory/reference_b.md"), ("check", "--fix", "--unsafe-fixes")]
)
def test_a_rename_rewrites_it_once(repo, command):
    repo.write(page("memory/b.md", "name: a", "description: d", "type: reference"), memory("z"))
    repo.write({"ai/main.md": "@../memory/b.md\n"})
    (repo.root / "CLAUDE.md").symlink_to("ai/main.md")
    assert repo.commit().run(*command).returncode == 0
    assert repo.read("ai/main.md") == "@../memory/reference_b.md\n"
