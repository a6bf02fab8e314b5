"""From the paths that a user gives to a workspace."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial

from memlint.config.files import check_types, find_config, read_config
from memlint.dialects import DIALECTS
from memlint.discovery.home import home_memory
from memlint.discovery.markers import nearest_marked
from memlint.discovery.project import Project
from memlint.discovery.search import NoStoreError, discover
from memlint.discovery.store_files import ScatteredFiles, StoreFiles
from memlint.model.errors import MemlintError
from memlint.system.git import git_root, is_installed
from memlint.system.paths import absolute, parent, shown, within, working_folder
from memlint.system.repository import STAGED, WORK_TREE, Repository
from memlint.system.tree import Tree
from memlint.workspace.loader import load_stores
from memlint.workspace.options import LoadOptions
from memlint.workspace.workspace import Workspace


def open_workspace(
    paths: Sequence[str | os.PathLike[str]],
    options: LoadOptions,
    folder: str | None = None,
    tree: Tree | None = None,
) -> Workspace:
    """Load the stores that `paths` lead to, or with none those found from `folder`, the working folder."""
    here = folder or working_folder()
    starts = list(dict.fromkeys(_existing(path, tree) for path in paths))
    projects = _Projects(here, starts, options, tree)
    found = _Stores(projects, options)
    try:
        for start in starts or [here]:
            found.search(start, named=bool(starts))
    except NoStoreError:
        if not starts and options.tracked and options.home is None and found.has_home():
            raise NoStoreError(
                f"the only memory is in {shown(projects.home)}, which no commit holds:"
                " add --home to check it, or drop --tracked"
            ) from None
        if starts or not found.add_home():
            raise
    if options.home or not (starts or found.asked):
        found.add_home()
    records = load_stores(found.in_order(), projects.tree, options)
    for project in {record.files.project for record in records}:
        if project.config.staleness_days:
            check_types(project.config_file, {kind for record in records for kind in record.types})
    reopen = partial(open_workspace, starts, options, here)
    return Workspace(records, found.targets, frozenset(found.asked), projects.tree, options, reopen)


class _Projects:
    """The project of each path. Paths with one root and one configuration share it, and so git's answers."""

    def __init__(self, here: str, starts: list[str], options: LoadOptions, tree: Tree | None) -> None:
        self.here = here
        self.working_root = git_root(here) or here
        self._starts = set(starts)
        self._options = options
        self._known: dict[str, Project] = {}
        self._shared: dict[tuple[str, str | None], Project] = {}
        folders = dict.fromkeys(map(self._folder_for, starts or [here]))
        self._roots = {folder: git_root(folder) for folder in [*folders, here]}
        self._repositories = {
            root: Repository(root).at(STAGED if options.tracked else WORK_TREE)
            for root in self._roots.values()
            if root and (options.tracked or is_installed())
        }
        for folder in folders:
            if options.tracked and self._roots[folder] is None:
                raise MemlintError(
                    f"--tracked needs git, and {shown(folder)} is in no repository: drop the option"
                )
        roots = {self._roots[folder] for folder in folders}
        staged = [repository for root, repository in self._repositories.items() if root in roots]
        for repository in staged if tree is None else ():
            repository.prepare(searching=not starts, uses_cache=options.cache)
        self.tree = tree or Tree(staged if options.tracked else ())

    @cached_property
    def home(self) -> str:
        return home_memory(self.working_root)

    def is_at_home(self, path: str) -> bool:
        return not within(path, self.working_root) and within(path, self.home)

    def of(self, path: str) -> Project:
        folder = self._folder_for(path)
        if folder not in self._known:
            project = self._open(folder)
            self._known[folder] = self._shared.setdefault((project.root, project.config_file.path), project)
        return self._known[folder]

    def _folder_for(self, path: str) -> str:
        """Memory at home belongs to the working project."""
        return self.here if self.is_at_home(path) else path if os.path.isdir(path) else parent(path)

    def _open(self, folder: str) -> Project:
        top = self._roots[folder]
        root = top or self.here
        if not within(folder, root):
            # A file cannot be a root, and its store may lie above its folder.
            root = (folder not in self._starts and nearest_marked(folder)) or folder
        given = self._options.config
        found = read_config(given, self.tree) if given else find_config(folder, top, self.tree)
        if top is None:
            # Outside git the search for a store stops at the root, so one that is configured must lie below.
            root = min(
                [root, *(store.path for store in found.config.store if within(root, store.path))], key=len
            )
            if found.config.baseline and found.path and within(root, parent(found.path)):
                root = parent(found.path)  # the baseline's paths start there, wherever memlint is run
        return Project(root, self._repositories.get(top or ""), found, self.tree)


class _Stores:
    """The stores that the paths so far lead to."""

    def __init__(self, projects: _Projects, options: LoadOptions) -> None:
        self.asked: set[str] = set()
        self.targets: list[str] = []
        self._projects = projects
        self._options = options
        self._folders: dict[str, StoreFiles] = {}
        self._scattered: dict[tuple[Project, str], list[str]] = {}

    def search(self, start: str, *, named: bool) -> None:
        self.targets.append(start)
        # Naming a thousand files of one store should not look for it a thousand times.
        if self._is_member(start):
            return
        if self._projects.is_at_home(start):
            self._add_home_store()
            return
        project, options = self._projects.of(start), self._options
        found = discover(
            project, start, named=named, has_dialect=bool(options.dialect), marked_only=options.marked_only
        )
        self._folders = {store.path: store for store in found.all} | self._folders
        self.asked.update(store.path for store in found.asked)
        self.targets += found.elsewhere
        for dialect, paths in found.scattered.items():
            self._scattered.setdefault((project, dialect), []).extend(paths)

    def add_home(self) -> bool:
        """Add the working project's memory in the home folder, if that is wanted and there."""
        options = self._options
        if options.home is False or (options.home is None and options.tracked):
            return False
        home = self._projects.home
        if not self.has_home():
            if options.home and not options.marked_only:
                raise MemlintError(f"Claude Code has no memory for this project: {home} holds none")
            return False
        if options.home is None and self._has_memory_elsewhere():
            return False
        self._add_home_store()
        self.targets.append(home)
        return True

    def has_home(self) -> bool:
        return bool(self._projects.of(self._projects.here).markdown_files(self._projects.home))

    def in_order(self) -> list[StoreFiles]:
        stores = [self._folders[path] for path in sorted(self._folders)]
        for (project, dialect), paths in self._scattered.items():
            if own := [path for path in paths if not self._is_member(path)]:
                stores.append(ScatteredFiles(project, DIALECTS[dialect], own))
        return stores

    def _has_memory_elsewhere(self) -> bool:
        """Tell whether the working folder is a part of the project that merely lacks its memory."""
        here, root = self._projects.here, self._projects.working_root
        with suppress(NoStoreError):
            return here != root and bool(
                discover(
                    self._projects.of(here), root, named=False, has_dialect=False, marked_only=True
                ).asked
            )
        return False

    def _add_home_store(self) -> None:
        home = self._projects.home
        if home not in self._folders:
            self._folders[home] = StoreFiles(self._projects.of(self._projects.here), home)
        self.asked.add(home)

    def _is_member(self, path: str) -> bool:
        return any(
            within(path, store) and path[len(store) + 1 :] in self._folders[store].members
            for store in self.asked
        )


def _existing(path: str | os.PathLike[str], tree: Tree | None) -> str:
    if not (os.path.lexists(path) or (tree and tree.exists(absolute(path)))):
        raise MemlintError(f"{os.fspath(path)} does not exist")
    return absolute(path)
