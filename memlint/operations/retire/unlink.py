"""The edits that take a memory's links out of a text, or hand them to its successor."""

import re
from collections.abc import Iterator

from memlint.model.document import Document, Link
from memlint.model.syntax import Span
from memlint.operations.rename.link_targets import link_edits
from memlint.parse.edits import Edit
from memlint.parse.links import target_span
from memlint.parse.markdown import read_markdown
from memlint.parse.source import line_at

_ITEM_START = re.compile(r"([ \t]*)(?:[-*+]|[0-9]+[.)])[ \t]+[*_`]*").fullmatch
_DEFINITION = re.compile(r"\[([^\]]+)\]:").match


def label_edits(text: str, link: Link) -> Iterator[Edit]:
    """Leave only the link's label, or what it calls the memory where it has none."""
    start, end = target_span(text, link)
    if link.wiki:
        label = text[end : link.end - 2].partition("|")[2].strip()
        yield Edit(*link.span, label or text[start:end].removeprefix("memory://"))
    elif text[link.end - 1] != ")" and (definition := _DEFINITION(text, link.start)):
        markdown, name = read_markdown(text), re.escape(definition[1])
        for use in re.finditer(rf"(?i)!?\[([^\[\]]*)\]\[{name}\]|\[({name})\](?:\[\]|(?![(\[:]))", text):
            if not markdown.in_code(use.start()):
                yield Edit(*use.span(), use[1] or use[2] or "")
        yield Edit(link.start, line_at(text, link.end - 1)[1], "")
    else:
        # The label may hold an image, which is a link of its own.
        yield Edit(link.start, text.index("[", link.start) + 1, "")
        yield Edit(text.rindex("](", link.start, start), link.end, "")


def redirect_edits(text: str, link: Link, target: str, successor_text: str) -> Iterator[Edit]:
    """Point the link at the successor, without a heading or block that it does not have."""
    yield from link_edits(text, link, target)
    if link.fragment and not _has_anchor(successor_text, link.fragment):
        end = target_span(text, link)[1]
        fragment = re.compile(r"#[^|\]\\]*" if link.wiki else r"#[^\s)>]*").match(text, end, link.end)
        yield from [Edit(*fragment.span(), "")] if fragment else []


def entry_line(text: str, index: Document, at: int) -> Span | None:
    """Find the index's line that opens with what stands at `at`, if it is a whole entry for nothing else."""
    start, end = line_at(text, at)
    item = _ITEM_START(text, start, at)
    if item is None or text.startswith((item[1] + " ", item[1] + "\t"), end):
        return None
    return None if any(at < link.start < end for link in index.links) else (start, end)


def _has_anchor(text: str, fragment: str) -> bool:
    def letters(words: str) -> str:
        return re.sub(r"[\W_]", "", words).casefold()

    if fragment.startswith("^"):
        return fragment in text
    return letters(fragment) in map(letters, re.findall(r"(?m)^#{1,6} (.*)", text))
