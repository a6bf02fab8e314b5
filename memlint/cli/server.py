"""`memlint server`."""

import os

import click
from msgspec.structs import replace

from memlint.cli.options import StoreOptions, store_options


@click.command("server")
# Some editors add it to any server's command.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
@store_options
def command(options: StoreOptions) -> int:
    """Run the language server for an editor.

    It speaks the Language Server Protocol on standard input and output, and writes no file but the cache.

    \b
    Example:
      memlint server
    """
    from memlint.server.requests import serve

    config = options.config and os.path.abspath(options.config)
    # Memory at home is checked when one of its files is opened.
    return 0 if serve(replace(options, config=config, home=bool(options.home)).for_loading) else 1
