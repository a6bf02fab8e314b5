"""`memlint index`."""

import click

from memlint.cli.options import StoreOptions, diff_option, format_option, store_options
from memlint.cli.streams import emit, in_colour, note
from memlint.cli.writing import deliver, did, editing
from memlint.model.document import INDEX_NAME
from memlint.model.errors import MemlintError
from memlint.operations.draft import Draft
from memlint.operations.index.split import split_index
from memlint.output.index import render
from memlint.output.json import to_json
from memlint.parse.edits import EditError
from memlint.parse.quoting import counted
from memlint.queries.index import index_report, indexed_views
from memlint.system.paths import join, shown


@click.command("index")
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--split", is_flag=True, help="Make room in the index, and list every memory.")
@diff_option
@format_option("text", "json")
@store_options
def command(path: str | None, split: bool, diff: bool, format: str, options: StoreOptions) -> None:
    """Show what the agent loads of the index, and what it loses.

    --split moves entries, by heading or else by type, to INDEX-*.md files that MEMORY.md links, until there
    is room. It adds the entries that are missing. No line is lost, and feedback moves last.

    \b
    Examples:
      memlint index
      memlint index memory --split --diff
    """
    paths = [path] if path else []
    if split or diff:
        _split(paths, diff, options)
        return
    workspace = options.load_stores(paths)
    reports = [index_report(workspace, view) for view in indexed_views(workspace)]
    emit(to_json({"indexes": reports}) if format == "json" else render(reports, colour=in_colour()))


def _split(paths: list[str], diff: bool, options: StoreOptions) -> None:
    said = []
    with editing(lambda: options.load_stores(paths), paths, diff=diff) as session:
        draft = Draft(session.workspace)
        for view in (view for view in indexed_views(session.workspace) if view.index or view.memories):
            index = shown(join(view.store.path, INDEX_NAME))
            try:
                split = split_index(draft, view)
            except EditError as error:
                raise MemlintError(f"cannot split {index}: {error}; nothing was written") from None
            if moved := sum(one.moved for one in split.sub_indexes):
                said.append(f"{did('Moved', 'move', diff=diff)} {counted(moved, 'line')} out of {index}.")
            if split.added:
                entries = counted(split.added, "entry", "entries")
                below = " and its sub-indexes" if any(one.added for one in split.sub_indexes) else ""
                said.append(f"{did('Added', 'add', diff=diff)} {entries} to {index}{below}.")
            for one in split.sub_indexes:
                said.append(
                    f"  {shown(join(view.store.path, one.path))}: {counted(one.moved + one.added, 'line')}"
                )
            if split.from_markers:
                said.append(
                    f"note: if a program writes the list between {index}'s markers, have it list less"
                )
        deliver(draft, diff=diff)
    note("\n".join(said) or "Nothing to change: there is room, and no memory is left to list.")
