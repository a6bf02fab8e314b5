"""`memlint codeowners`."""

from contextlib import chdir

import click
from msgspec.structs import replace

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import emit, note
from memlint.cli.writing import deliver, did, editing
from memlint.operations.codeowners import Owners, find_owners, nobody_to_ask, plan_codeowners
from memlint.parse.quoting import counted, listing, quoted
from memlint.system.git import git_root
from memlint.system.paths import absolute, shown, working_folder
from memlint.workspace.workspace import Workspace


@click.command("codeowners")
@click.option("--write", is_flag=True, help="Keep the lines in one marked block at the end of CODEOWNERS.")
@click.option("--check", is_flag=True, help="Exit 1 if that block is out of date.")
@diff_option
@store_options
def command(write: bool, check: bool, diff: bool, options: StoreOptions) -> int:
    """Have GitHub ask each memory's owner for review.

    This prints a CODEOWNERS line for each memory in the repository, with the @handles that stand on its
    owner's row of the registry owners.md.

    \b
    Examples:
      memlint codeowners --write
      memlint codeowners --check
    """
    if write and check:
        raise click.UsageError("--write and --check exclude each other")
    with editing(lambda: _load_all(options), [], diff=diff or not write) as session:
        owners = find_owners(session.workspace)
        _report_left_out(owners)
        if not (write or check or diff):
            if not owners.lines:
                raise nobody_to_ask()
            emit(owners.block)
            return 0
        draft, path = plan_codeowners(session.workspace, owners)
        if write or diff:
            deliver(draft, diff=diff)
    if not draft.changes:
        note(f"{shown(path)} is up to date.")
    elif check:
        note(f"{shown(path)} is out of date: run `memlint codeowners --write`.")
    else:
        memories = counted(len(owners.lines), "memory", "memories")
        note(f"{did('Wrote', 'write', diff=diff)} the owners of {memories} to {shown(path)}.")
    return check and bool(draft.changes)


def _load_all(options: StoreOptions) -> Workspace:
    """Load from the repository's root, since the block is for all of its stores."""
    options = replace(options, home=False, config=options.config and absolute(options.config))
    with chdir(git_root(working_folder()) or "."):
        return options.load_stores([])


def _report_left_out(owners: Owners) -> None:
    if count := owners.left_out[None]:
        note(f"note: no line for {counted(count, 'memory', 'memories')} without an owner: see `memlint set`")
    if names := [quoted(owner) for owner in owners.left_out if owner]:
        memories = counted(owners.left_out.total() - count, "memory", "memories")
        note(f"note: no line for {memories}, since owners.md has no @handle for {listing(names, 'or')}")
