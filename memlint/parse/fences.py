"""What can be told of the frontmatter without parsing it: where it stands, and how its lines look."""

import re

from msgspec import Struct

from memlint.model.syntax import Text

PROSE_KEYS = ("name", "title", "description")
_OPENING = re.compile(r"\s*?^(---)[ \t]*\r?$\n?", re.MULTILINE)
_CLOSING = re.compile(r"\n---[ \t]*\r?$\n?", re.MULTILINE)


class Fences(Struct, gc=False):
    # Where the first `---` stands.
    opening: int
    # The YAML between the fences. If the block never closes, both are where it would start.
    start: int
    end: int
    body_start: int
    closed: bool


def find_fences(text: str, at: int = 0) -> Fences | None:
    opening = _OPENING.match(text, at)
    if opening is None:
        return None
    start = opening.end()
    if closing := _CLOSING.search(text, start - 1):
        return Fences(opening.start(1), start, closing.start() + 1, closing.end(), True)
    return Fences(opening.start(1), start, start, start, False)


def body_of(text: str) -> str:
    """Give the text below the frontmatter. One that never closes is part of it."""
    fences = find_fences(text)
    return text[fences.body_start :] if fences and fences.closed else text


def without_comment(value: str) -> str:
    """Cut a value's comment off.

    A `#` between spaces opens a comment as meant; one that touches a word, as in `#88`, is text.
    """
    return re.split(r"[ \t]#(?!\S)", value, maxsplit=1)[0].rstrip()


def key_lines(text: str, fences: Fences) -> dict[str, Text]:
    """Whatever looks like `key: value`, at any depth: the best guess where YAML is not parsed."""
    end = fences.end
    if not fences.closed:
        blank = re.compile(r"\n\r?\n").search(text, fences.start)
        end = blank.start() if blank else len(text)
    lines = re.compile(r"""^[ \t]*+([\w-]++):[ \t]*+["']?([^\r\n"']*)""", re.MULTILINE)
    found: dict[str, Text] = {}
    for line in lines.finditer(text, fences.start, end):
        found.setdefault(line[1], Text(line[2].partition(" #")[0].rstrip(), *line.span(2)))
    return found
