"""The documents of a store as they were last read, kept in the user's cache folder.

A document is used again only if its file's bytes have the same digest, so no timestamp is trusted. Whatever
goes wrong here, the files are simply read again.
"""

import os
from contextlib import suppress
from functools import cache
from zlib import crc32

import msgspec
from msgspec import Struct

from memlint.dialects.dialect import Profile
from memlint.model.document import Document
from memlint.model.version import VERSION
from memlint.system.reading import digest
from memlint.system.resources import resource_folder


class Cached(Struct, array_like=True):
    profile: Profile
    documents: list[Document]


def read_cache(store: str) -> Cached | None:
    with suppress(OSError, msgspec.DecodeError), open(_cache_file(store), "rb") as file:
        data = memoryview(file.read())
        if data[:4] == _checksum(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=Cached)
    return None


def write_cache(store: str, profile: Profile, documents: list[Document]) -> None:
    kept = [document for document in documents if document.digest and not document.holds_secret]
    path = _cache_file(store)
    draft = f"{path}.{os.getpid()}"
    try:
        data = msgspec.msgpack.encode(Cached(profile, kept))
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.writelines([_checksum(data), data])
        os.replace(draft, path)
    except (OSError, UnicodeError):
        with suppress(OSError):
            os.unlink(draft)


def _checksum(data: bytes | memoryview) -> bytes:
    return crc32(data, _code_stamp()).to_bytes(4)


@cache
def _code_stamp() -> int:
    """Changes with what reads a file: memlint's version, and its own files in an install from a checkout."""
    package = os.path.dirname(os.path.dirname(__file__))
    folders = [os.path.join(package, name) for name in ("model", "parse", "schema", "dialects", "rules")]
    entries = (entry for folder in [*folders, resource_folder("grammar")] for entry in os.scandir(folder))
    times = sorted(entry.stat().st_mtime_ns for entry in entries if entry.is_file())
    return crc32(f"{VERSION} {times}".encode())


def _cache_file(store: str) -> str:
    return os.path.join(_cache_folder(), digest(os.fsencode(store)).hex())


def _cache_folder() -> str:
    if folder := os.environ.get("MEMLINT_CACHE_DIR"):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("memlint", appauthor=False)
