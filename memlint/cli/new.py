"""`memlint new`."""

import click

from memlint.cli.options import StoreOptions, diff_option, store_options
from memlint.cli.refs import key_values
from memlint.cli.streams import emit, note
from memlint.cli.writing import deliver, editing, load_or_start
from memlint.dialects.outline import Request
from memlint.operations.new import compose, plan_new
from memlint.system.paths import shown


@click.command("new")
@click.argument("kind", metavar="TYPE")
@click.argument("topic")
@click.option("--description", required=True, metavar="TEXT", help="One line that says what it holds.")
@click.option(
    "--store",
    type=click.Path(readable=False),
    help="The store, or a folder in it. Needed where there are several.",
)
@click.option(
    "--set",
    "fields",
    multiple=True,
    metavar="KEY=VALUE",
    callback=key_values,
    help="Another field; a list takes commas.",
)
@click.option("--body", metavar="TEXT", help="The body, in place of the outline.")
@diff_option
@store_options
def command(
    kind: str,
    topic: str,
    description: str,
    store: str | None,
    fields: list[tuple[str, str]],
    body: str | None,
    diff: bool,
    options: StoreOptions,
) -> None:
    """Make a valid memory and its line in the index.

    The new file's path is printed. Nothing is written if it would have an error.

    \b
    Examples:
      memlint new project feed-move --description "Moving the feeds to the new host" --store memory
      memlint new lead tern-cycles --description "Has our quote" --set tags=retail,quote-sent
    """
    with editing(lambda: load_or_start(options, store), [store or "."], diff=diff) as session:
        path, text = compose(session.workspace, Request(kind, topic, description.strip(), body, dict(fields)))
        if not any(step.path == path and step.before is None for step in session.finished):
            plan = plan_new(session.workspace, path, text)
            deliver(plan.draft, diff=diff)
            if plan.unindexed:
                note(f"warning: the index does not list {shown(path)}: {plan.unindexed}")
    if not diff:
        emit(f"{shown(path)}\n")
