"""The project's files, for what a memory says of them. Paths are relative to the root."""

import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property, lru_cache

from memlint.parse.source import source_text
from memlint.system.paths import join, real, relative
from memlint.system.reading import UnreadableError
from memlint.system.repository import Repository
from memlint.system.tree import Tree

_COMMON_STEMS = frozenset(
    {"readme", "index", "main", "skill", "claude", "agents", "memory", "__init__", "mod"}
)


class ProjectFiles:
    def __init__(self, root: str, tree: Tree, repository: Repository | None) -> None:
        self._root = root
        self._tree = tree
        self._repository = repository
        self._anchors: dict[str, dict[str, str] | None] = {}

    @cached_property
    def paths(self) -> Collection[str]:
        if self._repository:
            return self._repository.paths
        paths, waiting = [], [""]
        for prefix in waiting:
            listing = self._tree.listing(join(self._root, prefix).rstrip("/") or "/")
            paths += [prefix + name for name in listing.files]
            waiting += [
                f"{prefix}{name}/" for name in listing.folders - listing.symlinks - {".git", "node_modules"}
            ]
        return paths

    def exists(self, path: str) -> bool:
        """Whether there is such a file or folder. What lies in a submodule that is not checked out may be."""
        full = posixpath.normpath(join(self._root, path))
        if full == self._root or self._tree.is_file(full) or self._tree.is_folder(full):
            return True
        return self.is_out_of_sight(path)

    def beside(self, source: str, written: str) -> str:
        """Follow a path that is written in `source`, from where that file really is if it is a symlink."""
        folder = posixpath.dirname(real(join(self._root, source)))
        return relative(posixpath.normpath(posixpath.join(folder, written)), self._root)

    def is_out_of_sight(self, path: str) -> bool:
        return self._repository is not None and self._repository.is_out_of_sight(path)

    @cached_property
    def in_submodules(self) -> list[str]:
        submodules = self._repository.submodules() if self._repository else []
        return [join(relative(one.root, self._root), path) for one in submodules for path in one.paths]

    def ignored(self, paths: Collection[str]) -> set[str]:
        return self._repository.would_ignore(paths) if self._repository and paths else set()

    def meant_by(self, written: str) -> str | None:
        """Find the one file that a path which leads nowhere can mean: by its end, or else by its name."""
        parts = [part for part in re.split(r"[/\\]", written.casefold()) if part not in ("", ".", "..")]
        namesakes = self._by_name.get(parts[-1], []) if parts else []
        ending = [path for path in namesakes if f"/{path.casefold()}".endswith("/" + "/".join(parts))]
        # A name that every folder may have, such as README.md, says too little by itself.
        is_common = len(parts) > 1 and parts[-1].partition(".")[0] in _COMMON_STEMS
        found = ending or ([] if is_common else namesakes)
        return found[0] if len(found) == 1 else None

    def anchors(self, path: str) -> dict[str, str] | None:
        """List what a link may point at in the page at an absolute path. None if that is unreadable."""
        if path not in self._anchors:
            from memlint.parse.anchors import read_anchors

            self._anchors[path] = None
            with suppress(UnreadableError):
                self._anchors[path] = read_anchors(source_text(self._tree.read(path))[0])
        return self._anchors[path]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _by_name(frozenset(self.paths))


# A repository's stores all ask about the same paths, and so does each snapshot that an editor derives.
@lru_cache(maxsize=1)
def _by_name(paths: frozenset[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(path.rpartition("/")[2].casefold(), []).append(path)
    return found
