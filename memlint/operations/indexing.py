"""Adding entries to a store's index, and keeping its mentions of a memory true."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from memlint.analysis.indexing import NEARLY_FULL
from memlint.analysis.view import StoreView
from memlint.model.document import INDEX_NAME, Document
from memlint.operations.draft import Draft
from memlint.operations.index.layout import Layout, share_of
from memlint.operations.index.split import split_index
from memlint.parse.edits import Edit, EditError
from memlint.parse.links import target_span
from memlint.parse.markdown import read_body

_FILE_NAME = r"(?<![\w./-])[\w./-]{1,255}\.md(?!\w)"


def add_entries(
    draft: Draft, view: StoreView, documents: Sequence[Document], share: float = NEARLY_FULL
) -> int:
    """List as many of the documents as keep the index within `share` of its limits, and say how many.

    A store that has no index gets one that leads to all of its memories.
    """
    if view.index is None:
        return split_index(draft, view).added
    try:
        text = draft.text(view, view.index)
    except EditError as error:
        raise EditError(f"{INDEX_NAME} cannot be changed: {error}") from None
    limits = view.store.config.index
    if share_of(text, limits) >= share:
        return 0

    @cache
    def longer(count: int) -> str:
        layout = Layout(view, text)
        layout.add(documents[:count])
        return layout.text()

    counts = range(1, min(len(documents), limits.max_lines) + 1)
    if fitting := bisect_left(counts, True, key=lambda count: share_of(longer(count), limits) > share):
        draft.put(view.store.path_of(view.index), longer(fitting))
    return fitting


def overflows(view: StoreView, text: str) -> bool:
    """Tell whether the store's index loads whole, and with this text would not."""
    assert view.index and view.index.index
    return view.index.index.cut is None and share_of(text, view.store.config.index) > 1


def mention_edits(text: str, index: Document, renamed: Mapping[str, str]) -> Iterator[Edit]:
    """Yield the edits for an index's mentions of renamed memories.

    An index also lists a memory by a bare file name, or by a name or stem in a code span.
    """
    markdown = read_body(text)[1]
    for start, end in markdown.code_spans:
        if (old := text[start:end].strip("` ")) in renamed:
            at = text.index(old, start)
            yield Edit(at, at + len(old), renamed[old])
    in_links = {at for link in index.links for at in range(*target_span(text, link))}
    for mention in re.finditer(_FILE_NAME, text):
        if (
            mention[0] in renamed
            and mention.start() not in in_links
            and not markdown.in_code(mention.start())
        ):
            yield Edit(*mention.span(), renamed[mention[0]])
