"""From the paths that a user gives to a workspace."""

import os
from collections.abc import Sequence
from datetime import date

from memlint.model.errors import MemlintError
from memlint.store.area import Area
from memlint.store.config import check_types, find_config, read_config
from memlint.store.discovery import discover
from memlint.store.loader import Loading, load_stores
from memlint.store.marks import nearest_marked
from memlint.store.site import Site
from memlint.store.workspace import Workspace
from memlint.system.git import Git, git_root
from memlint.system.paths import absolute, parent, shown, within, working_folder
from memlint.system.tree import Tree


def open_workspace(
    paths: Sequence[str | os.PathLike[str]],
    how: Loading,
    today: date,
    *,
    config: str | None = None,
    tracked: bool = False,
    marked_only: bool = False,
) -> Workspace:
    starts = list(dict.fromkeys(map(_existing, paths))) or [working_folder()]
    folders = {start: start if os.path.isdir(start) else parent(start) for start in starts}
    repositories = {folder: git_root(folder) for folder in set(folders.values())}
    tree = _tracked_tree(repositories) if tracked else Tree()
    areas = _areas(repositories, set(starts), config, tree)

    sites: dict[str, Site] = {}
    asked: set[str] = set()
    xmd_files: dict[str, Area] = {}
    targets = list(starts)
    for start, folder in folders.items():
        if _is_known_member(start, sites, asked):
            continue
        area = areas[folder]
        found = discover(
            area, start, named=bool(paths), has_dialect=bool(how.dialect), marked_only=marked_only
        )
        sites = {site.path: site for site in found.all} | sites
        asked.update(site.path for site in found.asked)
        xmd_files.update(dict.fromkeys(found.xmd_files, area))
        targets += found.elsewhere
    ordered = [sites[path] for path in sorted(sites)]
    loaded = load_stores(ordered, tree, how)
    for area in set(areas.values()):
        if area.config.staleness_days:
            check_types(area.config_file, {kind for one in loaded for kind in one.types})
    return Workspace(ordered, loaded, asked, targets, xmd_files, tree, today, how)


def _existing(path: str | os.PathLike[str]) -> str:
    if not os.path.lexists(path):
        raise MemlintError(f"{os.fspath(path)} does not exist")
    return absolute(path)


def _tracked_tree(repositories: dict[str, str | None]) -> Tree:
    for folder, root in repositories.items():
        if root is None:
            raise MemlintError(
                f"--tracked needs git, and {shown(folder)} is in no repository: drop the option"
            )
    return Tree(path for root in set(repositories.values()) if root for path in Git(root).tracked())


def _areas(
    repositories: dict[str, str | None], starts: set[str], config: str | None, tree: Tree
) -> dict[str, Area]:
    """By folder. Folders with one root and one configuration share an area, and so git's answers."""
    given = read_config(config) if config else None
    shared: dict[tuple[str, str | None], Area] = {}
    areas = {}
    for folder, repository in repositories.items():
        root = repository or working_folder()
        if not within(folder, root):
            # A file cannot be a root, and its store may lie above its folder.
            root = (folder not in starts and nearest_marked(folder)) or folder
        found = given or find_config(folder, repository)
        if repository is None:
            # Outside git the search for a store stops at the root, so one that is configured must lie below.
            root = min(
                [root, *(store.path for store in found.config.store if within(root, store.path))], key=len
            )
        area = Area(root, Git(repository) if repository else None, found, tree)
        areas[folder] = shared.setdefault((root, found.path), area)
    return areas


def _is_known_member(path: str, sites: dict[str, Site], asked: set[str]) -> bool:
    """Naming a thousand files of one store should not look for it a thousand times."""
    return any(within(path, store) and path[len(store) + 1 :] in sites[store].members for store in asked)
