"""The command line: one module a command, each loaded when it is called."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from memlint.model.errors import MemlintError
from memlint.model.version import VERSION
from memlint.system import standby

_GROUPS = {
    "Find what is wrong": ("check", "stale", "rule"),
    "Keep memory true": ("review", "verify", "retire", "set", "mv", "new", "index"),
    "Look around": ("show", "graph", "report"),
    "Set up": ("init", "codeowners", "hook", "server"),
    "Cards and schemas": ("touch", "decay", "schema"),
}
COMMANDS = tuple(name for names in _GROUPS.values() for name in names)
_COULD_NOT_CHECK, _INTERRUPTED = 2, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"memlint.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _GROUPS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), one.get_short_help_str(80)) for name, one in commands if one]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from memlint.analysis.suggest import did_you_mean

            hint = (
                f"did you mean `check {args[0]}`?"
                if os.path.exists(args[0])
                else did_you_mean(args[0], COMMANDS)
            )
            ctx.fail(f"No such command {args[0]!r}" + (f": {hint}" if hint else "."))
        return super().resolve_command(ctx, args)


@click.group(
    "memlint",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, message="memlint %(version)s")
def memlint() -> None:
    """A schema compiler and governance linter for AI agents' Markdown memory.

    \b
    Example:
      memlint check

    Exit status: 0 passed, 1 findings, 2 could not check.
    """


def run(arguments: Sequence[str]) -> int:
    """Run a command, and give its exit status."""
    from memlint.cli.streams import note

    try:
        return int(memlint.main(arguments, "memlint", standalone_mode=False) or 0)
    except SystemExit as stop:
        return int(stop.code or 0)
    except click.ClickException as error:
        error.show()
    except click.Abort:
        return _INTERRUPTED
    except MemlintError as error:
        note(f"error: {error}")
    except OSError as error:
        note(
            f"error: {error.filename}: {error.strerror}"
            if error.filename
            else f"error: {error.strerror or error}"
        )
    except MemoryError:
        note("error: out of memory")
    return _COULD_NOT_CHECK


def main() -> NoReturn:
    # A stream that the caller has closed is None.
    sys.stdin, sys.stdout, sys.stderr = (
        stream or open(os.devnull, "r+")  # noqa: SIM115
        for stream in (sys.stdin, sys.stdout, sys.stderr)
    )
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="")  # type: ignore[union-attr]
    try:
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except Exception as error:
        if os.environ.get("MEMLINT_DEBUG"):
            raise
        print(
            f"error: a bug in memlint ({type(error).__name__}): MEMLINT_DEBUG=1 shows where", file=sys.stderr
        )
        status = _COULD_NOT_CHECK
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    standby.reap()
    os._exit(status)
