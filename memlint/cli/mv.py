"""`memlint mv`."""

import os

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_mentions
from memlint.operations.move import destination_of, naming_faults, plan_move
from memlint.operations.named import one_memory
from memlint.parse.links import is_markdown
from memlint.parse.quoting import counted, quoted
from memlint.system.paths import absolute, parent, shown


@click.command("mv")
@click.argument("old", type=click.Path(readable=False))
@click.argument("new", type=click.Path(readable=False))
@click.option("--name", metavar="NAME", help="Change the memory's name too; for a note, its permalink.")
@diff_option
@store_options
def command(old: str, new: str, name: str | None, diff: bool, options: StoreOptions) -> None:
    """Move a memory, and keep the references to it.

    Each link, dependency and index entry that would break is rewritten. OLD is a path, a name, a title or a
    memory:// URL. NEW is a file or a folder in the same store. To change the name alone, give the same path
    twice.

    \b
    Examples:
      memlint mv memory/project_feed.md memory/project_feed_move.md --name feed-move
      memlint mv memory/project_feed.md memory/archive/
    """
    if not (is_markdown(old) or os.path.lexists(old)):
        view, memory = one_memory(options.load_stores([]), old)
        old = os.path.relpath(view.store.path_of(memory))
    source, destination = absolute(old), destination_of(old, new)
    with editing(
        lambda: options.load([old if os.path.lexists(old) else parent(old) or "."], allow_empty=True),
        [old],
        diff=diff,
    ) as session:
        if not os.path.lexists(source) and any(step.destination == destination for step in session.finished):
            return
        moved = plan_move(session.workspace, source, destination, name)
        draft = moved.draft
        deliver(draft, diff=diff)

    if source == destination:
        action = f"{did('Named', 'name', diff=diff)} {shown(source)} {quoted(name)}"
    else:
        action = f"{did('Moved', 'move', diff=diff)} {shown(source)} to {shown(destination)}"
    others = sum((change.destination or change.path) != destination for change in draft.changes)
    note(f"{action}, with the references in {counted(others, 'other file')}." if others else f"{action}.")
    for fault in naming_faults(draft.workspace, destination):
        note(f"note: {fault.message} ({fault.rule})")
    report_mentions(moved.mentions, moved.gaps)
