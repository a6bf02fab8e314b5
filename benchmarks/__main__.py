"""`python -m benchmarks [SUITE…]` prints each suite's table as Markdown."""

import os
import tempfile
from pathlib import Path

import click

from benchmarks.bench import Bench
from benchmarks.citations import citations
from benchmarks.credentials import alarms, credentials
from benchmarks.features import features, peer
from benchmarks.language_server import server
from benchmarks.repositories import repositories
from benchmarks.scaling import commands, shapes
from benchmarks.tables import print_table
from benchmarks.timing import RefusedError
from benchmarks.upkeep import upkeep

_SUITES = (peer, features, commands, shapes, citations, upkeep, server, repositories, credentials, alarms)
SUITES = {suite.__name__: suite for suite in _SUITES}


@click.command(epilog="\b\n" + "\n".join(f"{name:14}{suite.__doc__}" for name, suite in SUITES.items()))
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)), metavar="[SUITE]...")
@click.option("--rounds", type=click.IntRange(1), help="Runs of each case, in place of each suite's number.")
@click.option(
    "--repository",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A clone for `repositories`, `citations` and `alarms`. It is only read. May be repeated.",
)
@click.option(
    "--largest",
    type=click.IntRange(2000),
    default=100_000,
    show_default=True,
    help="Files in the largest store of `commands` and `shapes`.",
)
def main(suites: tuple[str, ...], rounds: int | None, folders: tuple[Path, ...], largest: int) -> None:
    """Measure memlint. With no suite, run `peer`, or `repositories` if any are given."""
    if not folders and {"repositories", "alarms"} & set(suites):
        raise click.UsageError("`repositories` and `alarms` need a --repository")
    for one in folders:
        # The copy of a linked work tree would commit to the original's history.
        if not (one / ".git").is_dir() or (one / ".git").is_symlink():
            raise click.UsageError(f"{one} has no .git folder of its own")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MEMLINT_CACHE_DIR"] = os.path.join(folder, "cache")
        os.environ["CLAUDE_CONFIG_DIR"] = os.path.join(folder, "claude")
        # An installed package has its bytecode compiled.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        bench = Bench(Path(folder), folders, rounds, largest)
        for name in suites or ["repositories" if folders else "peer"]:
            try:
                print_table(name, SUITES[name](bench))
            except RefusedError as error:
                raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
