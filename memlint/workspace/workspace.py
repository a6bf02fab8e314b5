"""Everything that one run has loaded."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from functools import cached_property

from msgspec.structs import replace

from memlint.analysis.view import StoreView
from memlint.dialects.dialect import FileSettings
from memlint.discovery.project import Project
from memlint.discovery.store_files import StoreFiles
from memlint.model.document import Document
from memlint.model.settings import Config
from memlint.model.store import SchemaFile, Store
from memlint.parse.source import source_text
from memlint.system.paths import upward, within
from memlint.system.reading import UnreadableError
from memlint.system.repository import Repository
from memlint.system.tree import Overlay, Tree
from memlint.workspace.loader import Loaded, LoadOptions, load_stores, reload_stores


class Workspace:
    """The stores that some paths lead to. Make one with `memlint.load`."""

    def __init__(
        self,
        sites: list[StoreFiles],
        loaded: list[Loaded],
        asked: set[str],
        targets: list[str],
        xmd_files: dict[str, Project],
        tree: Tree,
        today: date,
        options: LoadOptions,
    ) -> None:
        self.sites = sites
        self.loaded = loaded
        # The absolute paths of the files and folders that were asked about.
        self.targets = targets
        self.xmd_files = xmd_files
        self.tree = tree
        self.today = today
        # Whether the stores know what their changed files were at an earlier commit.
        self.has_past = False
        self._asked = asked
        self._options = options
        self._targets = set(targets)

        views = {
            site.path: StoreView(one.store, today.toordinal(), tree, site.project.repository)
            for site, one in zip(sites, loaded, strict=True)
        }
        for path, view in views.items():
            for above in list(upward(path))[1:]:
                if above in views:
                    view.resolver.neighbours.append(views[above].resolver)
                    views[above].resolver.neighbours.append(view.resolver)
        # `views` are the stores asked about. `all_views` has those around and inside them too.
        self.all_views = list(views.values())
        self.views = [view for path, view in views.items() if path in asked]

    @cached_property
    def projects(self) -> list[Project]:
        return list(dict.fromkeys([*(site.project for site in self.sites), *self.xmd_files.values()]))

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
    def stores(self) -> list[Store]:
        return [view.store for view in self.views]

    def documents(self, view: StoreView) -> list[Document]:
        """A store's documents in the part that was asked about."""
        store = view.store
        if self._is_asked(store.path):
            return store.documents
        inside = {target[len(store.path) + 1 :] for target in self.targets if within(target, store.path)}
        folders = tuple(f"{path}/" for path in inside if path not in view.by_path)
        return [one for one in store.documents if one.path in inside or one.path.startswith(folders)]

    def memories(self) -> Iterator[tuple[StoreView, Document]]:
        """The memories in the part that was asked about, in path order within each store."""
        for view in self.views:
            for document in self.documents(view):
                if document.role == "memory":
                    yield view, document

    def profile(self, view: StoreView) -> FileSettings:
        """How the store's files are read."""
        return self.loaded[self.all_views.index(view)].profile

    def text(self, path: str) -> str:
        """A file's text with secrets masked, or nothing if it cannot be read."""
        try:
            return source_text(self.tree.read(path))[0]
        except UnreadableError:
            return ""

    def with_changes(self, overlay: Overlay, moved: dict[str, str] | None = None) -> Workspace:
        """The workspace as it would be with these bytes. `moved` has the new path of each moved file."""
        after = self.seen_through(self.tree.edited(overlay), set(overlay), moved)
        for old, new in zip(self.all_views, after.all_views, strict=True):
            new.store.previous = old.store.previous
        after.has_past = self.has_past
        return after

    def governed_by(self, schema: SchemaFile) -> Workspace:
        """The workspace as it would be if each of its stores had this schema for its own."""
        options = replace(self._options, cache=False, schema=schema)
        loaded = load_stores(self.sites, self.tree, options)
        return Workspace(self.sites, loaded, self._asked, self.targets, {}, self.tree, self.today, options)

    def seen_through(
        self,
        tree: Tree,
        changed: set[str],
        moved: dict[str, str] | None = None,
        repositories: dict[str, Repository] | None = None,
    ) -> Workspace:
        """The same stores in another tree, in which only the files in `changed` have other bytes.

        `moved` has the path in that tree of each file or store that is elsewhere there.
        """
        moved = moved or {}
        projects = {
            project: project.seen_through(tree, (repositories or {}).get(project.root))
            for project in self.projects
        }
        sites = [StoreFiles(projects[site.project], moved.get(site.path, site.path)) for site in self.sites]
        loaded = reload_stores(sites, tree, self.loaded, changed, self._options)
        following = (new for old, new in moved.items() if self._is_asked(old) and not self._is_asked(new))
        targets = [*self.targets, *following]
        asked = {moved.get(path, path) for path in self._asked}
        xmd_files = {
            path: projects[project] for path, project in self.xmd_files.items() if tree.is_file(path)
        }
        return Workspace(sites, loaded, asked, targets, xmd_files, tree, self.today, self._options)

    def _is_asked(self, path: str) -> bool:
        return not self._targets.isdisjoint(upward(path))
