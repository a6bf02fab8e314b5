"""What the rules need of a Markdown body: its links, and which parts are code or comments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import pyromark
from msgspec import Struct

from memlint.model.document import LINKS_TO, Link
from memlint.model.syntax import Span
from memlint.parse.fences import find_fences
from memlint.parse.links import fragment_of, is_markdown, local_path, wiki_target
from memlint.parse.source import holds
from memlint.parse.units import Event, Unit, watch_units

# Tables stay off: a table would cut `[[name|label]]` in two at the bar.
_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_WIKILINKS | pyromark.Options.ENABLE_FOOTNOTES)


class Markdown(Struct, gc=False):
    # Wikilinks, and Markdown links to `.md` files.
    links: list[Link]
    # Links to other local files, images, and links within the page, which have no target.
    other_links: list[Link]
    code_spans: list[Span]
    code_blocks: list[Span]
    html_blocks: list[Span]
    units: list[Unit]
    # Where those HTML blocks start that are inside a list or a block quote.
    nested_html: set[int] = set()

    def in_code(self, offset: int) -> bool:
        return holds(self.code_blocks, offset) or holds(self.code_spans, offset)


def read_markdown(text: str, start: int = 0, with_units: bool = False) -> Markdown:
    body = text[start:]
    offset = start.__add__ if body.isascii() else _character_offsets(body, start)
    found = Markdown([], [], [], [], [], [])
    events: Iterator[Event] = _PARSER.events_with_range(body)
    if with_units:
        events = watch_units(events, offset, found.units)
    references: set[str] = set()
    container_end = 0

    for event, extent in events:
        if "Start" in event:
            tag = event["Start"]
            if type(tag) is str:
                if tag == "HtmlBlock":
                    found.html_blocks.append((offset(extent["start"]), offset(extent["end"])))
                    if extent["start"] < container_end:
                        found.nested_html.add(found.html_blocks[-1][0])
            elif link := tag.get("Link") or tag.get("Image"):
                if link["id"]:
                    references.add(link["dest_url"])
                elif link["link_type"] != "Email":
                    span = offset(extent["start"]), offset(extent["end"])
                    _add_link(found, text, link["dest_url"], span, link["link_type"] != "Inline")
            elif "CodeBlock" in tag:
                found.code_blocks.append((offset(extent["start"]), offset(extent["end"])))
            elif "List" in tag or "BlockQuote" in tag:
                container_end = max(container_end, extent["end"])
        elif "Code" in event:
            found.code_spans.append((offset(extent["start"]), offset(extent["end"])))

    if references:
        # A link by reference is fixed where it is defined, so that is its place.
        definition: Any
        for definition in _PARSER.reference_definitions(body).values():
            if definition["dest"] in references:
                span = offset(definition["span"]["start"]), offset(definition["span"]["end"])
                _add_link(found, text, definition["dest"], span, False)
        found.links.sort(key=lambda link: link.start)
    return found


def read_body(text: str) -> tuple[int, Markdown]:
    """Read the Markdown below any frontmatter, and say where that starts."""
    start = fences.body_start if (fences := find_fences(text)) else 0
    return start, read_markdown(text, start)


def _add_link(found: Markdown, text: str, destination: str, span: Span, wiki: bool) -> None:
    start, end = span
    fragment = fragment_of(destination, wiki) if "#" in destination else ""
    # An autolink comes as a wikilink does, and `[[1]](https://…)` is a citation.
    if wiki and (text[start] == "<" or text.startswith("(http", end)):
        return
    if target := wiki_target(destination) if wiki else local_path(destination):
        links = found.links if wiki or is_markdown(target) else found.other_links
        links.append(Link(target, start, end, wiki, LINKS_TO, None, fragment))
    elif fragment and destination.startswith("#"):
        found.other_links.append(Link("", start, end, wiki, LINKS_TO, None, fragment))


def _character_offsets(body: str, start: int) -> Callable[[int], int]:
    """Make a function from byte offsets to character offsets.

    The parser counts bytes. Each offset is near the last, so counting from there keeps this linear.
    """
    data = body.encode()
    byte, character = 0, start

    def offset(wanted: int) -> int:
        nonlocal byte, character
        if wanted >= byte:
            character += len(data[byte:wanted].decode())
        else:
            character -= len(data[wanted:byte].decode())
        byte = wanted
        return character

    return offset
