"""Finding the files of a project that hold any of some words."""

import os
from codecs import BOM_UTF16_LE
from collections.abc import Collection, Iterator

from memlint.discovery.project import Project
from memlint.parse.links import is_markdown
from memlint.parse.source import with_line_feeds
from memlint.system.git import is_repository
from memlint.system.outputs import kind_of_output
from memlint.system.paths import join, relative, shown, within
from memlint.system.reading import MIB, UnreadableError, is_binary
from memlint.system.repository import STAGED, Repository
from memlint.workspace.workspace import Workspace

RETIRED_FOLDER = ".retired"
WORD_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
# A word is known by this many of its first characters, so that a name that was cut short is found too.
KEY_LENGTH = 12
# With more keys than this, splitting a file into words is quicker than looking for each.
_FEW = 24
_MAX_SIZE = 64 * MIB
_BLANK_OTHERS = bytes(byte if byte in WORD_BYTES else 32 for byte in range(256))


def search(
    workspace: Workspace, keys: Collection[str], links: Collection[str], gaps: list[str]
) -> Iterator[tuple[str, str, list[str]]]:
    """Yield the path and text of each file that has some of the keys, and those keys.

    A key is the start of a word, or any other text. `links` count only in Markdown outside the loaded stores.
    `gaps` gets a phrase for each place that cannot be searched.
    """
    everywhere = {os.fsencode(key) for key in keys}
    words = {key for key in everywhere if not key.strip(WORD_BYTES)} if len(keys) > _FEW else set()
    others = everywhere - words
    outside = others | {link.encode() for link in links}
    loaded = {view.store.path_of(one) for view in workspace.all_views for one in view.store.documents}
    listed = {path for project in workspace.projects for path in _files(project, workspace, keys)}
    gaps += _out_of_reach(workspace)
    for path, data in _contents(workspace, sorted(loaded | listed), gaps):
        plain = data.replace(b"\\_", b"_")
        found = [
            key for key in (others if path in loaded or not is_markdown(path) else outside) if key in plain
        ]
        if words:
            found += words & {
                word.lstrip(b"_-")[:KEY_LENGTH] for word in set(plain.translate(_BLANK_OTHERS).split())
            }
        if found and (path in loaded or _counts(path, data)):
            yield path, _decoded(data), list(map(os.fsdecode, found))


def searchable_text(workspace: Workspace, path: str) -> str:
    return next((_decoded(data) for _, data in _contents(workspace, [path], [])), "")


def _decoded(data: bytes) -> str:
    return with_line_feeds(data.decode("utf-8-sig", "surrogateescape"))


def _contents(workspace: Workspace, paths: list[str], gaps: list[str]) -> Iterator[tuple[str, bytes]]:
    absent = []
    for path in paths:
        try:
            yield path, _as_text(path, workspace.tree.read(path, _MAX_SIZE))
        except UnreadableError as error:
            if os.path.isfile(path) and path not in workspace.tree.overlay:
                gaps += [] if is_binary(path) else [f"{shown(path)}, which {error}"]
            elif not (path in workspace.tree.overlay or os.path.lexists(path)):
                absent.append(path)
    # A sparse checkout leaves files in git alone.
    for repository in filter(None, (project.repository for project in workspace.projects)) if absent else ():
        names = {relative(path, repository.root): path for path in absent}
        stored = repository.stored(
            [name for name in names if name in repository.paths and name in repository.entries]
        )
        yield from ((names[name], _as_text(name, data)) for name, data in stored.items())


def _as_text(path: str, data: bytes) -> bytes:
    """What UTF-16 has of ASCII can still be searched. Other binary files cannot."""
    if b"\0" not in data:
        return data
    return data.replace(b"\0", b"") if is_markdown(path) or data.startswith(BOM_UTF16_LE) else b""


def _counts(path: str, data: bytes) -> bool:
    """Tell whether a file's mentions matter.

    A symlink's target is searched under its own name, and a report or a graph is simply made again.
    """
    is_made_again = kind_of_output(data) in ("report", "graph")
    is_staged = path.rpartition("/")[2].startswith(".memlint-")
    return not (is_made_again or is_staged or os.path.islink(path) or f"/{RETIRED_FOLDER}/" in path)


def _out_of_reach(workspace: Workspace) -> Iterator[str]:
    stores = [view.store.path for view in workspace.all_views if view.memories]
    for project in workspace.projects:
        if project.repository:
            for path in project.repository.absent_submodules():
                yield f"the submodule {shown(path)}, which is not checked out"
        elif project.holds_home or project.root in stores:
            yield "what lies around the store, since no git repository says where the project ends"


def _files(project: Project, workspace: Workspace, keys: Collection[str]) -> Iterator[str]:
    """List a project's Markdown, and the other files that may have a key."""
    if project.repository is None:
        stores = [view.store.path for view in workspace.all_views]
        for top in stores if project.holds_home else [project.root]:
            yield from _text_below(top)
    else:
        yield from _in_git(project.repository.work_tree, keys)
        # Where git ignores all of `.claude`, the instructions there still refer to the memory beside them.
        for top in (join(project.root, name) for name in project.repository.ignored):
            if any(within(view.store.path, top) for view in workspace.all_views):
                yield from _text_below(top)


def _in_git(repository: Repository, keys: Collection[str]) -> Iterator[str]:
    names = repository.paths
    if len(keys) <= _FEW:
        # Only the staged version has files that are tracked but ignored, or outside a sparse checkout.
        versions = repository, repository.at(STAGED)
        hits = (name for version in versions for name in version.files_with(keys, ":(exclude,icase)*.md"))
        names = frozenset([*filter(is_markdown, names), *hits])
    # CLAUDE.local.md is ignored, and may well import a memory.
    for name in [*names, *filter(is_markdown, repository.ignored)]:
        yield join(repository.root, name)
    for submodule in repository.submodules():
        yield from _in_git(submodule, keys)


def _text_below(top: str) -> Iterator[str]:
    for folder, folders, files in os.walk(top):
        folders[:] = [
            name for name in folders if name != "node_modules" and not is_repository(join(folder, name))
        ]
        if "pyvenv.cfg" in files:
            folders.clear()
        paths = (join(folder.replace(os.sep, "/"), name) for name in files)
        yield from (path for path in paths if is_markdown(path) or not is_binary(path))
