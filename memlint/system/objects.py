"""Read git's objects one at a time, through one process."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from memlint.system.git import Git
from memlint.system.reading import MAX_FILE_SIZE

if TYPE_CHECKING:
    from subprocess import Popen


class Objects:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: Popen[bytes] | None = None
        # In a partial clone, the ids of the objects that it has.
        self._present: set[str] | None = None
        # The ids that were asked for, and that this clone lacks.
        self.lacking: set[str] = set()

    def read(self, blob: str) -> bytes | None:
        """Give a file's content by its id. None if this clone lacks it, or it is huge."""
        size = self._ask(blob) if self._present is None or blob in self._present else None
        if size is None:
            self.lacking.add(blob)
        return self._content(size)

    def find(self, commit: str, path: str) -> str | None:
        """Give the id of a commit's file, or of its folder if `path` ends in `/`."""
        folder, _, name = path.rstrip("/").rpartition("/")
        # Asking for the folder needs no file's content, which a partial clone lacks.
        tree = self._content(None if "\n" in folder else self._ask(f"{commit}:{folder}")) or b""
        for mode in (b"40000",) if path.endswith("/") else (b"100644", b"100755", b"120000"):
            entry = b"%b %b\0" % (mode, name.encode())
            if (at := tree.find(entry)) >= 0:
                return tree[at + len(entry) :][: len(commit) // 2].hex()
        return None

    def close(self) -> None:
        if self._process:
            with suppress(OSError):
                self._process.communicate()
            self._process = None

    def _ask(self, name: str) -> int | None:
        """Ask for an object, and give its size."""
        process = self._process = self._process or self._git.start("cat-file", "--batch", quiet=True)
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(f"{name}\n".encode())
            process.stdin.flush()
        header = process.stdout.readline().split()
        if not header:
            # A partial clone ends the process at each object that it would have to fetch.
            self.close()
            if self._present is None:
                everything = ("--batch-check=%(objectname)", "--batch-all-objects", "--unordered")
                self._present = set(self._git.run("cat-file", *everything).decode().split())
            return None
        return int(header[-1]) if header[-1].isdigit() else None

    def _content(self, size: int | None) -> bytes | None:
        if size is None:
            return None
        assert self._process and self._process.stdout
        output = self._process.stdout
        if size <= MAX_FILE_SIZE:
            return output.read(size + 1)[:-1]
        for done in range(0, size + 1, MAX_FILE_SIZE):
            output.read(min(MAX_FILE_SIZE, size + 1 - done))
        return None
