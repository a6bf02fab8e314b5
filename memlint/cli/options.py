"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import date
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click
from msgspec import Struct

from memlint.cli.progress import progress_bar
from memlint.dialects import FOLDER_DIALECTS
from memlint.model.errors import MemlintError
from memlint.parse.dates import read_date
from memlint.workspace.options import LoadOptions

if TYPE_CHECKING:
    from memlint.workspace.workspace import Workspace

Command = TypeVar("Command", bound=Callable[..., Any])

# Held until the process ends: freeing a large store takes time that the user would wait for.
_unfreed: list[Workspace] = []

paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
diff_option = click.option("--diff", is_flag=True, help="Print the change, and write nothing.")
config_option = click.option(
    "--config", type=click.Path(dir_okay=False), metavar="FILE", help="Use this configuration."
)
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False), metavar="FILE", help="Write to this file."
)


class StoreOptions(Struct, frozen=True):
    """How the user wants stores read."""

    dialect: str | None
    config: str | None
    today: date | None
    cache: bool
    home: bool | None = None

    def for_loading(self, **more: Any) -> LoadOptions:
        today = self.today or date.today()
        return LoadOptions(
            dialect=self.dialect,
            config=self.config,
            today=today,
            cache=self.cache,
            home=self.home,
            may_spawn=True,
            **more,
        )

    def load(self, paths: Sequence[str], *, tracked: bool = False, allow_empty: bool = False) -> Workspace:
        from memlint.api import load_with

        # The bar outlasts the loading, since the rules that ask git show their progress too.
        progress = click.get_current_context().with_resource(progress_bar())
        workspace = load_with(
            paths, self.for_loading(tracked=tracked, progress=progress), allow_empty=allow_empty
        )
        _unfreed[:] = [workspace]
        return workspace

    def load_stores(self, paths: Sequence[str]) -> Workspace:
        """Load, for a command that needs memories."""
        workspace = self.load(paths)
        if not workspace.views:
            raise MemlintError(
                "no memory store found, only instructions or schemas: name its folder, or pass --dialect"
            )
        return workspace


def store_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options of every command that reads a store, and pass them as `options: StoreOptions`."""

    @click.option(
        "--dialect", type=click.Choice(FOLDER_DIALECTS), help="Read stores as this, not as detected."
    )
    @config_option
    @click.option("--home", is_flag=True, help="Add Claude Code's memory at home.")
    @click.option("--today", metavar="YYYY-MM-DD", callback=_date, help="Count ages as of this day.")
    @click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    @wraps(command)
    def with_options(
        dialect: str | None, config: str | None, home: bool, today: date | None, no_cache: bool, **rest: Any
    ) -> Any:
        return command(options=StoreOptions(dialect, config, today, not no_cache, home or None), **rest)

    return with_options


def format_option(*formats: str) -> Callable[[Command], Command]:
    """`--format`, whose first value is the default."""
    return click.option(
        "--format",
        type=click.Choice(formats),
        default=formats[0],
        show_default=True,
        help="The output's format.",
    )


def _date(_context: click.Context, _option: click.Parameter, text: str | None) -> date | None:
    if text is None:
        return None
    reading = read_date(text)
    if reading.day is None:
        raise click.BadParameter(f"{text!r} is not a date: {reading.problem}")
    return date.fromordinal(reading.day)
