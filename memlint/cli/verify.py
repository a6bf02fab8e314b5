"""`memlint verify`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.refs import load_named
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_declined
from memlint.operations.verify import plan_verify
from memlint.parse.quoting import counted


@click.command("verify")
@click.argument("refs", nargs=-1, required=True, metavar="REF...", type=click.Path(readable=False))
@diff_option
@store_options
def command(refs: tuple[str, ...], diff: bool, options: StoreOptions) -> int:
    """Record that memories still hold, as of today.

    This sets `last-verified`, and changes nothing else. Read the memory first: memlint takes your word.
    REF is a path, a name, a title or a memory:// URL.

    \b
    Examples:
      memlint verify project-feed-move
      memlint verify memory/project_feed_move.md
    """
    with editing(lambda: load_named(options, refs, folders=False), refs, diff=diff) as session:
        plan = plan_verify(session.workspace)
        deliver(plan.draft, diff=diff)
    report_declined(plan.declined)
    if plan.verified:
        memories = counted(len(plan.verified), "memory", "memories")
        note(f"{did('Marked', 'mark', diff=diff)} {memories} as verified on {session.workspace.today}.")
    return 2 if plan.declined else 0
