"""Adding entries to a store's index, and keeping its mentions of a memory true."""

import re
from collections.abc import Iterator, Mapping, Sequence

from memlint.analysis.view import StoreView
from memlint.model.document import INDEX_NAME, Document
from memlint.model.settings import IndexLimits
from memlint.operations.draft import Draft
from memlint.parse.edits import Edit, EditError, line_end
from memlint.parse.fences import find_fences
from memlint.parse.index import read_index
from memlint.parse.links import target_span
from memlint.parse.markdown import Markdown, read_markdown

_LIST_LINE = r"[ \t]*(?:[-*+]|[0-9]+[.)])[ \t]|[ \t]+\S"
_FILE_NAME = r"(?<![\w./-])[\w./-]{1,255}\.md(?!\w)"


def add_entries(draft: Draft, view: StoreView, entries: Sequence[str]) -> int:
    """Append as many of the entries as an agent would load, and say how many that is."""
    if view.index is None:
        limits = view.store.config.index
        fitting = (
            count
            for count in range(len(entries), 0, -1)
            if _loads_whole(*_appended("", entries[:count]), limits)
        )
        count = next(fitting, 0)
        draft.create(f"{view.store.path}/{INDEX_NAME}", _appended("", entries[:count])[0])
        return count
    try:
        text = draft.text(view, view.index)
    except EditError as error:
        raise EditError(f"{INDEX_NAME} cannot be changed: {error}") from None
    # The rule has counted already, but for the blank line that a new list needs.
    for count in range(len(entries), 0, -1):
        longer, start = _appended(text, entries[:count])
        if _loads_whole(longer, start, view.store.config.index):
            draft.put(view.store.path_of(view.index), longer)
            return count
    return 0


def overflows(view: StoreView, text: str) -> bool:
    """Whether the store's index loads whole, and with this text would not."""
    assert view.index and view.index.index
    return (
        view.index.index.cut is None
        and read_index(text, *_body(text), view.store.config.index).cut is not None
    )


def mention_edits(text: str, index: Document, renamed: Mapping[str, str]) -> Iterator[Edit]:
    """An index also lists a memory by a bare file name, or by a name or stem in a code span."""
    markdown = _body(text)[1]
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


def _appended(text: str, entries: Sequence[str]) -> tuple[str, int]:
    """The longer text, and where the first entry starts."""
    newline = line_end(text)
    end = text.find("\n", len(text.rstrip())) + 1 or len(text) if text.strip() else 0
    head = text[:end]
    if head:
        ends_with_list = re.match(_LIST_LINE, head.rstrip().rpartition("\n")[2])
        head += ("" if head.endswith("\n") else newline) + ("" if ends_with_list else newline)
    return head + "".join(entry + newline for entry in entries) + text[end:], len(head)


def _loads_whole(text: str, first_entry: int, limits: IndexLimits) -> bool:
    start, markdown = _body(text)
    if not any(link.start >= first_entry for link in markdown.links):
        raise EditError(f"{INDEX_NAME} ends inside a code block or a comment")
    return read_index(text, start, markdown, limits).cut is None


def _body(text: str) -> tuple[int, Markdown]:
    start = fences.body_start if (fences := find_fences(text)) else 0
    return start, read_markdown(text, start)
