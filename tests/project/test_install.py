"""memlint as users get it: from a wheel, from a git URL, and through pre-commit."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from kit import PROJECT, memory

BROKEN = memory("deploys", "depends-on: [gone]")


def call(*command, cwd=None, check=True):
    # Without PYTHONPATH, nothing of the checkout can stand in for what an install lacks.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The project as a repository of its own, uncommitted changes included."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("memlint", "grammar", "registries"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(PROJECT / name, folder)
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.com")
    for arguments in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=all"]):
        call(*git, *arguments, cwd=folder)
    return folder


def installed(source, folder):
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "bin/python",
        "install",
        "--quiet",
        "--no-compile",
        source,
    )
    return folder / "bin/memlint"


def assert_works(memlint, repo):
    repo.write(BROKEN, memory("hosts", "owner: platform"))
    assert "error[missing-dependency]" in call(memlint, "check", cwd=repo.root, check=False).stdout
    call(memlint, "init", cwd=repo.root)
    call(memlint, "report", "-o", "report.html", cwd=repo.root)
    assert "CREATE TABLE" in call(memlint, "schema", "compile", "governed", "--to", "sqlite").stdout


def test_a_wheel_holds_every_file_and_works(checkout, repo, tmp_path):
    source = shutil.copytree(checkout, tmp_path / "source")
    call(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", source)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    wanted = call("git", "ls-files", "memlint", "grammar", "registries", cwd=checkout).stdout.split()
    assert {f"memlint/{name.removeprefix('memlint/')}" for name in wanted} <= set(
        zipfile.ZipFile(wheel).namelist()
    )
    assert_works(installed(wheel, tmp_path / "environment"), repo)


def test_an_install_from_git_works(checkout, repo, tmp_path):
    assert_works(installed(f"git+{checkout.as_uri()}", tmp_path / "environment"), repo)


def test_pre_commit_refuses_a_deletion_and_fixes_what_it_can(checkout, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    revision = call("git", "rev-parse", "HEAD", cwd=checkout).stdout.strip()

    def use(hook):
        config = f"repos:\n- repo: {checkout}\n  rev: {revision}\n  hooks:\n  - id: {hook}\n"
        repo.write({".pre-commit-config.yaml": config}).git("add", "--all")

    def commit():
        return repo.git("commit", "--message=change", check=False)

    repo.write(memory("deploys", "depends-on: [hosts]"), memory("hosts")).commit()
    use("memlint")
    call(sys.executable, "-m", "pre_commit", "install", cwd=repo.root)
    assert commit().returncode == 0

    # The file stays on disk, untracked, and must not satisfy the dependency.
    repo.git("rm", "--cached", "memory/reference_hosts.md")
    refused = commit()
    assert refused.returncode == 1 and "missing-dependency" in refused.stderr

    repo.write(memory("deploys", "depends-on: [reference_hosts.md]"))
    use("memlint-fix")
    assert commit().returncode == 1
    assert "depends-on: [hosts]" in repo.read("memory/reference_deploys.md")
    repo.git("add", "--all")
    assert commit().returncode == 0
