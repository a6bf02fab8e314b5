"""Arguments that name memories, or give fields' values."""

import os
from collections.abc import Sequence

import click

from memlint.cli.options import StoreOptions
from memlint.model.errors import MemlintError
from memlint.operations.named import one_memory
from memlint.parse.links import is_markdown
from memlint.queries.find import find
from memlint.system.paths import absolute, shown, within
from memlint.workspace.workspace import Workspace


def load_named(options: StoreOptions, refs: Sequence[str], *, folders: bool) -> Workspace:
    """Load the workspace that asks about these files, memories and, if they are allowed, folders."""
    is_path = os.path.exists if folders else lambda ref: is_markdown(ref) and os.path.isfile(ref)
    if all(map(is_path, refs)):
        return options.load_stores(refs)
    workspace = options.load_stores([])
    targets = []
    for ref in refs:
        if is_path(ref):
            path = absolute(ref)
            if not any(within(path, one.path) or within(one.path, path) for one in workspace.stores):
                raise MemlintError(
                    f"{shown(path)} is in no store that is found from here: name it on its own"
                )
            targets.append(path)
            continue
        found = find(workspace, ref)
        if not found and os.path.isdir(ref):
            raise MemlintError(f"{shown(absolute(ref))} is a folder: name each file")
        for view, memory in found if found and "*" in ref else [one_memory(workspace, ref)]:
            targets.append(view.store.path_of(memory))
    return workspace.asking(dict.fromkeys(targets))


def key_values(
    _context: click.Context, _option: click.Parameter, given: Sequence[str]
) -> list[tuple[str, str]]:
    """Read the values of a `KEY=VALUE` option."""
    for pair in given:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not KEY=VALUE")
    return [(key.strip(), value) for key, _, value in (pair.partition("=") for pair in given)]
