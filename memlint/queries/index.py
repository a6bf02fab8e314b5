"""What an agent loads of each store's index, and which memories it never hears of."""

from typing import Literal

from msgspec import Struct

from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.model.document import INDEX_NAME, Document
from memlint.model.errors import MemlintError
from memlint.parse.source import line_number
from memlint.system.paths import join, shown
from memlint.workspace.workspace import Workspace


class Loss(Struct, frozen=True):
    """Memories that the agent misses for one reason."""

    # They are listed only past the `cut`, or only in a `detached` sub-index, or they are `unlisted`.
    reason: Literal["cut", "detached", "unlisted"]
    paths: list[str]
    sub_index: str | None = None


class IndexReport(Struct, frozen=True):
    path: str
    exists: bool
    lines: int
    max_lines: int
    size: int
    max_size: int
    # The first line that does not load.
    cut_line: int | None
    memories: int
    # Those that the index leads to.
    sub_indexes: list[str]
    lost: list[Loss]


def indexed_views(workspace: Workspace) -> list[StoreView]:
    """List the stores that have an index, or whose dialect has one."""
    views = [view for view in workspace.views if view.index or DIALECTS[view.store.dialect].has_index]
    if not views:
        store = workspace.stores[0]
        raise MemlintError(f"{shown(store.path)} is a {store.dialect} store, which has no {INDEX_NAME}")
    for view in views:
        for one in view.indexes:
            if one.index is None:
                raise MemlintError(
                    f"{shown(view.store.path_of(one))} cannot be read: `memlint check` says why"
                )
    return views


def index_report(workspace: Workspace, view: StoreView) -> IndexReport:
    path, indexing, limits = join(view.store.path, INDEX_NAME), view.indexing, view.store.config.index
    index = view.index.index if view.index else None

    def paths(documents: list[Document]) -> list[str]:
        return [shown(view.store.path_of(one)) for one in documents]

    lost = [
        Loss("cut", paths(indexing.lost(view.index) if view.index else [])),
        *(Loss("detached", paths(hidden), paths([one])[0]) for one, hidden in indexing.detached),
        Loss("unlisted", paths(indexing.unlisted)),
    ]
    return IndexReport(
        shown(path),
        index is not None,
        index.lines if index else 0,
        limits.max_lines,
        index.size if index else 0,
        limits.max_size,
        line_number(workspace.text(path), index.cut[0]) if index and index.cut else None,
        len(view.memories),
        sorted(paths([one for one in indexing.reached.values() if one.role == "sub-index"])),
        [loss for loss in lost if loss.paths],
    )
