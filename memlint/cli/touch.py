"""`memlint touch`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.refs import load_named
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_declined
from memlint.operations.decay import plan_touch
from memlint.parse.quoting import counted


@click.command("touch")
@click.argument("refs", nargs=-1, required=True, metavar="REF...", type=click.Path(readable=False))
@diff_option
@store_options
def command(refs: tuple[str, ...], diff: bool, options: StoreOptions) -> int:
    """Lift cards one tier, for having been read.

    This sets `last_accessed`, `relevance` and `tier`. A core card stays core.
    REF is a path, a name, a title or a memory:// URL.

    \b
    Example:
      memlint touch memory/crm/acme.md
    """
    with editing(lambda: load_named(options, refs, folders=False), refs, diff=diff) as session:
        plan = plan_touch(session.workspace)
        deliver(plan.draft, diff=diff)
    report_declined(plan.declined)
    if plan.tiers:
        note(f"{did('Touched', 'touch', diff=diff)} {counted(len(plan.tiers), 'card')}: {plan.tier_counts}.")
    return 2 if plan.declined else 0
