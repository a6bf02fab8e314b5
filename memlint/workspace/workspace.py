"""An immutable snapshot of the stores that some paths lead to."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import date
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.view import StoreView
from memlint.config.files import CONFIG_NAME
from memlint.dialects.dialect import FileSettings
from memlint.discovery.project import Project
from memlint.model.document import Document
from memlint.model.settings import Config
from memlint.model.store import SchemaFile, Store
from memlint.parse.names import nfc
from memlint.parse.secrets import Secret
from memlint.parse.source import source_text, with_line_feeds
from memlint.system.paths import absolute, upward, within
from memlint.system.reading import MAX_OTHER_SIZE, UnreadableError, as_utf8, decode, digest
from memlint.system.repository import Repository
from memlint.system.tree import Tree
from memlint.workspace.loader import StoreRecord, load_stores, reload_stores
from memlint.workspace.options import LoadOptions

# With more changed files than this, listing the stores again is quicker than proving that needless.
_FEW_FILES = 200


class Workspace(Struct, frozen=True, dict=True, eq=False):
    """Make one with `memlint.load`, and derive others with `with_changes`."""

    records: list[StoreRecord]
    # The absolute paths of the files and folders that were asked about, and of the stores that hold them.
    targets: list[str]
    asked: frozenset[str]
    tree: Tree
    options: LoadOptions
    # Finds the stores anew in another tree.
    reopen: Callable[[Tree], Workspace]

    @cached_property
    def record_of(self) -> dict[StoreView, StoreRecord]:
        """Each store's view, with its record."""
        options = self.options
        views = {
            StoreView(
                record.store,
                options.today.toordinal(),
                self.tree,
                record.files.project.repository,
                progress=options.progress,
                uses_cache=options.cache,
            ): record
            for record in self.records
        }
        by_path = {view.store.path: view for view, record in views.items() if not record.is_scattered}
        for path, view in by_path.items():
            for above in list(upward(path))[1:]:
                if above in by_path:
                    view.resolver.neighbours.append(by_path[above].resolver)
                    by_path[above].resolver.neighbours.append(view.resolver)
        return views

    @cached_property
    def all_views(self) -> list[StoreView]:
        """The stores of memories that were asked about, and those around and inside them."""
        return [view for view, record in self.record_of.items() if not record.is_scattered]

    @cached_property
    def views(self) -> list[StoreView]:
        """The stores of memories that were asked about."""
        return [view for view in self.all_views if view.store.path in self.asked]

    @cached_property
    def checked_views(self) -> list[StoreView]:
        """`views`, and the stores of instruction files and schemas."""
        return self.views + [view for view, record in self.record_of.items() if record.is_scattered]

    @cached_property
    def projects(self) -> list[Project]:
        return list(dict.fromkeys(record.files.project for record in self.records))

    @property
    def root(self) -> str:
        return self.projects[0].root

    @property
    def repository(self) -> Repository | None:
        return self.projects[0].repository

    @property
    def config(self) -> Config:
        return self.projects[0].config

    @property
    def today(self) -> date:
        return self.options.today

    @property
    def stores(self) -> list[Store]:
        return [view.store for view in self.views]

    def settings(self, view: StoreView) -> FileSettings:
        return self.record_of[view].settings

    def documents(self, view: StoreView, among: list[Document] | None = None) -> list[Document]:
        """List a store's documents, or those `among`, in the part that was asked about."""
        store = view.store
        documents = store.documents if among is None else among
        if self._is_asked(store.path):
            return documents
        inside = {target[len(store.path) + 1 :] for target in self.targets if within(target, store.path)}
        folders = tuple(f"{path}/" for path in inside if path not in view.by_path)
        return [one for one in documents if one.path in inside or one.path.startswith(folders)]

    def memories(self) -> Iterator[tuple[StoreView, Document]]:
        """Yield the memories in the part that was asked about, in path order within each store."""
        for view in self.views:
            for document in self.documents(view):
                if document.role == "memory":
                    yield view, document

    def find(self, path: str) -> tuple[StoreView, Document] | None:
        """Find the document at an absolute path, in any store."""
        for view in self.record_of:
            inside = view.store.path.rstrip("/") + "/"
            if path.startswith(inside) and (
                found := view.resolver.lookups.by_path.get(nfc(path[len(inside) :]))
            ):
                return view, found
        return None

    def text(self, path: str) -> str:
        """Give a file's text with secrets masked, or what can be salvaged of it."""
        return self.source(path)[0]

    def source(self, path: str, document: Document | None = None) -> tuple[str, list[Secret]]:
        """Give `text`, and the secrets that are masked in it.

        The search for them is spared if `document` was read from these very bytes, and had none.
        """
        try:
            data = self.tree.read(path, MAX_OTHER_SIZE)
        except UnreadableError:
            return "", []
        try:
            if document and not document.secret_lines and document.digest == digest(data):
                return with_line_feeds(decode(data)), []
            return source_text(data)
        except UnreadableError:
            return source_text(as_utf8(data))

    def with_changes(
        self, texts: Mapping[str, str | bytes | None], moved: Mapping[str, str] | None = None
    ) -> Workspace:
        """Derive the workspace as it would be with these texts, by path. None stands for a deleted file.

        Only those files are parsed, and what git has answered is kept. `moved` has the new path of each
        file that has moved.
        """
        overlay = {
            path if os.path.isabs(path) else absolute(path): text.encode(errors="replace")
            if isinstance(text, str)
            else text
            for path, text in texts.items()
        }
        tree = self.tree.edited(overlay)
        configs = {project.config_file.path for project in self.projects}
        if any(path in configs or path.endswith(f"/{CONFIG_NAME}") for path in overlay):
            return self.reopen(tree)
        is_few = len(overlay) <= _FEW_FILES and not moved
        same_files = is_few and all(self._keeps_its_place(path, tree) for path in overlay)
        after = self.seen_through(tree, overlay.keys(), moved, same_files=same_files)
        return after.compared_with(record.store.previous for record in self.records)

    def asking(self, targets: Iterable[str]) -> Workspace:
        """Derive the workspace that reports on other files or folders of the same stores."""
        return replace(
            self, targets=list(targets), asked=frozenset(record.store.path for record in self.records)
        )

    def compared_with(self, previous: Iterable[dict[str, Document] | None]) -> Workspace:
        """Derive the workspace in which each store knows what its changed memories were."""
        pairs = zip(self.records, previous, strict=True)
        return replace(
            self, records=[replace(one, store=replace(one.store, previous=old)) for one, old in pairs]
        )

    def governed_by(self, schema: SchemaFile) -> Workspace:
        """Derive the workspace in which each store has this schema for its own."""
        options = replace(self.options, cache=False, schema=schema)
        stores = [record.files for record in self.records if not record.is_scattered]
        return replace(self, records=load_stores(stores, self.tree, options), options=options)

    def seen_through(
        self,
        tree: Tree,
        changed: Collection[str],
        moved: Mapping[str, str] | None = None,
        repositories: Mapping[str, Repository] | None = None,
        *,
        same_files: bool = False,
    ) -> Workspace:
        """Derive the same stores in another tree, in which only the files in `changed` have other bytes.

        `moved` has the path in that tree of each file or store that is elsewhere there, and `repositories`
        the version that it shows, by root. With `same_files`, the stores need not be listed again.
        """
        moved = moved or {}
        projects = {one: one.seen_through(tree, (repositories or {}).get(one.root)) for one in self.projects}
        stores = []
        for record in self.records:
            files, project = record.files, projects[record.files.project]
            stores.append((files.kept_in(project) if same_files else files.seen_in(project, moved), record))
        following = (new for old, new in moved.items() if self._is_asked(old) and not self._is_asked(new))
        return replace(
            self,
            records=reload_stores(stores, tree, changed, self.options),
            targets=[*self.targets, *following],
            asked=frozenset(moved.get(path, path) for path in self.asked),
            tree=tree,
        )

    def edited_on_disk(self, documents: Iterable[tuple[StoreView, Document]]) -> dict[str, bytes | None]:
        """Hold on to these files' bytes, and give those that are no longer what was parsed."""
        digests = {
            view.store.path_of(document): document.digest for view, document in documents if document.digest
        }
        now = self.tree.keep(digests, MAX_OTHER_SIZE)
        return {path: data for path, data in now.items() if data is None or digest(data) != digests[path]}

    def _keeps_its_place(self, path: str, tree: Tree) -> bool:
        """Whether the file is a member here, and its text in `tree` cannot change what any store holds."""
        for record in self.records:
            files = record.files
            if within(path, files.path) and path[len(files.path) + 1 :] in files.members:
                traits = files.project.seen_through(tree).traits(path)
                return tree.exists(path) and traits == files.project.traits(path)
        return False

    def _is_asked(self, path: str) -> bool:
        return not self._targets.isdisjoint(upward(path))

    @cached_property
    def _targets(self) -> set[str]:
        return set(self.targets)
