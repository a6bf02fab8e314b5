"""`memlint set`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.refs import key_values, load_named
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_declined
from memlint.operations.set import Choice, plan_set
from memlint.parse.quoting import counted


# A value may begin with a hyphen, as -1 does.
class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(
            ctx, [f" {arg}" if arg[1:].isdigit() and arg[0] == "-" else arg for arg in args]
        )


@click.command("set", cls=_Command)
@click.argument("key")
@click.argument("value")
@click.argument("refs", nargs=-1, metavar="[PATH | REF]...", type=click.Path(readable=False))
@click.option(
    "--where", multiple=True, metavar="KEY=VALUE", callback=key_values, help="Only memories with this value."
)
@click.option("--missing", is_flag=True, help="Only memories that lack the field.")
@diff_option
@store_options
def command(
    key: str,
    value: str,
    refs: tuple[str, ...],
    where: list[tuple[str, str]],
    missing: bool,
    diff: bool,
    options: StoreOptions,
) -> int:
    """Set a field in many memories.

    Name folders, files or memories; with none, it is every memory. A list takes commas. A value that would
    cause a finding is refused, and nothing is written.

    \b
    Examples:
      memlint set owner catalog memory --missing
      memlint set staleness-days 60 --where type=project --diff
    """
    choice = Choice({name: [one for other, one in where if other == name] for name, _ in where}, missing)
    with editing(lambda: load_named(options, refs, folders=True), refs, diff=diff) as session:
        plan = plan_set(session.workspace, key, value, choice)
        deliver(plan.draft, diff=diff)
    report_declined(plan.declined)
    changed = len(plan.draft.changes)
    if plan.chosen:
        same = f"; {plan.chosen - changed:,} had that value already" if plan.chosen > changed else ""
        note(f"{did('Set', 'set', diff=diff)} `{key}` in {counted(changed, 'memory', 'memories')}{same}.")
    elif not plan.declined:
        note("No memory matches, so nothing was set.")
    return 2 if plan.declined else 0
