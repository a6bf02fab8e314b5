"""Typed relations: `- works_at [[Acme]] (since 2019)`. The syntax is in `grammar/relation.lark`."""

from functools import cache, lru_cache

from memlint.model.document import Link
from memlint.parse.grammar import Parse, parser_of
from memlint.parse.units import Unit

UNTYPED = "relates_to"
# The type if there is one, and the context.
_Parts = tuple[str | None, str | None]


def type_relations(text: str, units: list[Unit], links: list[Link]) -> None:
    """Set `kind` and `context` on each of `links` that is a list item's typed relation."""
    by_end = {link.end: link for link in links if link.wiki}
    for unit in units:
        start = text.find("[[", unit.start, unit.end) if unit.opens_item else -1
        if start < 0 or (end := text.find("]]", start + 3, unit.end) + 2) < start:
            continue
        # Whatever the link names, the item parses alike, and most items then repeat an earlier one.
        parts = _relation(f"{text[unit.start : start]}[[note]]{text[end : unit.end]}")
        if parts is None:
            continue
        kind, context = parts
        link = by_end.get(end)
        # In prose `[[42]]` is a citation, but after a type it names a note.
        if link is None and kind and (number := text[start + 2 : end - 2]).isdigit():
            link = Link(number, start, end, True)
            links.append(link)
        if link:
            link.kind, link.context = kind or UNTYPED, context
    links.sort(key=lambda link: link.start)


@lru_cache(maxsize=1024)
def _relation(item: str) -> _Parts | None:
    parts: _Parts | None = _parser()(item, "relation")
    return parts


@cache
def _parser() -> Parse:
    return parser_of("relation", _Values(), "relation")


class _Values:
    """What each production is read as."""

    def relation(self, parts: list[str | None]) -> _Parts:
        kind, context = parts
        return kind, " ".join(context[1:-1].split()) or None if context else None

    def type(self, tokens: list[str]) -> str:
        written = tokens[0].rstrip()
        return written[1:-1].strip() if written.startswith(('"', "'")) else written

    def context(self, pieces: list[str]) -> str:
        return "".join(pieces)
