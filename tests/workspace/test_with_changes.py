from unittest.mock import patch

import memlint
from memlint.discovery.store_files import StoreFiles

from kit import index, memory, page


def labels(workspace):
    return [document.label for _, document in workspace.memories()]


def test_an_edit_to_a_members_text_lists_no_store_again(repo):
    workspace = memlint.load(repo.write(memory("a"), memory("b", "depends-on: [a]")).root)
    renamed = repo.read("memory/reference_a.md").replace("name: a", "name: c")
    with patch.object(StoreFiles, "_walk", side_effect=AssertionError):
        after = workspace.with_changes({"memory/reference_a.md": renamed})
    assert (labels(workspace), labels(after)) == (["a", "b"], ["c", "b"])
    assert labels(after.with_changes({**memory("d"), "memory/reference_b.md": None})) == ["c", "d"]


def test_an_edit_that_makes_a_folder_documentation_takes_it_out_of_the_store(repo):
    repo.write(
        {"MEMORY.md": index("- [a](team/a.md)")["memory/MEMORY.md"]},
        page("team/a.md", "name: a", "description: A thing", "type: user"),
    ).commit()
    workspace = memlint.load(repo.root)
    assert (labels(workspace), labels(workspace.with_changes({"team/a.md": "# A page\n"}))) == (["a"], [])
