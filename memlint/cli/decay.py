"""`memlint decay`."""

import click

from memlint.cli.options import StoreOptions, diff_option, paths_argument, store_options
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_declined
from memlint.operations.decay import plan_decay
from memlint.parse.quoting import counted


@click.command("decay")
@paths_argument
@diff_option
@store_options
def command(paths: tuple[str, ...], diff: bool, options: StoreOptions) -> int:
    """Set each card's relevance and tier from its age.

    A core card is left alone. So is one that cannot be read, which makes the exit status 1.

    \b
    Examples:
      memlint decay
      memlint decay memory/leads --diff
    """
    with editing(lambda: options.load_stores(paths), paths, diff=diff) as session:
        plan = plan_decay(session.workspace)
        deliver(plan.draft, diff=diff)
    report_declined(plan.declined)
    share = f"{len(plan.draft.changes):,} of {counted(len(plan.tiers), 'card')}"
    updated = f"{did('Updated', 'update', diff=diff)} {share}"
    note(f"{updated}: {plan.tier_counts}." if plan.tiers else f"{updated}.")
    return bool(plan.declined)
