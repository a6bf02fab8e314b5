"""The documents of a store as they were last read, kept in the user's cache folder.

A document is used again only if its file's bytes have the same digest, so no timestamp is trusted. Whatever
goes wrong here, the files are simply read again.
"""

import os
from collections.abc import Iterable

from msgspec import Struct

from memlint.dialects.dialect import FileSettings
from memlint.model.document import Document
from memlint.parse.secrets import find_secrets
from memlint.system.cache_folder import cache_folder, cache_name, read_cached, remove_cached, write_cached

# Rewriting a large store's cache takes longer than the edit that calls for it. So up to this share of its
# documents are kept in a second file.
_RECENT_SHARE = 0.02


class _Cached(Struct, array_like=True):
    settings: FileSettings
    documents: list[Document]


class StoreCache:
    def __init__(self, store: str) -> None:
        self._name = cache_name(store)
        self.settings: FileSettings | None = None
        self._settled: list[Document] = []
        self._recent: list[Document] = []

    @property
    def documents(self) -> list[Document]:
        """A file may have two, for two versions of its bytes."""
        return self._settled + self._recent

    def exists(self) -> bool:
        return os.path.exists(os.path.join(cache_folder(), self._name))

    def read(self) -> None:
        if settled := read_cached(self._name, _Cached):
            self.settings, self._settled = settled.settings, settled.documents
            if (recent := read_cached(f"{self._name}.recent", _Cached)) and recent.settings == self.settings:
                self._recent = recent.documents

    def update(self, settings: FileSettings, documents: Iterable[Document]) -> None:
        settled = set(map(id, self._settled))
        kept = [document for document in documents if document.digest and not document.secret_lines]
        if find_secrets("\n".join([document.path for document in kept if id(document) not in settled])):
            kept = [document for document in kept if not find_secrets(document.path)]
        recent = [document for document in kept if id(document) not in settled]
        outdated = len(settled) - (len(kept) - len(recent))
        if settings != self.settings or max(len(recent), outdated) > len(kept) * _RECENT_SHARE:
            write_cached(self._name, _Cached(settings, kept))
            remove_cached(f"{self._name}.recent")
        elif set(map(id, recent)) != set(map(id, self._recent)):
            write_cached(f"{self._name}.recent", _Cached(settings, recent))
