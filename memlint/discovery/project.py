"""The part of the machine that one path leads memlint to: a root, a configuration and a tree."""

import os
from collections.abc import Callable
from functools import cached_property

from memlint.config.files import ConfigFile
from memlint.dialects.detect import guess_traits
from memlint.model.errors import MemlintError
from memlint.model.settings import StoreConfig
from memlint.parse.links import is_markdown
from memlint.parse.source import with_line_feeds
from memlint.system.paths import join, parent, relative, shown, upward, within
from memlint.system.reading import UnreadableError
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
        self.tree = tree
        self.configured: dict[str, StoreConfig] = {store.path: store for store in self.config.store}

    def seen_through(self, tree: Tree, repository: Repository | None = None) -> "Project":
        return Project(self.root, repository or self.repository, self.config_file, tree)

    def is_excluded(self, path: str) -> bool:
        """A folder's path ends with `/`."""
        return self._excludes is not None and self._excludes(path)

    def is_searched(self, path: str) -> bool:
        """Whether a search that was not pointed at `path` looks there."""
        return path.rpartition("/")[2] not in _TEST_DATA and path not in self._ignored

    def is_ignored(self, path: str) -> bool:
        return not self._ignored.isdisjoint(upward(path, self.root))

    def subfolders(self, folder: str) -> list[str]:
        """Their names, without those that never hold memories."""
        return [
            name
            for name in sorted(self.tree.listing(folder).folders - _NEVER_ENTERED)
            if not self.is_excluded(f"{join(folder, name)}/") and not _is_environment(join(folder, name))
        ]

    def markdown_files(self, folder: str) -> list[str]:
        names = [name for name in self.tree.listing(folder).files if is_markdown(name) and name[0] != "."]
        return names if self._excludes is None else [n for n in names if not self._excludes(join(folder, n))]

    def traits(self, path: str) -> int:
        try:
            return guess_traits(with_line_feeds(self.tree.read(path).decode("utf-8-sig", "replace")))
        except UnreadableError:
            return 0

    @cached_property
    def _ignored(self) -> set[str]:
        ignored = self.repository.ignored if self.repository and not self.tree.is_restricted else ()
        return {join(self.root, path) for path in ignored}

    @cached_property
    def _excludes(self) -> Callable[[str], bool] | None:
        if not self.config.exclude or self.config_file.path is None:
            return None
        import re2  # type: ignore[import-untyped]
        from pathspec import GitIgnoreSpec

        folder = parent(self.config_file.path)
        try:
            lines = [pattern.removeprefix("./") for pattern in self.config.exclude]
            # Python's own engine takes minutes over a pattern with many stars.
            patterns = GitIgnoreSpec.from_lines(lines, backend="re2")
        except (ValueError, re2.error) as error:
            raise MemlintError(f"{shown(self.config_file.path)}: `exclude`: {error}") from None
        # RE2 takes only valid Unicode, which a file's name need not be.
        return lambda path: (
            within(path, folder)
            and patterns.match_file(os.fsencode(relative(path, folder)).decode(errors="replace"))
        )


def _is_environment(folder: str) -> bool:
    return os.path.exists(f"{folder}/pyvenv.cfg") or os.path.exists(f"{folder}/conda-meta")
