"""`memlint show`."""

import os

import click

from memlint.cli.options import StoreOptions, format_option, store_options
from memlint.cli.streams import emit, in_colour, note
from memlint.output.json import to_json
from memlint.output.show import render
from memlint.parse.links import is_markdown
from memlint.queries.find import no_match
from memlint.queries.show import show


@click.command("show")
@click.argument("ref")
@click.argument("path", required=False, type=click.Path(readable=False))
@format_option("text", "json")
@store_options
def command(ref: str, path: str | None, format: str, options: StoreOptions) -> int:
    """Show a memory as memlint reads it.

    REF is a name, a title, a path or a memory:// URL, and may hold `*`.

    \b
    Examples:
      memlint show project-feed-move
      memlint show 'memory://people/*' --format json
    """
    if path is None and is_markdown(ref) and os.path.isfile(ref):
        path = ref
    workspace = options.load_stores([path] if path else [])
    entries = show(workspace, ref)
    emit(to_json(entries) if format == "json" else render(entries, colour=in_colour()))
    if not entries:
        note(no_match(workspace, ref))
    return not entries
