"""What git knows of a repository's past. All versions of the repository share it."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from memlint.system.cache_folder import cache_folder, cache_name, read_cached, write_cached
from memlint.system.git import Git, GitError

if TYPE_CHECKING:
    from memlint.system.commit_log import CommitLog

_STATUS = (
    *("status", "-z", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=all"),
)


class History:
    def __init__(self, git: Git) -> None:
        self.git = git
        # What the layers above have worked out from this history, and want to keep as long as it lasts.
        self.remembered: dict[str, Any] = {}
        self._log: CommitLog | None = None

    @cached_property
    def head(self) -> str | None:
        return self.find_commit("HEAD")

    @cached_property
    def is_shallow(self) -> bool:
        return self.git.run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def find_commit(self, ref: str) -> str | None:
        asked = os.fsencode(f"{' '.join(ref.split())}^{{commit}}\n")
        commit, *rest = self.git.run("cat-file", "--batch-check", stdin=asked).split()
        return commit.decode() if rest[0] == b"commit" and rest[-1].isdigit() else None

    @cached_property
    def uncommitted(self) -> dict[str, tuple[str, str]]:
        """For each file that is edited, staged or untracked: the id of its content at `HEAD`, and as staged.

        An id is empty where there is no file.
        """
        found: dict[str, tuple[str, str]] = {}
        for line in self.git.run(*_STATUS).decode(errors="replace").split("\0"):
            if line.startswith("# branch.oid "):
                # It comes free here, which saves a process.
                vars(self).setdefault("head", None if line.endswith(")") else line.split()[2])
            elif line.startswith("? "):
                found.setdefault(line[2:], ("", ""))
            elif line.startswith("1 "):
                *_, committed, staged, path = line.split(" ", 8)
                found[path] = (committed if committed.strip("0") else "", staged if staged.strip("0") else "")
            elif line.startswith("u "):
                *_, ours, theirs, path = line.split(" ", 10)
                found[path] = (ours if ours.strip("0") else "", theirs if theirs.strip("0") else ours)
        return found

    def prepare(self) -> None:
        """Set git to work on `uncommitted`."""
        if "uncommitted" not in vars(self):
            self.git.prepare(*_STATUS)

    def was_needed(self) -> bool:
        """Tell whether an earlier run read the history."""
        return os.path.exists(os.path.join(cache_folder(), self.cache_name("log")))

    def cache_name(self, suffix: str) -> str:
        return f"{cache_name(self.git.root)}.{suffix}"

    def log(self, head: str, uses_cache: bool, mask: Callable[[str], str]) -> CommitLog:
        """List the commits that `head` reaches. `mask` takes the secrets out of paths."""
        from memlint.system.commit_log import CommitLog

        known = self._log or (read_cached(self.cache_name("log"), CommitLog) if uses_cache else None)
        log = None
        # A shallow clone may have been deepened since.
        if known and not known.is_shallow:
            # git may have pruned the commit that the known log ends in.
            with suppress(GitError, KeyError):
                log = known if known.head == head else known.moved_to(self.git, head, False, mask)
        log = log or CommitLog().moved_to(self.git, head, self.is_shallow, mask)
        if head == self.head:
            self._log = log
            if uses_cache and log is not known:
                write_cached(self.cache_name("log"), log)
        return log
