"""A git repository at one version: its work tree, what is staged, or a commit.

Paths here are relative to its root. Every answer is asked of git once, on first use.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property

from memlint.system.git import DEEPEN, Git, GitError, is_repository
from memlint.system.history import History
from memlint.system.paths import join

WORK_TREE, STAGED = "work tree", "staged"
SYMLINK, _SUBMODULE = "120000", "160000"

_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")

# By path: a file's mode and the id of its content.
Entries = dict[str, tuple[str, str]]


class Repository:
    def __init__(self, root: str, version: str = WORK_TREE, work_tree: Repository | None = None) -> None:
        """`version` is `WORK_TREE`, `STAGED` or a commit's id. `at` gives another version."""
        self.root = root
        self.version = version
        self.work_tree = work_tree or self
        self.git: Git = work_tree.git if work_tree else Git(root)
        self.history: History = work_tree.history if work_tree else History(self.git)

    def at(self, version: str) -> Repository:
        return self.work_tree if version == WORK_TREE else Repository(self.root, version, self.work_tree)

    def prepare(self, *, searching: bool, uses_cache: bool) -> None:
        """Set git to work on what a run is about to ask."""
        if searching and self.version == WORK_TREE:
            self.git.prepare(*_IGNORED)
        if uses_cache and self.history.was_needed():
            self.history.prepare()

    @property
    def is_commit(self) -> bool:
        return self.version not in (WORK_TREE, STAGED)

    @property
    def head(self) -> str | None:
        """The last commit of this version. None before the first commit."""
        return self.version if self.is_commit else self.history.head

    @cached_property
    def paths(self) -> frozenset[str]:
        """Every file of this version. In the work tree that includes untracked ones, unless ignored."""
        if self.version != WORK_TREE:
            return frozenset(self.entries)
        # A sparse checkout's absent files do not count as deleted.
        tagged = self.git.fields(
            "ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard"
        )
        deleted = {line[2:] for line in tagged if line[0] == "R"}
        return frozenset({line[2:].rstrip("/") for line in tagged} - deleted)

    @cached_property
    def entries(self) -> Entries:
        """What git stores for this version. For the work tree, that is what is staged."""
        if not self.is_commit:
            return self.work_tree._index[0]
        rows = (line.split("\t", 1) for line in self.git.fields("ls-tree", "-rz", self.version))
        return {path: (about[:6], about.rpartition(" ")[2]) for about, path in rows}

    @cached_property
    def not_on_disk(self) -> set[str]:
        """The files of this version that the work tree lacks, or may have with other bytes."""
        if self.version == WORK_TREE:
            return set()
        staged, edited = self.work_tree._index
        differing = {path for path, _ in self.entries.items() - staged.items()} if self.is_commit else set()
        return {
            path for path in differing | (edited & self.entries.keys()) if self.entries[path][0] != _SUBMODULE
        }

    @cached_property
    def ignored(self) -> set[str]:
        """The ignored files and folders that are on disk. What lies in such a folder is not listed."""
        if self.work_tree is not self:
            return self.work_tree.ignored
        names = self.git.fields(*_IGNORED)
        return {name.rstrip("/") for name in names}

    def is_out_of_sight(self, path: str) -> bool:
        """Whether git has the path, or a submodule around it, and the checkout leaves that out on purpose."""
        entries, parts = self.entries, path.split("/")
        around = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
        if submodule := next((one for one in around if entries.get(one, ("",))[0] == _SUBMODULE), None):
            return not is_repository(join(self.root, submodule))
        return path in entries and path in self.paths

    def would_ignore(self, paths: Collection[str]) -> set[str]:
        """Pick the paths that git ignores, whether or not they exist."""
        asked = os.fsencode("".join(f"./{path}\0" for path in paths))
        # It stops with 128 at a path behind a symlink, having answered for those before.
        found = (
            self.git.fields("check-ignore", "-z", "--no-index", "--stdin", stdin=asked, ok=(0, 1, 128))
            if paths
            else []
        )
        return {path.removeprefix("./") for path in found}

    def stored(self, paths: list[str]) -> dict[str, bytes]:
        """Read files from git, as a checkout would write them. One that this clone lacks is left out."""
        blobs = self.git.blobs([self.entries[path][1] for path in paths])
        found = {path: blobs[blob] for path in paths if (blob := self.entries[path][1]) in blobs}
        asked = os.fsencode("".join(f"{path}\0" for path in found))
        answers = self.git.fields(
            "check-attr", "-z", "--stdin", "filter", "working-tree-encoding", stdin=asked
        )
        for path in {
            path for path, value in zip(answers[::3], answers[2::3], strict=True) if value != "unspecified"
        }:
            with suppress(GitError):
                found[path] = self.git.run("cat-file", "--filters", f"--path={path}", self.entries[path][1])
        return found

    def has_committed(self, path: str, data: bytes) -> bool:
        """Tell whether the last commit has this content at `path`, so that git can bring it back."""
        if self.head is None or path.startswith("../"):
            return False
        stored = self.git.run("rev-parse", "--quiet", "--verify", f"{self.head}:{path}", ok=(0, 1))
        return stored == self.git.run("hash-object", "--stdin", f"--path={path}", stdin=data)

    def files_with(self, words: Iterable[str], *pathspecs: str) -> list[str]:
        """List the text files that hold any of the words, in the work tree or as staged."""
        where = {WORK_TREE: "--untracked", STAGED: "--cached"}[self.version]
        options = ("-I", "--no-color", "-lzF", "-f", "-", where, "--", *pathspecs)
        return self.git.fields("grep", *options, stdin=os.fsencode("\n".join(words)), ok=(0, 1))

    def submodules(self) -> list[Repository]:
        """Those that are checked out, each at the version that this one has of it."""
        return [
            Repository(folder).at(commit if self.is_commit else self.version)
            for folder, commit in self._pinned().items()
            if is_repository(folder)
        ]

    def absent_submodules(self) -> list[str]:
        """The absolute paths of those that are not checked out."""
        return [folder for folder in self._pinned() if not is_repository(folder)]

    def _pinned(self) -> dict[str, str]:
        if not os.path.exists(join(self.root, ".gitmodules")):
            return {}
        return {
            join(self.root, path): commit
            for path, (mode, commit) in self.entries.items()
            if mode == _SUBMODULE
        }

    def fork_point(self, ref: str) -> str:
        """Find the commit at which `HEAD` forked from `ref`."""
        history = self.history
        commit = history.find_commit(ref)
        if commit is None and history.is_shallow:
            raise GitError(f"this shallow clone has no commit `{ref}`: {DEEPEN}")
        if commit is None:
            raise GitError(f"git knows no commit `{ref}`: check the spelling, or fetch it first")
        if history.head in (None, commit):
            return commit
        # While a merge is being made, both of its sides are the past.
        sides = filter(None, (history.head, history.find_commit("MERGE_HEAD")))
        base = self.git.run("merge-base", commit, *sides, ok=(0, 1)).decode().strip()
        if not base and history.is_shallow:
            raise GitError(
                f"this shallow clone does not reach back to where it forked from `{ref}`: {DEEPEN}"
            )
        return base or commit

    def renames_since(self, commit: str) -> dict[str, str]:
        """Map the path that each renamed file had at `commit` to the one that it has in this version."""
        cached = ["--cached"] if self.version == STAGED else []
        # Where a partial clone lacks a file to compare, the rename goes unseen.
        fields = self.git.fields("diff-index", "-z", "-M", "--diff-filter=R", *cached, commit, ok=(0, 128))
        return dict(zip(fields[1::3], fields[2::3], strict=False))

    @cached_property
    def _index(self) -> tuple[Entries, set[str]]:
        """What is staged, and which of those files the work tree may have otherwise."""
        entries: Entries = {}
        edited = set()
        for line in self.git.fields("ls-files", "-z", "-v", "--stage", "--cached", "--modified"):
            about, _, path = line.partition("\t")
            # Any other tag marks a file as edited, unmerged, left out of a sparse checkout or not watched.
            if about[0] != "H":
                edited.add(path)
            entries[path] = about[2:8], about[9:-2]
        if edited:
            for intended in self.git.fields("diff-files", "-z", "--name-only", "--diff-filter=A"):
                entries.pop(intended, None)  # `git add -N` stages nothing
        return entries, edited
