"""Moving or renaming one file."""

import os

from memlint.findings.run_rules import run_rules
from memlint.findings.selection import Selection
from memlint.model.errors import MemlintError
from memlint.model.finding import Fault
from memlint.operations.draft import Draft
from memlint.operations.named import find_document
from memlint.operations.rename.plan import Relocated, Relocation, relocate
from memlint.parse.links import is_markdown
from memlint.parse.secrets import find_secrets
from memlint.system.paths import absolute, join, shown, within
from memlint.workspace.workspace import Workspace


def destination_of(old: str, new: str) -> str:
    """The absolute path that `new` means. A folder takes the file under its present name."""
    is_folder = os.path.isdir(new) or new.endswith(("/", os.sep))
    return absolute(join(new, os.path.basename(old)) if is_folder else new)


def plan_move(workspace: Workspace, old: str, new: str, name: str | None = None) -> Relocated:
    """Plan to move a memory. `old` and `new` are absolute. They may be the same, to change the name alone."""
    found = find_document(workspace, old)
    if found is None:
        problem = "is not a Markdown file of a store" if os.path.lexists(old) else "does not exist"
        raise MemlintError(f"{shown(old)} {problem}")
    view, document = found
    store, path = view.store, view.store.path_of(document)
    if not within(new, store.path):
        raise MemlintError(f"{shown(new)} is outside the store {shown(store.path)}")
    if not is_markdown(new):
        raise MemlintError(f"{shown(new)} does not end in .md; end it with / if it is a folder")
    if name is None and new in (old, path):
        raise MemlintError(f"{shown(old)} is there already: give another path, or --name")
    if name is not None and (not store.policy.name_field or document.role != "memory"):
        raise MemlintError(f"{shown(old)} is known by its file's name alone: drop --name")
    if name is not None and (
        not name or name != name.strip() or not name.isprintable() or find_secrets(name)
    ):
        raise MemlintError("--name must be one line of text, with no space around it and no secret in it")

    relocation = Relocation(view, document, None if new in (old, path) else new, name)
    done = relocate(Draft(workspace), {path: relocation}, despite_mentions=True)
    if done.refused:
        raise MemlintError(f"cannot move {shown(old)}: {done.refused[path]}")
    return done


def naming_faults(workspace: Workspace, path: str) -> list[Fault]:
    """What a check will hold against the file's name and the memory's."""
    faults = run_rules(workspace.asking([path]), Selection.of(["filename-format", "name-format"]))
    return [fault for _, _, fault in faults if fault.severity != "info"]
