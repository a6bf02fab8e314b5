"""Typed relations: `- works_at [[Acme]] (since 2019)`."""

from memlint.model.document import Link
from memlint.parse.grammar import terminal
from memlint.parse.units import Unit

UNTYPED = "relates_to"


def type_relations(text: str, units: list[Unit], links: list[Link]) -> None:
    """Set `kind` and `context` on each of `links` that is a list item's typed relation."""
    by_end = {link.end: link for link in links if link.wiki}
    for unit in units:
        opening = text.find("[[", unit.start, unit.end) if unit.opens_item else -1
        written = terminal("relation", "WIKILINK").match(text, opening, unit.end) if opening >= 0 else None
        if written is None:
            continue
        kind, context = text[unit.start : opening].rstrip(), text[written.end() : unit.end].lstrip()
        if not _is_relation(kind, context):
            continue
        link = by_end.get(written.end())
        # In prose `[[42]]` is a citation, but after a type it names a note.
        if link is None and kind and (number := written[0][2:-2]).isdigit():
            link = Link(number, *written.span(), True)
            links.append(link)
        if link:
            link.kind = (kind[1:-1].strip() if kind.startswith(('"', "'")) else kind) or UNTYPED
            link.context = " ".join(context[1:-1].split()) or None
    links.sort(key=lambda link: link.start)


def _is_relation(before: str, after: str) -> bool:
    """Whether what stands around a list item's first link is at most a type and a context."""
    if before and not terminal("relation", "TYPE").fullmatch(before):
        return False
    return not after or terminal("observation", "CONTEXT").fullmatch(after) is not None
