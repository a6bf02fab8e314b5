"""`memlint init`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import emit, note
from memlint.cli.writing import deliver, did, editing, load_or_start
from memlint.discovery.search import NoStoreError
from memlint.model.errors import MemlintError
from memlint.operations.init import Setup, plan_init
from memlint.output.next_steps import next_steps
from memlint.parse.quoting import counted
from memlint.system.paths import absolute, real, shown
from memlint.workspace.workspace import Workspace

_START = "To start one, make an empty folder and name it"
_LINES_TO_ADD = """\
# OWNER/memlint stands for the repository that holds your copy of memlint.
# To check each commit, add to .pre-commit-config.yaml:
repos:
  - repo: https://github.com/OWNER/memlint
    rev: COMMIT
    hooks:
      - id: memlint

# To check each pull request, add to a job in .github/workflows/:
steps:
  - uses: actions/checkout@v5
    with:
      fetch-depth: 0 # citations need git's history
  - uses: OWNER/memlint@main
"""


@click.command("init")
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option(
    "--baseline",
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Record the errors that are left, so that only new ones fail.",
)
@diff_option
@store_options
def command(path: str | None, baseline: str | None, diff: bool, options: StoreOptions) -> None:
    """Write a configuration and registries that fit, and say what is left to do.

    memlint.toml pins each store's dialect and allows the types in use. The registries list the domains and
    owners in use. An empty folder becomes a new store. In a file that is there already, only what --dialect
    and --baseline ask for is changed.

    \b
    Examples:
      memlint init
      memlint init .claude/memory --dialect governed
      memlint init --baseline known.json
    """
    try:
        with editing(lambda: load_or_start(options, path), [path or "."], diff=diff) as session:
            workspace = session.workspace
            if not workspace.views:
                raise MemlintError(f"no memory store found, only instructions or schemas. {_START}")
            setup = plan_init(workspace, path and real(path), baseline and absolute(baseline))
            if len(setup.local) == len(workspace.views) and not any(setup.local.values()):
                raise MemlintError(_only_local(workspace))
            after = setup.draft.workspace
            deliver(setup.draft, diff=diff)
    except NoStoreError as error:
        raise MemlintError(f"{error}. {_START}") from None
    _report(workspace, setup, diff)
    if baseline:
        note(
            f"{did('Recorded', 'record', diff=diff)} {counted(setup.recorded, 'error')}: only new ones fail."
        )
    note(next_steps(setup.left, after))
    if not diff:
        emit(_LINES_TO_ADD)


def _only_local(workspace: Workspace) -> str:
    folder = shown(workspace.stores[0].path)
    return (
        f"the only memory is in {folder}, which a clone of this project does not have. `memlint check`"
        " needs no configuration for it; to write one all the same, name that folder"
    )


def _report(workspace: Workspace, setup: Setup, diff: bool) -> None:
    for store in workspace.stores:
        memories = counted(len(store.memories), "memory", "memories")
        note(f"Found {shown(store.path)}: {store.dialect}, {memories}.")
        if setup.local.get(store.path):
            note("  A clone does not have this folder, so keep the configuration that names it out of git.")
        elif store.path in setup.local:
            note("  A clone does not have this folder, so the configuration leaves it out.")
    for change in setup.draft.changes:
        action = (
            did("Wrote", "write", diff=diff) if change.before is None else did("Changed", "change", diff=diff)
        )
        note(f"{action} {shown(change.path)}.")
    for kept in setup.kept:
        note(f"Kept {shown(kept)}, which is there already.")
