"""From the paths that a user gives to a workspace."""

import os
from collections.abc import Sequence
from datetime import date

from memlint.config.files import check_types, find_config, read_config
from memlint.discovery.markers import nearest_marked
from memlint.discovery.project import Project
from memlint.discovery.search import discover
from memlint.discovery.store_files import StoreFiles
from memlint.model.errors import MemlintError
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, shown, within, working_folder
from memlint.system.repository import STAGED, WORK_TREE, Repository
from memlint.system.tree import Tree
from memlint.workspace.loader import LoadOptions, load_stores
from memlint.workspace.workspace import Workspace


def open_workspace(
    paths: Sequence[str | os.PathLike[str]],
    options: LoadOptions,
    today: date,
    *,
    config: str | None = None,
    tracked: bool = False,
    marked_only: bool = False,
) -> Workspace:
    starts = list(dict.fromkeys(map(_existing, paths))) or [working_folder()]
    folders = {start: start if os.path.isdir(start) else parent(start) for start in starts}
    repositories = {folder: git_root(folder) for folder in set(folders.values())}
    opened = {
        root: Repository(root).at(STAGED if tracked else WORK_TREE) for root in repositories.values() if root
    }
    tree = _tracked_tree(repositories, opened) if tracked else Tree()
    projects = _projects(repositories, opened, set(starts), config, tree)

    sites: dict[str, StoreFiles] = {}
    asked: set[str] = set()
    xmd_files: dict[str, Project] = {}
    targets = list(starts)
    for start, folder in folders.items():
        if _is_known_member(start, sites, asked):
            continue
        project = projects[folder]
        found = discover(
            project, start, named=bool(paths), has_dialect=bool(options.dialect), marked_only=marked_only
        )
        sites = {site.path: site for site in found.all} | sites
        asked.update(site.path for site in found.asked)
        xmd_files.update(dict.fromkeys(found.xmd_files, project))
        targets += found.elsewhere
    ordered = [sites[path] for path in sorted(sites)]
    loaded = load_stores(ordered, tree, options)
    for project in set(projects.values()):
        if project.config.staleness_days:
            check_types(project.config_file, {kind for one in loaded for kind in one.types})
    return Workspace(ordered, loaded, asked, targets, xmd_files, tree, today, options)


def _existing(path: str | os.PathLike[str]) -> str:
    if not os.path.lexists(path):
        raise MemlintError(f"{os.fspath(path)} does not exist")
    return absolute(path)


def _tracked_tree(repositories: dict[str, str | None], opened: dict[str, Repository]) -> Tree:
    for folder, root in repositories.items():
        if root is None:
            raise MemlintError(
                f"--tracked needs git, and {shown(folder)} is in no repository: drop the option"
            )
    return Tree(list(opened.values()))


def _projects(
    repositories: dict[str, str | None],
    opened: dict[str, Repository],
    starts: set[str],
    config: str | None,
    tree: Tree,
) -> dict[str, Project]:
    """By folder. Folders with one root and one configuration share an project, and so git's answers."""
    given = read_config(config) if config else None
    shared: dict[tuple[str, str | None], Project] = {}
    projects = {}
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
        project = Project(root, opened[repository] if repository else None, found, tree)
        projects[folder] = shared.setdefault((root, found.path), project)
    return projects


def _is_known_member(path: str, sites: dict[str, StoreFiles], asked: set[str]) -> bool:
    """Naming a thousand files of one store should not look for it a thousand times."""
    return any(within(path, store) and path[len(store) + 1 :] in sites[store].members for store in asked)
