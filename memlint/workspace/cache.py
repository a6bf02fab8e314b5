"""The documents of a store as they were last read, kept in the user's cache folder.

A document is used again only if its file's bytes have the same digest, so no timestamp is trusted. Whatever
goes wrong here, the files are simply read again.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from zlib import crc32

import msgspec
from msgspec import Struct

from memlint.dialects.dialect import FileSettings
from memlint.model.document import Document
from memlint.model.version import VERSION
from memlint.parse.secrets import find_secrets
from memlint.system.cache_folder import cache_folder
from memlint.system.reading import digest
from memlint.system.resources import resource_folder

# Rewriting a large store's cache takes longer than the edit that calls for it. So up to this share of its
# documents are kept in a second file.
_RECENT_SHARE = 0.02


class _Cached(Struct, array_like=True):
    settings: FileSettings
    documents: list[Document]


class StoreCache:
    def __init__(self, store: str) -> None:
        self._path = os.path.join(cache_folder(), digest(os.fsencode(store)).hex())
        self.settings: FileSettings | None = None
        self._settled: list[Document] = []
        self._recent: list[Document] = []

    @property
    def documents(self) -> list[Document]:
        """A file may have two, for two versions of its bytes."""
        return self._settled + self._recent

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def read(self) -> None:
        if settled := _read(self._path):
            self.settings, self._settled = settled.settings, settled.documents
            if (recent := _read(f"{self._path}.recent")) and recent.settings == self.settings:
                self._recent = recent.documents

    def update(self, settings: FileSettings, documents: Iterable[Document]) -> None:
        settled = set(map(id, self._settled))
        kept = [document for document in documents if document.digest and not document.holds_secret]
        if find_secrets("\n".join([document.path for document in kept if id(document) not in settled])):
            kept = [document for document in kept if not find_secrets(document.path)]
        recent = [document for document in kept if id(document) not in settled]
        outdated = len(settled) - (len(kept) - len(recent))
        if settings != self.settings or max(len(recent), outdated) > len(kept) * _RECENT_SHARE:
            _write(self._path, _Cached(settings, kept))
            _remove(f"{self._path}.recent")
        elif set(map(id, recent)) != set(map(id, self._recent)):
            _write(f"{self._path}.recent", _Cached(settings, recent))


def _read(path: str) -> _Cached | None:
    with suppress(OSError, msgspec.DecodeError), open(path, "rb") as file:
        data = memoryview(file.read())
        if data[:4] == _checksum(data[4:]):
            return msgspec.msgpack.decode(data[4:], type=_Cached)
    return None


def _write(path: str, cached: _Cached) -> None:
    draft = f"{path}.{os.getpid()}"
    try:
        data = msgspec.msgpack.encode(cached)
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "wb") as file:
            file.writelines([_checksum(data), data])
        os.replace(draft, path)
    except (OSError, UnicodeError):
        _remove(draft)


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def _checksum(data: bytes | memoryview) -> bytes:
    return crc32(data, _code_stamp()).to_bytes(4)


@cache
def _code_stamp() -> int:
    """Changes with what reads a file: memlint's version, and its own files in an install from a checkout."""
    package = os.path.dirname(os.path.dirname(__file__))
    folders = [
        os.path.join(package, name)
        for name in ("model", "parse", "validation", "schema/xmd", "dialects", "rules")
    ]
    entries = (entry for folder in [*folders, resource_folder("grammar")] for entry in os.scandir(folder))
    times = sorted(entry.stat().st_mtime_ns for entry in entries if entry.is_file())
    return crc32(f"{VERSION} {times}".encode())
