"""Finishing what a killed run left half done."""

import os

from memlint.system import journal
from memlint.system.journal import Replayed
from memlint.system.reading import read_bytes
from memlint.workspace.workspace import Workspace


def interrupted(workspace: Workspace) -> list[str]:
    """The folders of the stores that hold a journal."""
    return [view.store.path for view in workspace.all_views if journal.is_pending(view.store.path)]


def recover(workspace: Workspace) -> tuple[Workspace, Replayed]:
    """Replay every journal. Gives the workspace as it then is."""
    replays = [journal.replay(store) for store in interrupted(workspace)]
    steps = [step for replay in replays for step in replay.steps]
    paths = {path for step in steps for path in (step.path, step.destination) if path}
    overlay = {path: read_bytes(path) if os.path.isfile(path) else None for path in paths}
    moved = {step.path: step.destination for step in steps if step.destination}
    skipped = [path for replay in replays for path in replay.skipped]
    return workspace.with_changes(overlay, moved), Replayed(steps, skipped)
