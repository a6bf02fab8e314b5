"""Text for a terminal: nothing from a file can move the cursor, change a colour or hide."""

import re
from collections.abc import Sequence
from typing import Literal

# Control characters, line separators, bidirectional controls, tag characters and unpaired surrogates.
UNSAFE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e007f"
Style = Literal["error", "warning", "info", "bold", "dim", "good"]
_CODES: dict[Style, str] = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "bold": "1",
    "dim": "2",
    "good": "32",
}


def visible(text: str) -> str:
    """One line, of the same length in characters, with `�` for whatever is unsafe."""
    return (
        text if text.isprintable() else re.sub(f"[{UNSAFE}]", "�", text.replace("\t", " ").replace("\n", " "))
    )


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


class Painter:
    def __init__(self, colour: bool) -> None:
        self._colour = colour

    def __call__(self, text: str, style: Style) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self._colour and text else text


def aligned(rows: Sequence[Sequence[str]], most: int = 48) -> list[list[str]]:
    """Each cell but a row's last, padded to its column's width. One wider than `most` sticks out."""
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [min(max(map(width, column)), most) for column in zip(*cells, strict=True)]
    return [
        [cell + " " * (wanted - width(cell)) for cell, wanted in zip(row[:-1], widths, strict=False)]
        + row[-1:]
        for row in cells
    ]
