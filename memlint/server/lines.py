"""Between memlint's offsets and the protocol's positions."""

import re
from bisect import bisect_right

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from memlint.model.syntax import Span

BOM = "\ufeff"
# The protocol knows three line ends. `str.splitlines`, and so pygls, also breaks at a form feed and more.
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Lines:
    def __init__(self, text: str, codec: PositionCodec) -> None:
        """`text` is as the editor has it. Offsets skip a BOM, and positions count it."""
        self.text = text.removeprefix(BOM)
        self._units = codec.client_num_units
        self._bom = self._units(BOM) if text.startswith(BOM) else 0
        self._starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self.text[self._starts[line] : offset]
        units = len(before) if before.isascii() else self._units(before)
        return lsp.Position(line, units if line else units + self._bom)

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(self.position(span[0]), self.position(span[1]))

    def offset(self, position: lsp.Position) -> int:
        """Give a position's offset.

        A position past the end of its line, or of the text, stands for that end.
        """
        offset, end = self.line(position.line)
        left = position.character if position.line else position.character - self._bom
        while left > 0 and offset < end:
            left -= self._units(self.text[offset])
            offset += 1
        return offset

    def line(self, number: int) -> Span:
        """Give a line without its line end. The first is 0."""
        if number >= len(self._starts):
            return len(self.text), len(self.text)
        start, end = [*self._starts[number : number + 2], len(self.text)][:2]
        return start, start + len(self.text[start:end].rstrip("\r\n"))
