import os
import subprocess

import pytest

from kit import MEMLINT, index, memory


@pytest.mark.parametrize("in_git", [True, False])
def test_writers_take_turns_from_any_folder(repo, tmp_path_factory, in_git):
    repo.write(memory("a"), index("- [A](reference_a.md)"))
    if in_git:
        repo.commit()
    store = repo.root / "memory"
    runs = [
        subprocess.Popen(
            [*MEMLINT, "new", "reference", f"t{at}", "--description", "A topic", "--store", store],
            cwd=folder,
            env=os.environ | {"TMPDIR": str(tmp_path_factory.mktemp("own"))},
            stdout=subprocess.DEVNULL,
        )
        for at, folder in enumerate([repo.root, store, repo.root.parent] * 2)
    ]
    assert [run.wait() for run in runs] == [0] * 6
    assert repo.read("memory/MEMORY.md").count("\n") == 7
    assert len(list(store.iterdir())) == 8
