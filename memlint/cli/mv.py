"""`memlint mv`."""

import os
from contextlib import chdir, suppress

import click
from msgspec.structs import replace

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_stale_guides
from memlint.config.files import find_config
from memlint.discovery.search import NoStoreError
from memlint.model.errors import MemlintError
from memlint.operations.move import destination_of, naming_faults, plan_move
from memlint.parse.quoting import counted, quoted
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, shown, within, working_folder
from memlint.workspace.workspace import Workspace


@click.command("mv")
@click.argument("old", type=click.Path(readable=False))
@click.argument("new", type=click.Path(readable=False))
@click.option("--name", metavar="NAME", help="Change the memory's name too; for a note, its permalink.")
@diff_option
@store_options
def command(old: str, new: str, name: str | None, diff: bool, options: StoreOptions) -> None:
    """Move a memory, and keep the references to it.

    Each link, dependency and index entry that would break is rewritten. NEW is a file or a folder in the same
    store. To change the name alone, give the same path twice.

    \b
    Examples:
      memlint mv memory/project_feed.md memory/project_feed_move.md --name feed-move
      memlint mv memory/project_feed.md memory/archive/
    """
    source, destination = absolute(old), destination_of(old, new)
    with editing(lambda: _load_around(source, options), [source], diff=diff) as session:
        if not os.path.lexists(source) and any(step.destination == destination for step in session.finished):
            return
        draft = plan_move(session.workspace, source, destination, name)
        deliver(draft, diff=diff)

    if source == destination:
        action = f"{did('Named', 'name', diff=diff)} {shown(source)} {quoted(name)}"
    else:
        action = f"{did('Moved', 'move', diff=diff)} {shown(source)} to {shown(destination)}"
    others = sum((change.destination or change.path) != destination for change in draft.changes)
    note(f"{action}, with the references in {counted(others, 'other file')}." if others else f"{action}.")
    for fault in naming_faults(draft.workspace, destination):
        note(f"note: {fault.message} ({fault.rule})")
    report_stale_guides(draft)


def _load_around(path: str, options: StoreOptions) -> Workspace:
    """The stores as a `check` from the top finds them, since any of them may link the file."""
    folder = parent(path)
    if not os.path.isdir(folder):
        raise MemlintError(f"{shown(path)} does not exist")
    repository = git_root(folder)
    top = repository or (working_folder() if within(folder, working_folder()) else folder)
    if not options.config and (config := find_config(folder, repository).path):
        top = max(top, parent(config), key=len)
    from_top = replace(options, config=options.config and absolute(options.config))
    with suppress(NoStoreError), chdir(top):
        workspace = from_top.load([], allow_empty=True)
        if any(folder in record.files.folders for record in workspace.records):
            return workspace
    return options.load([folder], allow_empty=True)
