"""A project: a root with its repository, its configuration, and the files that a run sees there."""

import os
from collections.abc import Callable
from functools import cached_property

from memlint.config.files import ConfigFile
from memlint.dialects.traits import guess_traits
from memlint.model.errors import MemlintError
from memlint.model.settings import StoreConfig
from memlint.parse.links import is_markdown
from memlint.parse.patterns import PatternError, path_matcher
from memlint.parse.source import with_line_feeds
from memlint.system.git import is_repository
from memlint.system.paths import join, parent, real, relative, shown, upward, within
from memlint.system.reading import UnreadableError, as_utf8
from memlint.system.repository import Repository
from memlint.system.tree import Tree

_NEVER_ENTERED = frozenset({".git", "node_modules", "__pycache__"})
_TEST_DATA = frozenset({"testdata", "fixtures"})


class Project:
    def __init__(self, root: str, repository: Repository | None, config_file: ConfigFile, tree: Tree) -> None:
        self.root = root
        self.repository = repository
        self.config_file = config_file
        self.config = config_file.config
        self.rules = config_file.rules
        self.tree = tree
        self.configured: dict[str, StoreConfig] = {store.path: store for store in self.config.store}

    def seen_through(self, tree: Tree, repository: Repository | None = None) -> "Project":
        return Project(self.root, repository or self.repository, self.config_file, tree)

    def is_excluded(self, path: str) -> bool:
        """Tell whether the configuration excludes a path. A folder's path ends with `/`."""
        return self._excludes is not None and self._excludes(path)

    def is_searched(self, path: str) -> bool:
        """Whether a search that was not pointed at `path` looks there."""
        return path.rpartition("/")[2] not in _TEST_DATA and path not in self._ignored

    @property
    def holds_home(self) -> bool:
        """Whether the user's home folder is in it, which makes it too wide to search."""
        return within(real(os.path.expanduser("~")), self.root)

    def is_ignored(self, path: str) -> bool:
        return not self._ignored.isdisjoint(upward(path, self.root))

    def below_root(self, path: str) -> str:
        """Give the part of a path that says what it is for. In git, that starts at the root's own name."""
        return (
            path[len(parent(self.root).rstrip("/")) :]
            if self.repository and within(path, self.root)
            else path
        )

    def subfolders(self, folder: str) -> list[str]:
        """List their names, without those that never hold this project's memories."""
        return [
            name
            for name in sorted(self.tree.listing(folder).folders - _NEVER_ENTERED)
            if not self.is_excluded(f"{join(folder, name)}/") and not self._is_foreign(join(folder, name))
        ]

    def markdown_files(self, folder: str) -> list[str]:
        names = [name for name in self.tree.listing(folder).files if is_markdown(name) and name[0] != "."]
        return names if self._excludes is None else [n for n in names if not self._excludes(join(folder, n))]

    def traits(self, path: str) -> int:
        try:
            return guess_traits(with_line_feeds(as_utf8(self.tree.read(path)).decode("utf-8-sig")))
        except UnreadableError:
            return 0

    def _is_foreign(self, folder: str) -> bool:
        """Whether the folder is a virtual environment, or a worktree or clone that is another project."""
        listing = self.tree.listing(folder)
        if "pyvenv.cfg" in listing.files or "conda-meta" in listing.folders:
            return True
        has_git = ".git" in listing.files or ".git" in listing.folders
        return (
            has_git and self.repository is not None and folder not in self._declared and is_repository(folder)
        )

    @cached_property
    def _declared(self) -> set[str]:
        """The repositories inside this one that belong to it: submodules, and configured stores."""
        submodules = self.repository.submodules() if self.repository else []
        return {*self.configured, *(one.root for one in submodules)}

    @cached_property
    def _ignored(self) -> set[str]:
        ignored = self.repository.ignored if self.repository and not self.tree.is_restricted else ()
        return {join(self.root, path) for path in ignored}

    @cached_property
    def _excludes(self) -> Callable[[str], bool] | None:
        if not self.config.exclude or self.config_file.path is None:
            return None
        folder = parent(self.config_file.path)
        try:
            matches = path_matcher(self.config.exclude)
        except PatternError as error:
            raise MemlintError(f"{shown(self.config_file.path)}: `exclude`: {error}") from None
        return lambda path: within(path, folder) and matches(relative(path, folder))
