"""A store before its files are read: where it is, and which files belong to it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property

from memlint.config.files import CARDS_CONFIG_NAME, read_cards_config
from memlint.dialects.dialect import Dialect
from memlint.dialects.instructions import NAMES
from memlint.dialects.roles import role_of
from memlint.dialects.traits import CARD, NOTE, TYPED
from memlint.discovery.markers import CLAUDE_FOLDERS, declares_store, is_named_as_store
from memlint.discovery.project import Project
from memlint.model.settings import CardsConfig, StoreConfig
from memlint.system.paths import join, real, relative, within
from memlint.system.reading import is_binary

_NO_MEMORIES = frozenset({"grammar", "registries", "templates"})


class StoreFiles:
    def __init__(self, project: Project, path: str) -> None:
        self.project = project
        self.path = path
        self.config = project.configured.get(path) or StoreConfig(path)
        # The store that this one is nested in.
        self.parent: StoreFiles | None = None
        # Relative paths, each with the reason if it cannot be read.
        self.members: dict[str, str | None] = {}
        # Absolute paths: of the folders that it takes, and of the stores nested in it.
        self.folders: set[str] = set()
        self.nested: list[str] = []
        # The folders whose files are no members, and are still searched for secrets.
        self._passed_over: list[str] = []
        self._visited = {path}
        self._walk()
        self.members = dict(sorted(self.members.items()))

    def seen_in(self, project: Project, moved: Mapping[str, str]) -> StoreFiles:
        """List the same store in another version of the project, in which some paths have `moved`."""
        return StoreFiles(project, moved.get(self.path, self.path))

    def kept_in(self, project: Project) -> StoreFiles:
        """Take this listing over into a version of the project that is known to have the same files."""
        files = copy(self)
        files.project = project
        return files

    @cached_property
    def others(self) -> list[str]:
        """The relative paths of the text files below the store that are no members."""
        project, found = self.project, []
        waiting = [(folder, False) for folder in self.folders] + [
            (folder, True) for folder in self._passed_over if not self._is_ignored(folder)
        ]
        for folder, whole in waiting:
            listing, prefix = project.tree.listing(folder), f"{folder}/"[len(join(self.path, "")) :]
            names = listing.files - listing.symlinks
            if not whole:
                names = {name for name in names if prefix + name not in self.members}
            found += [prefix + name for name in names if self._is_searchable(join(folder, name))]
            for name in project.subfolders(folder) if whole else ():
                path = join(folder, name)
                if not (name in listing.symlinks or path in self.folders or declares_store(project, path)):
                    waiting += [] if self._is_ignored(path) else [(path, True)]
        return sorted(set(found))

    def _is_searchable(self, path: str) -> bool:
        is_ours = path.rpartition("/")[2].startswith((".memlint-", ".git"))
        return not (is_ours or self.project.is_excluded(path) or self._is_ignored(path) or is_binary(path))

    def _is_ignored(self, path: str) -> bool:
        """Tell whether to skip a file that git ignores.

        What git ignores is not going to be published. In an ignored store, that would be everything.
        """
        return self.project.is_ignored(path) and not self.project.is_ignored(self.path)

    @cached_property
    def has_cards_config(self) -> bool:
        return CARDS_CONFIG_NAME in self.project.tree.listing(self.path).files

    @cached_property
    def cards(self) -> CardsConfig:
        path = join(self.path, CARDS_CONFIG_NAME)
        return (
            read_cards_config(path, self.project.tree.text(path)) if self.has_cards_config else CardsConfig()
        )

    def any_memory_has(self, trait: int) -> bool:
        memories = (name for name in self.members if role_of(name, True) == "memory")
        return any(self.project.traits(join(self.path, name)) & trait for name in memories)

    def _walk(self) -> None:
        project = self.project
        is_named = is_named_as_store(self.path)
        is_vault = (is_named and project.repository is None) or ".obsidian" in project.tree.listing(
            self.path
        ).folders
        # At the root of a code repository most Markdown is documentation.
        selective = self.path == project.root and not is_vault
        is_marked = is_named or declares_store(project, self.path)
        waiting = [""]
        while waiting:
            prefix = waiting.pop()
            folder = join(self.path, prefix).rstrip("/") or "/"
            listing = project.tree.listing(folder)
            names = project.markdown_files(folder)
            is_claude = folder.endswith("/.claude")
            if is_claude or (self.path == project.root and project.repository):
                names = [name for name in names if name not in NAMES]  # they instruct the whole project
            if not (selective and prefix) or self._holds_memories(folder, prefix, names):
                self.folders.add(folder)
                self._take(folder, prefix, names)
                if listing.error:
                    self.members[prefix.rstrip("/") or "."] = f"cannot be listed: {listing.error}"
            else:
                self._passed_over.append(folder)
            for name in project.subfolders(folder):
                path = join(folder, name)
                if name[0] == "." or name.lower() in _NO_MEMORIES or (is_claude and name in CLAUDE_FOLDERS):
                    if name not in listing.symlinks and not declares_store(project, path):
                        self._passed_over.append(path)
                    continue
                if name in listing.symlinks and not self._follows(path, prefix + name, selective):
                    continue
                if declares_store(project, path):
                    self.nested.append(real(path))
                elif (
                    not is_marked
                    and is_named_as_store(path)
                    and StoreFiles(project, path).any_memory_has(TYPED)
                ):
                    continue  # a store in its own right, which a stray file beside it must not swallow
                elif not selective or project.is_searched(path):
                    waiting.append(f"{prefix}{name}/")

    def _take(self, folder: str, prefix: str, names: list[str]) -> None:
        self.members.update(dict.fromkeys([prefix + name for name in names] if prefix else names))
        for name in self.project.tree.listing(folder).symlinks.intersection(names):
            target = real(join(folder, name))
            if not os.path.exists(target):
                self.members[prefix + name] = "is a symlink that leads to nothing, or in a circle"
            elif problem := self._leaves(target):
                self.members[prefix + name] = problem
            elif self._is_member(target):
                del self.members[prefix + name]

    def _follows(self, link: str, name: str, selective: bool) -> bool:
        target = real(link)
        if problem := self._leaves(target):
            if not selective and self.project.markdown_files(link):
                self.members[name] = problem
            return False
        if within(target, self.path) or within(self.path, target) or target in self._visited:
            return False
        self._visited.add(target)
        return True

    def _leaves(self, target: str) -> str | None:
        if within(target, self.path) or (self.project.repository and within(target, self.project.root)):
            return None
        return f"is a symlink that leaves the {'repository' if self.project.repository else 'store'}"

    def _is_member(self, path: str) -> bool:
        steps = path[len(self.path) :].split("/")
        hidden = any(step.startswith(".") or step.lower() in _NO_MEMORIES for step in steps)
        return within(path, self.path) and path.endswith(".md") and not hidden

    def _holds_memories(self, folder: str, prefix: str, names: list[str]) -> bool:
        if any(pattern in f"/{prefix}" for pattern in self.cards.type_inference):
            return True
        # In a repository, a page with a title is documentation.
        wanted = TYPED | CARD if self.project.repository else TYPED | CARD | NOTE
        return any(self.project.traits(join(folder, name)) & wanted for name in names)


class ScatteredFiles(StoreFiles):
    """The files of a dialect that has no folder of its own. They form one store, at the root."""

    def __init__(self, project: Project, dialect: Dialect, paths: Iterable[str]) -> None:
        self.dialect = dialect
        self._paths = set(paths)
        super().__init__(project, project.root)
        self.config = StoreConfig(self.path, dialect.name)

    def seen_in(self, project: Project, moved: Mapping[str, str]) -> StoreFiles:
        paths = (moved.get(path, path) for path in self._paths)
        return ScatteredFiles(project, self.dialect, filter(project.tree.is_file, paths))

    def _walk(self) -> None:
        for path in self._paths:
            target = real(path)
            # A file that a symlink also leads to counts once.
            if target == path or (
                target not in self._paths and os.path.exists(target) and not self._leaves(target)
            ):
                self.members[relative(path, self.path)] = None
