"""Running git so that no setting changes its answer. Nothing here writes to a repository or fetches."""

from __future__ import annotations

import os
from collections.abc import Container
from contextlib import suppress
from typing import TYPE_CHECKING

from memlint.model.errors import MemlintError
from memlint.system.paths import join, shown, upward, working_folder

if TYPE_CHECKING:
    from subprocess import Popen

# A hook sets these for its own repository, relative to the working folder.
_LOCATIONS = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_UNWANTED = (
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
    *("GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF"),
)
_SETTINGS = (
    *("core.quotePath=false", "color.ui=false", "i18n.logOutputEncoding=UTF-8"),
    *("log.showSignature=false", "log.follow=false", "log.showRoot=true", "log.mailmap=false"),
    *("diff.relative=false", "diff.noprefix=false", "diff.mnemonicPrefix=false", "diff.algorithm=myers"),
    *(
        "diff.renames=true",
        "diff.renameLimit=2000",
        f"diff.orderFile={os.devnull}",
        "diff.interHunkContext=0",
    ),
    *("grep.lineNumber=false", "grep.column=false", "grep.fullName=true", "submodule.recurse=false"),
    # Where git is too old for GIT_NO_LAZY_FETCH, this keeps a partial clone from fetching.
    "protocol.allow=never",
)
REFETCH = "fetch them with `git fetch --refetch --no-filter`, or clone without `--filter`"
DEEPEN = (
    "fetch the history with `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
)


class GitError(MemlintError):
    pass


def git_root(folder: str) -> str | None:
    return next((above for above in upward(folder) if is_repository(above)), None)


def is_installed() -> bool:
    return any(
        os.path.isfile(join(folder, name)) for folder in os.get_exec_path() for name in ("git", "git.exe")
    )


def is_repository(folder: str) -> bool:
    return os.path.isfile(join(folder, ".git")) or os.path.isfile(join(folder, ".git/HEAD"))


class Git:
    def __init__(self, root: str) -> None:
        self.root = root
        self._started: dict[tuple[str, ...], Popen[bytes]] = {}

    def run(self, *arguments: str, stdin: bytes = b"", ok: Container[int] = (0,)) -> bytes:
        """Run a git command, and give its output. `ok` holds the exit statuses that are no failure."""
        with self._started.pop(arguments, None) or self.start(*arguments) as process:
            output, errors = process.communicate(stdin)
        if process.returncode not in ok:
            reason = errors.decode(errors="replace").strip().removeprefix("fatal: ")
            if "promisor" in reason:
                raise GitError(f"this partial clone lacks some old files: {REFETCH}")
            raise GitError(f"git {arguments[0]} failed in {shown(self.root)}: {reason}")
        return output

    def prepare(self, *arguments: str) -> None:
        """Start a command that `run` will be asked for, so that git works while memlint does."""
        with suppress(GitError):
            self._started[arguments] = self._started.get(arguments) or self.start(*arguments)

    def __del__(self) -> None:
        for process in self._started.values():
            with process:
                process.kill()

    def __reduce__(self) -> tuple[type[Git], tuple[str]]:
        return Git, (self.root,)

    def start(self, *arguments: str, quiet: bool = False) -> Popen[bytes]:
        """Start a git command, with pipes to it. `quiet` discards what it writes to standard error."""
        from subprocess import DEVNULL, PIPE, Popen

        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        try:
            return Popen(
                ["git", *settings, *arguments],
                cwd=self.root,
                env=self._environment(),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL if quiet else PIPE,
            )
        except OSError as error:
            raise GitError(f"git cannot be run: {error.strerror}") from None

    def fields(self, *arguments: str, stdin: bytes = b"", ok: Container[int] = (0,)) -> list[str]:
        """Run a command that was given `-z`, and split its output."""
        return os.fsdecode(self.run(*arguments, stdin=stdin, ok=ok)).split("\0")[:-1]

    def blobs(self, names: list[str]) -> dict[str, bytes]:
        """Read objects by id or as `COMMIT:PATH`. One that this clone lacks is left out."""
        found: dict[str, bytes] = {}
        while names:
            # A partial clone ends the batch at the first object that it would have to fetch.
            asked = os.fsencode("".join(f"{name}\n" for name in names))
            output = self.run("cat-file", "--batch", stdin=asked, ok=(0, 128))
            at = answered = 0
            while (start := output.find(b"\n", at) + 1) and answered < len(names):
                size = output[at:start].split()[-1]
                at = start
                if size.isdigit():
                    found[names[answered]] = output[start : start + int(size)]
                    at += int(size) + 1
                answered += 1
            names = names[answered + 1 :]
        return found

    def _environment(self) -> dict[str, str]:
        environment = {name: value for name, value in os.environ.items() if name not in _UNWANTED}
        for name in environment.keys() & _LOCATIONS:
            location = environment.pop(name)
            if git_root(working_folder()) == self.root:
                environment[name] = os.path.abspath(location)
        return environment | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
