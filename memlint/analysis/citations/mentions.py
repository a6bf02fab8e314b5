"""Where a memory cites something as being there now."""

import re
from collections.abc import Collection

from msgspec import Struct

from memlint.model.document import Link
from memlint.parse.citations import Citation, find_citations
from memlint.parse.records import Passages


class Mention(Struct, array_like=True, frozen=True):
    cited: str
    start: int
    end: int
    line: int


def present_mentions(text: str, groups: list[Collection[str]]) -> list[list[Mention]]:
    """For each group of spellings of one thing, list the mentions that speak of the present.

    None does, if the memory says anywhere that the thing is gone.
    """
    passages = Passages(text)
    wanted = set() if passages.is_withdrawn else {cited for group in groups for cited in group}
    links = sorted([*passages.markdown.links, *passages.markdown.other_links], key=lambda link: -link.start)
    mentions: dict[str, list[Mention]] = {}
    gone = set()
    line, counted_to = 1, 0
    citations = (one for one in find_citations(text, passages.start) if one.text in wanted)
    for one in sorted(citations, key=lambda one: one.start):
        line, counted_to = line + text.count("\n", counted_to, one.start), one.start
        while links and links[-1].end <= one.start:
            links.pop()
        link = links[-1] if links and links[-1].start <= one.start else None
        if passages.says_gone(one.start, one.end):
            gone.add(one.text)
        elif passages.is_present(one.start, one.end) and not _is_in_link(text, one, link):
            mentions.setdefault(one.text, []).append(Mention(one.text, one.start, one.end, line))
    return [
        sorted((one for cited in group for one in mentions.get(cited, ())), key=lambda one: one.start)
        if gone.isdisjoint(group)
        else []
        for group in groups
    ]


def _is_in_link(text: str, citation: Citation, link: Link | None) -> bool:
    """Tell whether a path is left to the rules for links, or is the label of a link to another site."""
    if link is None:
        return re.match(r"`?\]\(\w+://", text[citation.end : citation.end + 12]) is not None
    return citation.kind == "path"
