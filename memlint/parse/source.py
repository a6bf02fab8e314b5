"""From a file's bytes to the text that offsets count in, and from an offset to a line."""

from bisect import bisect_right

from memlint.model.syntax import Span
from memlint.parse.secret_lines import SecretLines
from memlint.parse.secrets import Secret, find_secrets
from memlint.system.reading import decode


def source_text(data: bytes) -> tuple[str, list[Secret]]:
    """Decode a file and mask its secrets, so that nothing made from the text can leak one."""
    text = with_line_feeds(decode(data))
    secrets = find_secrets(text)
    return SecretLines(text, secrets).masked() if secrets else text, secrets


def with_line_feeds(text: str) -> str:
    """Text whose lines end in a lone CR, with LF in its place."""
    return text if "\n" in text else text.replace("\r", "\n")


def line_at(text: str, offset: int) -> Span:
    """The line that holds `offset`, with its line end."""
    return text.rfind("\n", 0, offset) + 1, text.find("\n", offset) + 1 or len(text)


def line_number(text: str, offset: int) -> int:
    """The first line is 1."""
    return text.count("\n", 0, offset) + 1


def holds(spans: list[Span], offset: int) -> bool:
    """Whether `offset` is in one of `spans`, which are in order and do not overlap."""
    before = bisect_right(spans, offset, key=lambda span: span[0])
    return before > 0 and offset < spans[before - 1][1]


def rest_of_line(text: str, offset: int) -> Span:
    return offset, offset + len(text[offset : line_at(text, offset)[1]].rstrip())
