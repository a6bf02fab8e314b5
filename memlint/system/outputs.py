"""Writing a command's output to the file that the user names, without replacing a file of the user's."""

import errno
import os
import re
from contextlib import suppress

from memlint.model.errors import MemlintError
from memlint.system.cache_folder import cache_folder
from memlint.system.git import git_root
from memlint.system.lock import lock_names, locked
from memlint.system.paths import join, parent, real, relative, within, working_folder
from memlint.system.reading import UnreadableError, digest, read_bytes
from memlint.system.repository import Repository
from memlint.system.staging import MAX_WRITTEN_SIZE
from memlint.system.writing import FileChange, write

# How the outputs begin that nobody writes by hand. A compiled schema could be anyone's.
_OPENINGS = {
    "baseline": rb'\s*\{\s*"version":\s*\d+,\s*"findings":',
    "report": rb"(?s)<!doctype html>.{0,2000}<title>Memory report",
    "graph": rb'flowchart LR\r?\n  n0\["|digraph "memory" \{\r?\n  rankdir="LR"'
    rb'|\{\s+"nodes": \[\s+\{\s+"id": "[^"]+\.md"|(?s:<\?xml.{0,1500}attr.name="missing")',
}


def write_output(name: str, data: bytes) -> None:
    """Write the file `name`, which must be new, empty, or an earlier output of the same kind."""
    if os.path.abspath(name).startswith("/dev/") and os.path.exists(name) and not _is_stored(name):
        with open(name, "ab") as device:
            device.write(data)
        return
    path = _resolved(name)
    with locked(lock_names([path])):
        try:
            before = read_bytes(path, MAX_WRITTEN_SIZE) if os.path.lexists(path) else None
        except UnreadableError as error:
            raise MemlintError(f"{name} {error}; nothing was written") from None
        if before is not None and not _is_earlier_output(path, before, data):
            raise MemlintError(
                f"{name} exists, and is no {kind_of_output(data) or 'file'} that memlint wrote:"
                " name another file, or delete it first"
            )
        write([FileChange(path, before, data)], [parent(path)])
        if kind_of_output(data) is None:
            _remember(path, data)


def _is_stored(name: str) -> bool:
    """Tell a file in /dev/shm from /dev/null and /dev/stdout."""
    return os.path.isfile(name) and real(name).startswith("/dev/")


def _resolved(name: str) -> str:
    """Follow symlinks, but not out of the project or, elsewhere, out of the file's folder."""
    written, path = os.path.abspath(name).replace(os.sep, "/"), real(name)
    project = git_root(working_folder()) or working_folder()
    if not within(path, project if within(written, project) else real(parent(written))):
        raise MemlintError(f"{name} leads through a symlink to {path}: to write there, name that path")
    if not os.path.isdir(parent(path)):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    return path


def _is_earlier_output(path: str, before: bytes, after: bytes) -> bool:
    if before == after or os.path.exists(_receipt(path, before)):
        return True
    if not before.strip():
        # An empty memory, index, instruction file or configuration is still one.
        return not path.lower().endswith((".md", ".toml"))
    if kind := kind_of_output(after):
        return kind_of_output(before) == kind
    # It may have been compiled on another machine. Git keeps it in case it was not.
    root = git_root(parent(path))
    opens_alike = _first_words(before) == _first_words(after)
    return bool(opens_alike and root and Repository(root).has_committed(relative(path, root), before))


def kind_of_output(data: bytes) -> str | None:
    """Name the output of memlint's that begins as this does."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    return next((kind for kind, opening in _OPENINGS.items() if re.match(opening, data)), None)


def _first_words(data: bytes) -> list[bytes]:
    """The first line that has more than punctuation."""
    return found[0].split() if (found := re.search(rb"\w.*", data)) else []


def _receipt(path: str, data: bytes) -> str:
    """Name the empty file which records that memlint wrote these bytes there."""
    return join(cache_folder(), f"outputs/{digest(os.fsencode(path) + digest(data)).hex()}")


def _remember(path: str, data: bytes) -> None:
    receipt = _receipt(path, data)
    with suppress(OSError):
        os.makedirs(parent(receipt), exist_ok=True)
        open(receipt, "wb").close()
