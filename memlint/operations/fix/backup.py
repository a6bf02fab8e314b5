"""Keeping a copy of Claude Code's memory in the home folder, where no git can undo a fix."""

import os
from datetime import datetime
from tempfile import mkdtemp

from memlint.discovery.home import claude_folder, home_memory
from memlint.operations.draft import Draft
from memlint.system.paths import join, parent, relative, within
from memlint.system.writing import FileChange, write
from memlint.workspace.workspace import Workspace


def back_up_home_memory(workspace: Workspace, draft: Draft) -> list[str]:
    """Copy the files that the draft changes there to a new folder beside their store. Gives those folders."""
    homes = [claude_folder(), *(home_memory(project.root) for project in workspace.projects)]
    left = [change for change in draft.changes if change.before is not None]
    folders = []
    for store in sorted(view.store.path for view in workspace.all_views):
        changes = [change for change in left if within(change.path, store)]
        if changes and any(within(store, home) for home in homes):
            name = f".{os.path.basename(store)}-backup-{datetime.now():%Y%m%d-%H%M%S}-"
            folder = join(parent(store), os.path.basename(mkdtemp(prefix=name, dir=parent(store))))
            write(
                [FileChange(join(folder, relative(one.path, store)), None, one.before) for one in changes],
                [folder],
            )
            folders.append(folder)
            left = [change for change in left if not within(change.path, store)]
    return folders
