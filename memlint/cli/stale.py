"""`memlint stale`."""

from collections.abc import Iterator

import click

from memlint.analysis.freshness import DUE_WITHIN
from memlint.cli.options import StoreOptions, format_option, paths_argument, store_options
from memlint.cli.streams import emit, in_colour, note
from memlint.model.errors import MemlintError
from memlint.output.stale import render
from memlint.parse.quoting import counted, listing, quoted
from memlint.queries.stale import Filters, StaleRow, doubtful_dates, history_gaps, owners_handles, stale_rows
from memlint.workspace.workspace import Workspace


@click.command("stale")
@paths_argument
@format_option("text", "json", "markdown", "csv")
@click.option(
    "--within",
    type=click.IntRange(min=0),
    default=DUE_WITHIN,
    metavar="DAYS",
    help=f"Also list what goes stale this soon ({DUE_WITHIN}).",
)
@click.option("--all", "everything", is_flag=True, help="List every memory, with all its evidence.")
@click.option("--owner", "owners", multiple=True, metavar="OWNER", help="Only this owner's.")
@click.option("--domain", "domains", multiple=True, metavar="DOMAIN", help="Only those in this domain.")
@click.option("--type", "types", multiple=True, metavar="TYPE", help="Only those of this type.")
@click.option("--check", is_flag=True, help="Exit 1 if a memory is stale.")
@store_options
def command(
    paths: tuple[str, ...],
    format: str,
    within: int,
    everything: bool,
    owners: tuple[str, ...],
    domains: tuple[str, ...],
    types: tuple[str, ...],
    check: bool,
    options: StoreOptions,
) -> int:
    """List what needs verifying, worst first, by owner.

    First come the memories whose cited code has moved, gone or changed, with the commit that did it. Then
    those that are stale, soon will be, or have no usable date.

    \b
    Examples:
      memlint stale
      memlint stale --owner platform --format markdown
    """
    workspace = options.load_stores(paths)
    filters = Filters(owners, domains, types)
    if not any(filters.admit(memory) for _, memory in workspace.memories()) and filters != Filters():
        given = {"owner": owners, "domain": domains, "type": types}
        wanted = [
            f"the {name} {listing([*map(quoted, values)], 'or')}" for name, values in given.items() if values
        ]
        raise MemlintError(f"no memory has {listing(wanted)}")
    rows = stale_rows(workspace, within=within, everything=everything, filters=filters)
    emit(
        render(
            rows,
            workspace.today,
            format,
            colour=in_colour(),
            everything=everything,
            handles=owners_handles(workspace),
        )
    )

    found_stale = any(row.status == "stale" for row in rows)
    for gap, hides_ages in _gaps(workspace, rows, filters):
        if check and hides_ages and not found_stale:
            raise MemlintError(gap)
        note(f"note: {gap}")
    return check and found_stale


def _gaps(workspace: Workspace, rows: list[StaleRow], filters: Filters) -> Iterator[tuple[str, bool]]:
    """What could not be looked at, and whether a stale memory may hide there."""
    if unread := sum(memory.opaque and filters.admit(memory) for _, memory in workspace.memories()):
        yield f"{counted(unread, 'memory', 'memories')} cannot be read: `memlint check` says why", True
    doubtful = list(doubtful_dates(workspace, filters))
    for is_future, fault in (
        (False, "cannot be read as one day (write YYYY-MM-DD)"),
        (True, "is in the future"),
    ):
        if found := [f"`{field}` in {path}" for path, field, future in doubtful if future is is_future]:
            yield f"a date {fault}: {listing(found, most=3)}", not is_future
    undated = sum(row.status == "unknown" and row.basis is None for row in rows)
    for gap in history_gaps(workspace):
        lack = f"{counted(undated, 'memory', 'memories')} cannot be aged, since " if undated else ""
        yield f"{lack}{gap}", undated > 0
