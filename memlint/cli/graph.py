"""`memlint graph`."""

from importlib import import_module

import click

from memlint.cli.options import StoreOptions, format_option, output_option, paths_argument, store_options
from memlint.cli.streams import emit, note
from memlint.output.json import to_json
from memlint.parse import mermaid
from memlint.queries.graph import memory_graph


@click.command("graph")
@paths_argument
@format_option("mermaid", "dot", "json", "graphml")
@click.option("--focus", metavar="REF", help="Only this memory, and what it depends on.")
@click.option("--dependents", is_flag=True, help="With --focus: what depends on it instead.")
@click.option(
    "--depth", type=click.IntRange(min=0), metavar="N", help="With --focus: go at most this many steps."
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="KIND",
    help="Only depends-on, supersedes, links_to or a relation's type.",
)
@output_option
@store_options
def command(
    paths: tuple[str, ...],
    format: str,
    focus: str | None,
    dependents: bool,
    depth: int | None,
    kinds: tuple[str, ...],
    output: str | None,
    options: StoreOptions,
) -> None:
    """Export the graph of dependencies and links.

    Stale, missing and cyclic memories are marked.

    \b
    Examples:
      memlint graph --format dot | dot -Tsvg > memory.svg
      memlint graph --focus project-feed-move --dependents --kind depends-on
    """
    if focus is None and (dependents or depth is not None):
        raise click.UsageError("--dependents and --depth need --focus")
    graph = memory_graph(
        options.load_stores(paths), kinds=kinds, focus=focus, depth=depth, dependents=dependents
    )
    text = to_json(graph) if format == "json" else import_module(f"memlint.output.{format}").render(graph)
    emit(text, output)
    if format == "mermaid" and (size := mermaid.too_large(text, len(graph.edges))):
        note(f"warning: the diagram has {size}: narrow it with --focus or --kind, or use --format dot")
