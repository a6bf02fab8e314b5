"""What a checkout leaves out on purpose is not missing."""

import pytest

from kit import Repo, index, memory, page, saved

A = "- [A](reference_a.md)"


@pytest.fixture
def with_submodule(repo):
    def add(path, files):
        source = Repo(repo.root.parent / "source").write(files).commit()
        repo.commit().git("-c", "protocol.file.allow=always", "submodule", "add", source.root, path)
        return repo.commit()

    return add


@pytest.mark.parametrize("flags", [(), ("--tracked",)])
def test_a_submodule_that_is_not_checked_out(repo, with_submodule, flags):
    repo.write(
        memory("a", body="[B](team/memory/reference_b.md)"), index(A, "- [B](team/memory/reference_b.md)")
    )
    repo.write(page(".claude/rules/team.md", "paths: memory/team/**/*.md"))
    assert with_submodule("memory/team", memory("b")).findings(*flags) == []
    repo.git("submodule", "deinit", "--all")
    assert repo.findings(*flags) == []


def test_a_link_to_an_ignored_memory_counts_only_in_the_index(repo):
    repo.write(memory("a", body="[P](private/p.md)"), index(A, "- [P](private/p.md)"))
    assert repo.write({".gitignore": "private/"}).commit().findings() == ["index-dead-entry MEMORY.md:2"]


def test_links_within_an_ignored_store_count(repo):
    repo.write(saved(".claude/memory", "a", body="[P](p.md)"), {".gitignore": ".claude/"}).commit()
    assert "broken-link a.md:7" in repo.findings(".claude/memory")


@pytest.mark.parametrize("fragment", [":~:text=wiki", "L3C1-L4C9"])
def test_a_fragment_that_needs_no_anchor(repo, fragment):
    assert repo.write(memory("a", body=f"[B](reference_b.md#{fragment})"), memory("b")).findings() == []
