"""Where memlint keeps what it can work out again. Whatever goes wrong here, that is simply done."""

import os
from contextlib import suppress
from functools import cache
from typing import TypeVar
from zlib import crc32

import msgspec

from memlint.model.version import VERSION
from memlint.system.reading import digest
from memlint.system.resources import resource_folder

T = TypeVar("T")
# The packages whose results are cached.
_CODE = (
    *("model", "parse", "validation", "schema/xmd", "dialects", "rules"),
    *("system", "analysis", "analysis/citations", "analysis/history"),
)


def cache_folder() -> str:
    if folder := os.environ.get("MEMLINT_CACHE_DIR"):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("memlint", appauthor=False)


def cache_name(folder: str) -> str:
    """Name a store's or a repository's file in the cache folder. Its other files add a suffix."""
    return digest(os.fsencode(folder)).hex()


def read_cached(name: str, kind: type[T]) -> T | None:
    """Read a file of the cache folder, if it is whole and this same code wrote it."""
    with suppress(OSError, msgspec.DecodeError), open(os.path.join(cache_folder(), name), "rb") as file:
        data = memoryview(file.read())
        if data[:4] == _checksum(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=kind)
    return None


def write_cached(name: str, value: object) -> None:
    draft = f"{name}.{os.getpid()}"
    folder = cache_folder()
    try:
        data = msgspec.msgpack.encode(value)
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with open(os.path.join(folder, draft), "wb") as file:
            file.writelines([_checksum(data), data])
        os.replace(os.path.join(folder, draft), os.path.join(folder, name))
    except (OSError, UnicodeError):
        remove_cached(draft)


def remove_cached(name: str) -> None:
    with suppress(OSError):
        os.unlink(os.path.join(cache_folder(), name))


def _checksum(data: bytes | memoryview) -> bytes:
    return crc32(data, _code_stamp()).to_bytes(4)


@cache
def _code_stamp() -> int:
    """Changes with memlint's version, with each install, and in a checkout with each of its own files."""
    package = os.path.dirname(os.path.dirname(__file__))
    if os.path.basename(os.path.dirname(package)) == "site-packages":
        return crc32(f"{VERSION} {os.stat(__file__).st_mtime_ns}".encode())
    folders = [*(os.path.join(package, name) for name in _CODE), resource_folder("grammar")]
    entries = (entry for folder in folders for entry in os.scandir(folder))
    times = sorted(entry.stat().st_mtime_ns for entry in entries if entry.is_file())
    return crc32(f"{VERSION} {times}".encode())
