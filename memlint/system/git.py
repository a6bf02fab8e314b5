"""Asking git. Nothing here writes to the repository, its index included."""

import os
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from memlint.model.errors import MemlintError
from memlint.system.paths import join, relative, shown, upward, working_folder

# What memlint may read. Leaving the rest out keeps the answers small in a large repository.
_SUFFIXES = (".md", ".yml", ".yaml", ".json")
_PATHSPECS = [f":(icase)*{suffix}" for suffix in _SUFFIXES]
# A hook sets these for its own repository, relative to the working folder.
_LOCATIONS = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
DEEPEN = (
    "fetch the history with `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
)


class GitError(MemlintError):
    pass


class Change(Struct, frozen=True):
    """A file that the work tree does not have as a commit had it. Paths are absolute."""

    old_path: str
    # Where it is now, if it was not deleted.
    path: str | None
    old_data: bytes


def git_root(folder: str) -> str | None:
    return next((above for above in upward(folder) if _is_repository(above)), None)


def _is_repository(folder: str) -> bool:
    return os.path.isfile(join(folder, ".git")) or os.path.isfile(join(folder, ".git/HEAD"))


class Git:
    def __init__(self, root: str) -> None:
        self.root = root

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        import subprocess

        environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
        environment.pop("GIT_LITERAL_PATHSPECS", None)
        for name in environment.keys() & _LOCATIONS:
            location = environment.pop(name)
            if git_root(working_folder()) == self.root:
                environment[name] = os.path.abspath(location)
        try:
            done = subprocess.run(
                ["git", *arguments],
                cwd=self.root,
                env=environment,
                input=stdin,
                capture_output=True,
                check=False,
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise GitError(f"git {arguments[0]} failed in {shown(self.root)}: {reason}")
        return done.stdout

    def fields(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*arguments)).split("\0")[:-1]

    @cached_property
    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def find_commit(self, ref: str) -> str | None:
        answer = self.run(
            "cat-file", "--batch-check", stdin=os.fsencode(f"{' '.join(ref.split())}^{{commit}}\n")
        )
        commit, *rest = answer.split()
        return commit.decode() if rest[0] == b"commit" and rest[-1].isdigit() else None

    def commit(self, ref: str) -> str:
        if commit := self.find_commit(ref):
            return commit
        if self.is_shallow:
            raise GitError(f"this shallow clone has no commit `{ref}`: {DEEPEN}")
        raise GitError(f"git knows no commit `{ref}`: check the spelling, or fetch it first")

    def tracked(self) -> list[str]:
        return self._absolute(self.fields("ls-files", "-z", "--recurse-submodules"))

    def files_at(self, commit: str) -> list[str]:
        return self._absolute(self.fields("ls-tree", "-rz", "--name-only", commit))

    def pinned(self, commit: str, submodule: str) -> str | None:
        """The commit at which `commit` has the submodule in that folder."""
        entries = self.fields("ls-tree", "-z", commit, "--", f":(literal){relative(submodule, self.root)}")
        return next((entry.split()[2] for entry in entries if entry.split()[1] == "commit"), None)

    def ignored(self) -> set[str]:
        names = self.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return {join(self.root, name.rstrip("/")) for name in names}

    def changes(self, commit: str) -> list[Change]:
        fields = iter(self.fields("diff-index", "-z", "-M", "--diff-filter=DMR", commit, "--", *_PATHSPECS))
        found = []
        for header in fields:
            mode, _, blob, _, status = header.split()
            old_path = join(self.root, next(fields))
            path = join(self.root, next(fields)) if status.startswith("R") else old_path
            if mode.startswith(":100"):
                found.append((old_path, None if status == "D" else path, blob))
        blobs = self._blobs([blob for _, _, blob in found])
        return [Change(old_path, path, next(blobs)) for old_path, path, _ in found]

    def _blobs(self, names: list[str]) -> Iterator[bytes]:
        output = self.run("cat-file", "--batch", stdin="\n".join([*names, ""]).encode())
        at = 0
        for name in names:
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            if not size.isdigit():
                raise GitError(f"this partial clone lacks the old file {name}: clone without `--filter`")
            at = start + int(size) + 1
            yield output[start : at - 1]

    def _absolute(self, names: list[str]) -> list[str]:
        folder = join(self.root, "")
        return [folder + name for name in names if name.lower().endswith(_SUFFIXES)]
