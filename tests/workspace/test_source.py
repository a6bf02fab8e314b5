import memlint

from kit import memory


def test_a_secret_that_is_saved_after_the_file_was_read_is_still_masked(repo):
    path = repo.write(memory("a")).root / "memory/reference_a.md"
    workspace = memlint.load(path.parent)
    _, document = workspace.find(str(path))
    assert workspace.source(str(path), document) == (path.read_text(), [])
    token = "ghp_" + "k7Qm2Xv9LpR4" * 3
    later = workspace.with_changes({str(path): f"{path.read_text()}{token}\n"})
    text, secrets = later.source(str(path), document)
    assert len(secrets) == 1 and token[4:] not in text
