"""Inside memlint a path is a string: absolute, with symlinked folders resolved, and with `/`."""

import os
from collections.abc import Iterator
from functools import lru_cache


def real(path: str | os.PathLike[str]) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def absolute(path: str | os.PathLike[str]) -> str:
    """Like `real`, but a file that is a symlink stays itself."""
    if os.path.isdir(path):
        return real(path)
    folder, name = os.path.split(os.path.abspath(path))
    return join(real(folder), name)


def join(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}"


def parent(path: str) -> str:
    return os.path.dirname(path)


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(join(folder, ""))


def upward(folder: str, top: str | None = None) -> Iterator[str]:
    """`folder` and each folder above it, as far as `top`."""
    yield folder
    while folder != top and parent(folder) != folder:
        folder = parent(folder)
        yield folder


@lru_cache(maxsize=4096)
def _relative_folder(folder: str, start: str) -> str:
    try:
        return os.path.relpath(folder, start).replace(os.sep, "/")
    except ValueError:  # another drive
        return folder


def relative(path: str, start: str) -> str:
    inside = join(start, "")
    if path.startswith(inside) and path != inside:
        return path[len(inside) :]
    if within(start, path):
        return _relative_folder(path, start)
    folder, _, name = path.rpartition("/")
    return f"{_relative_folder(folder or '/', start)}/{name}"


def working_folder() -> str:
    return _real_folder(os.getcwd())


_real_folder = lru_cache(real)


def shown(path: str) -> str:
    """A path as the user should see it: relative to the working folder, and printable as UTF-8."""
    return printable(relative(absolute(path) if not os.path.isabs(path) else path, working_folder()))


def printable(text: str) -> str:
    """Text that may hold a file's name, whose bytes need not be UTF-8."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode(errors="replace")
