"""`memlint init`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import emit, note
from memlint.cli.writing import deliver, did, editing, load_or_start
from memlint.discovery.search import NoStoreError
from memlint.model.errors import MemlintError
from memlint.operations.init import plan_init
from memlint.parse.quoting import counted
from memlint.system.paths import shown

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
  - uses: OWNER/memlint@main
"""


@click.command("init")
@click.argument("path", required=False, type=click.Path(readable=False))
@diff_option
@store_options
def command(path: str | None, diff: bool, options: StoreOptions) -> None:
    """Write a configuration and registries that fit.

    memlint.toml pins each store's dialect and allows the types in use. The registries list the domains and
    owners in use. Nothing is overwritten. An empty folder becomes a new store.

    \b
    Examples:
      memlint init
      memlint init memory --dialect governed
    """
    try:
        with editing(lambda: load_or_start(options, path), [path or "."], diff=diff) as session:
            workspace = session.workspace
            if not workspace.views:
                raise MemlintError("no memory store found, only XMD schemas, which need no configuration")
            setup = plan_init(workspace)
            deliver(setup.draft, diff=diff)
    except NoStoreError as error:
        raise MemlintError(f"{error}. To start one, make an empty folder and name it") from None
    for store in workspace.stores:
        memories = counted(len(store.memories), "memory", "memories")
        note(f"Found {shown(store.path)}: {store.dialect}, {memories}.")
    for change in setup.draft.changes:
        note(f"{did('Wrote', 'write', diff=diff)} {shown(change.path)}.")
    for kept in setup.kept:
        note(f"Kept {shown(kept)}, which is there already.")
    if not diff:
        note("Next, `memlint check --diff` shows what `memlint check --fix` would mend.\n")
        emit(_LINES_TO_ADD)
