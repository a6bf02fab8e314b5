"""Keeping control characters out of what is written."""

from collections.abc import Callable


def escape_unprintable(text: str, escape: Callable[[str], str]) -> str:
    """Line feeds stay, and so do the joiners that some scripts and emoji are spelled with."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(char if char.isprintable() or char in "\n\u200c\u200d" else escape(char) for char in text)
