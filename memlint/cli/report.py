"""`memlint report`."""

import click

from memlint.cli.options import StoreOptions, paths_argument, store_options
from memlint.cli.streams import emit, note
from memlint.parse.quoting import counted
from memlint.queries.health import memory_health


@click.command("report")
@paths_argument
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False), help="The page to write.")
@store_options
def command(paths: tuple[str, ...], output: str, options: StoreOptions) -> None:
    """Write one HTML page on the state of the memory.

    It lists what to fix by rule and by owner, with near-duplicates and the graph, and works offline.

    \b
    Example:
      memlint report -o report.html
    """
    # Not at the top, since `memlint --help` loads every command.
    from memlint.output.report import render

    health = memory_health(options.load_stores(paths))
    emit(render(health), output)
    for gap in health.notes:
        note(f"note: {gap}")
    if output != "-":
        memories = counted(len(health.memories), "memory", "memories")
        if len(health.memories) < health.total:
            memories = f"{len(health.memories):,} of {health.total:,} memories"
        note(f"Wrote {output}: {memories}, {counted(len(health.findings), 'finding')}")
