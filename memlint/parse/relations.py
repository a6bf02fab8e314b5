"""Typed relations: `- works_at [[Acme]] (since 2019)`."""

from typing import Any

from lark import UnexpectedInput

from memlint.model.document import Link
from memlint.parse.grammar import parser
from memlint.parse.units import Unit

UNTYPED = "relates_to"
# No relation is longer, and prose need not be parsed to see that.
_MAX_LENGTH = 2000


def type_relations(text: str, units: list[Unit], links: list[Link]) -> None:
    """Set `kind` and `context` on each of `links` that is a list item's typed relation."""
    wikilinks = (link for link in links if link.wiki)
    link = next(wikilinks, None)
    for unit in units:
        while link and link.start < unit.start:
            link = next(wikilinks, None)
        if link is None:
            return
        if unit.opens_item and link.end <= unit.end <= unit.start + _MAX_LENGTH:
            _type_relation(text[unit.start : unit.end], link)


def _type_relation(item: str, link: Link) -> None:
    try:
        parts: list[Any] = parser("relation").parse(item).children
    except UnexpectedInput:
        return
    kind, _, context = parts
    link.kind = kind.value.strip("\"'").strip() if kind else UNTYPED
    if context:
        link.context = " ".join(item[context.children[0].end_pos : -1].split()) or None
