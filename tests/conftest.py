import os

import pytest
from hypothesis import HealthCheck, settings

from kit import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(tmp_path_factory, monkeypatch):
    """No test sees the user's cache, git settings or colours."""
    for name in list(os.environ):
        if name.startswith(("GIT_", "GITHUB_", "CLAUDE_")) or name in ("FORCE_COLOR", "NO_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MEMLINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path_factory.mktemp("home") / ".claude"))
    # The writers' locks are there, and tests that run side by side must not wait for each other.
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setattr("tempfile.tempdir", None)
    monkeypatch.setenv("MEMLINT_DEBUG", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty folder, which is also the working folder. It becomes a git repository on its first commit."""
    root = tmp_path.resolve() / "repo"
    root.mkdir()
    monkeypatch.chdir(root)
    return Repo(root)
