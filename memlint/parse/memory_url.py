"""`memory://` URLs and other references with `*`."""

import re

from msgspec import Struct

from memlint.parse.grammar import parser


class Reference(Struct, frozen=True):
    # What stands before, between and after the wildcards.
    pieces: tuple[str, ...]

    @property
    def is_pattern(self) -> bool:
        return len(self.pieces) > 1

    def matches(self, name: str) -> bool:
        """Tell whether a permalink fits. For a pattern. `*` matches across `/`."""
        first, *middle, last = self.pieces
        if not name.startswith(first):
            return False
        at = len(first)
        for piece in middle:
            if (at := name.find(piece, at)) < 0:
                return False
            at += len(piece)
        return name.endswith(last, at)


def read_reference(text: str) -> Reference:
    # Most are plain names, and lark takes a tenth of a command's time to import.
    if re.fullmatch(r"[\w.-]+", text):
        return Reference((text,))
    from lark import UnexpectedInput

    pieces = [""]
    try:
        tokens = parser("memory_url").parse(text).children
    except UnexpectedInput:
        return Reference(("",))
    for token in map(str, tokens):
        if token.startswith("*"):
            pieces.append("")
        else:
            pieces[-1] = token
    return Reference(tuple(pieces))
