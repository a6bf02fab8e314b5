"""`memlint retire`."""

import os

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.streams import note
from memlint.cli.writing import deliver, did, editing, report_mentions
from memlint.operations.named import one_memory
from memlint.operations.retire.plan import plan_retire
from memlint.parse.links import is_markdown
from memlint.parse.quoting import counted
from memlint.system.paths import absolute, shown


@click.command("retire")
@click.argument("ref")
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--into", metavar="REF", help="The successor, which gets `supersedes` and every reference.")
@diff_option
@store_options
def command(ref: str, path: str | None, into: str | None, diff: bool, options: StoreOptions) -> None:
    """Remove a memory, and leave no reference dangling.

    Its index line goes, and links to it become their labels. It is refused while something depends on the
    memory, unless --into names a successor. A file that git's last commit lacks is kept in .retired/.

    REF is a name, a title, a path or a memory:// URL. PATH is the store to look in.

    \b
    Examples:
      memlint retire project-feed-move
      memlint retire old-runbook --into deploy-runbook --diff
    """
    paths = [path] if path else [ref] if is_markdown(ref) and os.path.isfile(ref) else []
    with editing(lambda: options.load_stores(paths), paths, diff=diff) as session:
        if any(step.path == absolute(ref) for step in session.finished) and not os.path.lexists(ref):
            return
        view, memory = one_memory(session.workspace, ref)
        successor = one_memory(session.workspace, into, view)[1] if into else None
        plan = plan_retire(session.workspace, view, memory, successor)
        deliver(plan.draft, diff=diff)

    action = f"{did('Retired', 'retire', diff=diff)} {shown(view.store.path_of(memory))}"
    if successor:
        action += f" into {shown(view.store.path_of(successor))}"
    others = len(plan.draft.changes) - 1
    note(f"{action}, with changes to {counted(others, 'other file')}." if others else f"{action}.")
    if plan.kept_at:
        note(f"{did('Kept', 'keep', diff=diff)} it as {shown(plan.kept_at)}, since git does not have it.")
    report_mentions(plan.mentions, plan.gaps)
