"""From sites to stores: each file is taken from what is already known, or else examined."""

from __future__ import annotations

from functools import partial

from msgspec import Struct

from memlint.dialects import DIALECTS
from memlint.dialects.dialect import FileSettings
from memlint.discovery.store_files import StoreFiles
from memlint.model.document import Document
from memlint.model.settings import DialectName
from memlint.model.store import SchemaFile, Store
from memlint.system.pool import Progress, in_parallel
from memlint.system.reading import UnreadableError, digest
from memlint.system.tree import Tree
from memlint.workspace.cache import StoreCache
from memlint.workspace.store_settings import StoreSettings

_SAMPLE = 16
# The time to hash a file, as a share of the time to examine it.
_HASHING = 0.1


class LoadOptions(Struct, frozen=True):
    dialect: DialectName | None = None
    cache: bool = True
    progress: Progress | None = None
    may_spawn: bool = False
    # In place of each store's own.
    schema: SchemaFile | None = None


class Loaded(Struct):
    store: Store
    profile: FileSettings

    @property
    def types(self) -> set[str]:
        """Those that the dialect has, that are configured, and that are in use."""
        in_use = {document.type for document in self.store.documents if document.type}
        return {*self.store.policy.staleness_days, *self.profile.types, *in_use}


def load_stores(sites: list[StoreFiles], tree: Tree, options: LoadOptions) -> list[Loaded]:
    """`sites` come parents first.

    A file is read as its store's dialect has it, and the dialect depends on all the files. So it is guessed
    from the cache or a sample, and in the rare case that the files say otherwise they are read again.
    """
    drafts: dict[StoreFiles | None, _Draft] = {}
    for site in sites:
        drafts[site] = _Draft(site, options, drafts.get(site.parent))
    _complete(list(drafts.values()), tree, options)
    _complete([draft for draft in drafts.values() if draft.reconsider()], tree, options)
    for draft in drafts.values():
        if draft.cache:
            draft.cache.update(draft.profile, draft.documents.values())
    return [draft.finish() for draft in drafts.values()]


def reload_stores(
    sites: list[StoreFiles], tree: Tree, earlier: list[Loaded], changed: set[str], options: LoadOptions
) -> list[Loaded]:
    """The same stores in another tree, in which only the files in `changed` have other bytes."""
    drafts = []
    for site, (store, profile) in zip(sites, ((one.store, one.profile) for one in earlier), strict=True):
        draft = _Draft(site, LoadOptions(profile.dialect, cache=False), None)
        draft.documents = {
            document.path: document
            # Another `.memory-config.json` may change how every file is read.
            for document in (store.documents if draft.profile == profile else ())
            if document.path in site.members and store.path_of(document) not in changed
        }
        drafts.append(draft)
    _complete(drafts, tree, options)
    return [draft.finish() for draft in drafts]


class _Draft:
    def __init__(self, site: StoreFiles, options: LoadOptions, parent: _Draft | None) -> None:
        self.site = site
        self.settings = StoreSettings(site, options.dialect, options.schema)
        self.documents: dict[str, Document] = {}
        self._parent = parent
        # The nested stores that take this one's dialect, and so have a say in it.
        self._heirs: list[_Draft] = []
        if parent and not self.settings.set_dialect:
            parent._heirs.append(self)
        self.cache = StoreCache(site.path) if options.cache else None
        digests = self._read_cache(self.cache) if self.cache and self.cache.exists() else {}
        cached = self.cache.profile if self.cache else None
        guess = self._given_dialect() or (cached.dialect if cached else self._sampled_dialect())
        self.profile = self.settings.profile(guess)
        if self.cache and cached == self.profile:
            self.documents = {
                one.path: one for one in self.cache.documents if digests.get(one.path) == one.digest
            }

    def reconsider(self) -> bool:
        """Start over if the guess was wrong."""
        dialect = self._given_dialect() or self.settings.detect(self._traits())
        if dialect == self.profile.dialect:
            return False
        self.profile, self.documents = self.settings.profile(dialect), {}
        return True

    def finish(self) -> Loaded:
        site, settings, dialect = self.site, self.settings, self.profile.dialect
        documents = list(map(self.documents.__getitem__, site.members))
        store = Store(
            site.path,
            site.project.root,
            dialect,
            DIALECTS[dialect].policy,
            documents,
            site.project.config,
            site.cards,
        )
        store.registries, store.schema = settings.registries, settings.schema
        return Loaded(store, self.profile)

    def _traits(self) -> list[int]:
        own = [document.traits for document in self.documents.values()]
        return own + [traits for heir in self._heirs for traits in heir._traits()]

    def _given_dialect(self) -> DialectName | None:
        return self.settings.set_dialect or (self._parent.profile.dialect if self._parent else None)

    def _sampled_dialect(self) -> DialectName:
        paths = [path for path, problem in self.site.members.items() if not problem]
        sample = paths[:: len(paths) // _SAMPLE + 1]
        return self.settings.detect(self.site.project.traits(f"{self.site.path}/{path}") for path in sample)

    def _read_cache(self, cache: StoreCache) -> dict[str, bytes]:
        """Gives the files' digests, which workers find while the cache is decoded."""
        paths = [path for path, problem in self.site.members.items() if not problem]
        work = partial(_digests, self.site.project.tree, self.site.path)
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


def _complete(drafts: list[_Draft], tree: Tree, options: LoadOptions) -> None:
    """Examine the files that the drafts lack, all stores' together, so that many small ones share a pool."""
    lacking = [draft for draft in drafts if len(draft.documents) < len(draft.site.members)]
    if not lacking:
        return
    # A run that finds everything in the cache never imports the parsers.
    from memlint.workspace.check_files import examine_jobs, unreadable

    jobs = []
    for number, draft in enumerate(lacking):
        for path, problem in draft.site.members.items():
            if problem:
                draft.documents[path] = unreadable(path, problem)
            elif path not in draft.documents:
                jobs.append((number, path))
    work = partial(examine_jobs, tree, [(draft.site.path, draft.profile) for draft in lacking])
    documents = in_parallel(work, jobs, Document, options.progress, may_spawn=options.may_spawn)
    for (number, path), document in zip(jobs, documents, strict=True):
        lacking[number].documents[path] = document
