"""What a link may point at within a page: headings, blocks with an id, and HTML anchors."""

import re
from collections import Counter
from typing import Any

import pyromark

from memlint.parse.fences import body_of
from memlint.parse.names import anchor_key

_PARSER = pyromark.Markdown(options=pyromark.Options.ENABLE_WIKILINKS | pyromark.Options.ENABLE_STRIKETHROUGH)


def read_anchors(text: str) -> dict[str, str]:
    """By its `anchor_key`, give each anchor as a link would spell it."""
    body = body_of(text)
    headings: list[str] = []
    inside = False
    event: Any
    for event in _PARSER.events(body):
        edge = (event.get("Start") or event.get("End")) if isinstance(event, dict) else None
        if isinstance(edge, dict) and "Heading" in edge:
            if inside := "Start" in event:
                headings.append("")
        elif inside and isinstance(event, dict):
            headings[-1] += event.get("Text") or event.get("Code") or ""
    titles = [re.sub(r"\{#[^{}]*\}\s*$", "", heading).strip() for heading in headings]
    slugs = {anchor_key(title): re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
    # GitHub numbers the repeats of a heading.
    counts = Counter(map(anchor_key, titles))
    repeats = (f"{slugs[key]}-{number}" for key, count in counts.items() for number in range(1, count))
    marked = re.findall(r"""(?m)\b(?:id|name)=["']?([^"'\s>]+)|\{#([\w-]+)\}|(?<!\S)\^([\w-]+)\s*$""", body)
    return {anchor_key(one): one for one in (*repeats, *map("".join, marked))} | slugs
