"""The paragraphs and headings of a body, which is what observations and relations are read from."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

Event = tuple[Any, Any]
_INLINE = frozenset({"Link", "Image", "Emphasis", "Strong", "SoftBreak", "HardBreak"})
_WITHOUT_PROSE = frozenset({"CodeBlock", "HtmlBlock"})


class Unit(Struct, gc=False):
    # Without the list marker or the heading's `#`.
    start: int
    end: int
    opens_item: bool
    quoted: bool


def watch_units(events: Iterator[Event], offset: Callable[[int], int], units: list[Unit]) -> Iterator[Event]:
    """Pass on the events other than text, and add each run of inline content to `units`.

    An item of a tight list has no paragraph event, so a unit is whatever stands between two block events.
    """
    first = last = None
    opened = ""
    quotes = 0
    for pair in events:
        event, extent = pair
        if "Text" not in event:
            yield pair
            tag = (event.get("Start") or event.get("End")) if type(event) is dict else event
            name = next(iter(tag)) if type(tag) is dict else tag
            if name and name not in _INLINE:
                if first and last and opened not in _WITHOUT_PROSE:
                    start, end = offset(first["start"]), offset(last["end"])
                    units.append(Unit(start, end, opened == "Item", quotes > 0))
                first = None
                starts = "Start" in event
                if name == "BlockQuote":
                    quotes += 1 if starts else -1
                if not (starts and name == "Paragraph" and opened == "Item"):
                    opened = name if starts else ""
                continue
        first = first or extent
        last = extent
