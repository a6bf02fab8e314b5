"""From the lists of stores' files to stores. Each file is taken from what is already known, or else read."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from memlint.dialects import DIALECTS
from memlint.dialects.dialect import FileSettings
from memlint.discovery.store_files import ScatteredFiles, StoreFiles
from memlint.model.document import Document
from memlint.model.store import Store
from memlint.system.pool import in_parallel
from memlint.system.reading import UnreadableError, digest
from memlint.system.tree import Tree
from memlint.workspace.cache import StoreCache
from memlint.workspace.jobs import Job, do_jobs
from memlint.workspace.options import LoadOptions
from memlint.workspace.store_settings import StoreSettings

_SAMPLE = 16
# The time to hash a file, as a share of the time to check it.
_HASHING = 0.1


class StoreRecord(Struct, frozen=True):
    """All that a workspace holds of one store."""

    files: StoreFiles
    settings: FileSettings
    store: Store

    @property
    def is_scattered(self) -> bool:
        return isinstance(self.files, ScatteredFiles)

    @property
    def types(self) -> set[str]:
        """Those that the dialect has, that are configured, and that are in use."""
        in_use = {document.type for document in self.store.documents if document.type}
        return {*self.store.policy.staleness_days, *self.settings.types, *in_use}


def load_stores(stores: list[StoreFiles], tree: Tree, options: LoadOptions) -> list[StoreRecord]:
    """Read stores, which come parents first.

    A file is read as its store's dialect has it, and the dialect depends on all the files. So it is guessed
    from the cache or a sample, and in the rare case that the files say otherwise they are read again.
    """
    readers: dict[StoreFiles | None, _StoreReader] = {}
    for files in stores:
        if options.keep_texts:
            tree.keep(f"{files.path}/{path}" for path, problem in files.members.items() if not problem)
        readers[files] = _StoreReader(files, options, readers.get(files.parent))
    _complete(list(readers.values()), tree, options)
    _complete([reader for reader in readers.values() if reader.reconsider()], tree, options)
    for reader in readers.values():
        if reader.cache:
            reader.cache.update(reader.file_settings, reader.documents.values())
    return [reader.finish() for reader in readers.values()]


def reload_stores(
    stores: Iterable[tuple[StoreFiles, StoreRecord]],
    tree: Tree,
    changed: Collection[str],
    options: LoadOptions,
) -> list[StoreRecord]:
    """Read stores in another tree, each given with its earlier record. Only `changed` files are read."""
    readers = []
    for files, earlier in stores:
        reader = _StoreReader(files, replace(options, dialect=earlier.store.dialect, cache=False), None)
        # Another `.memory-config.json` may change how every file is read.
        if reader.file_settings == replace(earlier.settings, folder=reader.file_settings.folder):
            folder, others = earlier.store.path, set(files.others)
            reader.documents = {one.path: one for one in earlier.store.documents if one.path in files.members}
            reader.documents.update((one.path, one) for one in earlier.store.others if one.path in others)
            for path in changed:
                if path.startswith(f"{folder}/"):
                    reader.documents.pop(path[len(folder) + 1 :], None)
        readers.append(reader)
    _complete(readers, tree, options)
    return [reader.finish() for reader in readers]


class _StoreReader:
    def __init__(self, files: StoreFiles, options: LoadOptions, parent: _StoreReader | None) -> None:
        self.files = files
        self.settings = StoreSettings(files, options.dialect, options.schema)
        self.documents: dict[str, Document] = {}
        self._parent = parent
        # The nested stores that take this one's dialect, and so have a say in it.
        self._heirs: list[_StoreReader] = []
        if parent and not self.settings.set_dialect:
            parent._heirs.append(self)
        kind = files.dialect.name if isinstance(files, ScatteredFiles) else ""
        self.cache = StoreCache(files.path + kind) if options.cache else None
        digests = self._read_cache(self.cache) if self.cache and self.cache.exists() else {}
        cached = self.cache.settings if self.cache else None
        guess = self._given_dialect() or (cached.dialect if cached else self._sampled_dialect())
        self.file_settings = self.settings.for_files(guess)
        if self.cache and cached == self.file_settings:
            self.documents = {
                one.path: one
                for one in self.cache.documents
                if digests.get(one.path) == one.digest
                and (one.role != "other") == (one.path in files.members)
            }

    def reconsider(self) -> bool:
        """Start over if the dialect was guessed wrong."""
        dialect = self._given_dialect() or self.settings.detect(self._traits())
        if dialect == self.file_settings.dialect:
            return False
        self.file_settings, self.documents = self.settings.for_files(dialect), {}
        return True

    def finish(self) -> StoreRecord:
        files, dialect = self.files, DIALECTS[self.file_settings.dialect]
        store = Store(
            files.path,
            files.project.root,
            dialect.name,
            dialect.policy,
            list(map(self.documents.__getitem__, files.members)),
            files.project.config,
            files.cards,
            self.settings.registries,
            self.settings.schema,
            list(map(self.documents.__getitem__, files.others)),
        )
        return StoreRecord(files, self.file_settings, store)

    def _traits(self) -> list[int]:
        own = [document.traits for document in self.documents.values()]
        return own + [traits for heir in self._heirs for traits in heir._traits()]

    def _given_dialect(self) -> str | None:
        return self.settings.set_dialect or (self._parent.file_settings.dialect if self._parent else None)

    def _readable(self) -> list[str]:
        return [path for path, problem in self.files.members.items() if not problem]

    def _sampled_dialect(self) -> str:
        paths = self._readable()
        sample = paths[:: len(paths) // _SAMPLE + 1]
        return self.settings.detect(self.files.project.traits(f"{self.files.path}/{path}") for path in sample)

    def _read_cache(self, cache: StoreCache) -> dict[str, bytes]:
        """Decode the cache while workers hash the files, and give the digests."""
        paths = self._readable() + self.files.others
        work = partial(_digests, self.files.project.tree, self.files.path)
        return dict(
            zip(paths, in_parallel(work, paths, bytes, weight=_HASHING, meanwhile=cache.read), strict=True)
        )


def _digests(tree: Tree, folder: str, paths: list[str]) -> list[bytes]:
    digests = []
    for path in paths:
        try:
            digests.append(digest(tree.read(f"{folder}/{path}")))
        except UnreadableError:
            digests.append(b"")
    return digests


def _complete(readers: list[_StoreReader], tree: Tree, options: LoadOptions) -> None:
    """Check the files that are still lacking, all stores' together, so that many small ones share a pool."""
    lacking = [one for one in readers if len(one.documents) < len(one.files.members) + len(one.files.others)]
    jobs: list[Job] = []
    for number, reader in enumerate(lacking):
        known, files = reader.documents, reader.files
        jobs += [
            (number, path, problem, False) for path, problem in files.members.items() if path not in known
        ]
        jobs += [(number, path, None, True) for path in files.others if path not in known]
    stores = [(one.files.path, one.file_settings, one.files.project.config.rule) for one in lacking]
    for job, document in zip(jobs, do_jobs(tree, stores, jobs, options), strict=True):
        lacking[job[0]].documents[job[1]] = document
