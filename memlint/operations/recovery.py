"""Finding what a killed run left half done."""

import os

from memlint.operations.draft import writable_folders
from memlint.system import journal
from memlint.system.reading import read_bytes
from memlint.system.staging import Step
from memlint.workspace.workspace import Workspace


def interrupted(workspace: Workspace) -> list[str]:
    """List the folders that hold a journal."""
    return [folder for folder in writable_folders(workspace) if journal.is_pending(folder)]


def after_steps(workspace: Workspace, steps: list[Step]) -> Workspace:
    """Give the workspace as it is once a journal's steps have been taken."""
    paths = {path for step in steps for path in (step.path, step.destination) if path}
    overlay = {path: read_bytes(path) if os.path.isfile(path) else None for path in paths}
    moved = {step.path: step.destination for step in steps if step.destination}
    return workspace.with_changes(overlay, moved) if steps else workspace
