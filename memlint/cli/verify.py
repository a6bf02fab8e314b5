"""`memlint verify`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, files_argument, report_declined
from memlint.operations.verify import plan_verify
from memlint.parse.quoting import counted


@click.command("verify")
@files_argument
@diff_option
@store_options
def command(files: tuple[str, ...], diff: bool, options: StoreOptions) -> int:
    """Record that memories still hold, as of today.

    This sets `last-verified`, and changes nothing else. Read the memory first: memlint takes your word.

    \b
    Example:
      memlint verify memory/project_feed_move.md
    """
    with editing(lambda: options.load_stores(files), files, diff=diff) as session:
        plan = plan_verify(session.workspace)
        deliver(plan.draft, diff=diff)
    report_declined(plan.declined)
    if plan.verified:
        memories = counted(len(plan.verified), "memory", "memories")
        note(f"{did('Marked', 'mark', diff=diff)} {memories} as verified on {session.workspace.today}.")
    return 2 if plan.declined else 0
