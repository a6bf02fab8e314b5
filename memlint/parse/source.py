"""From a file's bytes to the text that offsets count in, and from an offset to a line."""

from memlint.model.syntax import Span
from memlint.parse.secrets import Secret, find_secrets, masked
from memlint.system.reading import decode


def source_text(data: bytes) -> tuple[str, list[Secret]]:
    """The text with its secrets masked, so that nothing made from it can leak one."""
    text = decode(data)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    secrets = find_secrets(text)
    return masked(text, secrets) if secrets else text, secrets


def line_at(text: str, offset: int) -> Span:
    """The line that holds `offset`, with its line end."""
    return text.rfind("\n", 0, offset) + 1, text.find("\n", offset) + 1 or len(text)


def rest_of_line(text: str, offset: int) -> Span:
    return offset, offset + len(text[offset : line_at(text, offset)[1]].rstrip())
