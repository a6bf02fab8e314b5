r"""A body that was saved as the inside of a JSON string, with `\n` for its line breaks."""

import re

from memlint.model.syntax import Span

_MIN_LINE_BREAKS = 10
_ESCAPE = re.compile(r"\\.")
# Where `\n` is a backslash and a letter: in a Windows path, a command of TeX's, or a short code span.
_LITERAL = (
    r"(?:(?<![\w\\])[A-Za-z]:|(?<!\S)(?:\.\.?|~|%\w+%|\\))(?:\\[a-z][\w.$-]+)+"
    r"|(?<!\\)\\n(?:u|e|eq|abla|otin)\b|(?<!`)`[^`]+`(?!`)"
)
_JSON_START = r'\s*(?:\[\s*)?(?:\{\s*"|\[\s*"|"(?:[^"\\]|\\.)*+"\s*\Z)'
_DECODED = {"\\n": "\n", "\\t": "\t", '\\"': '"', "\\\\": "\\"}


def escaped_line_breaks(text: str, start: int) -> list[int]:
    """Find the escapes, if the body from `start` on is one line with many of them."""
    if text.find("\\", start) < 0 or "\n" in text[start:].strip():
        return []
    prose = re.compile(_LITERAL).sub(lambda literal: " " * len(literal[0]), text[start:])
    offsets = [start + escape.start() for escape in _ESCAPE.finditer(prose) if escape[0] == "\\n"]
    return offsets if len(offsets) >= _MIN_LINE_BREAKS else []


def decoding(text: str, start: int, line_breaks: list[int]) -> list[tuple[Span, str]]:
    """List what to put in place of each escape, if that certainly gives the whole text back."""
    escapes = list(_ESCAPE.finditer(text, start))
    kinds = [escape[0] for escape in escapes]
    if (
        re.compile(_JSON_START).match(text, start)
        or not _DECODED.keys() >= set(kinds)
        or kinds.count("\\n") != len(line_breaks)
    ):
        return []
    # With a bare quote it was no JSON string, and a tab in mid-line is as likely `\text` or `\tmp`.
    has_bare_quote = '"' in _ESCAPE.sub("", text[start:])
    if (has_bare_quote and set(kinds) != {"\\n"}) or re.search(r"(?<!\\[nt])(?<!\\)\\t[a-z]", text[start:]):
        return []
    return [(escape.span(), _DECODED[escape[0]]) for escape in escapes]
