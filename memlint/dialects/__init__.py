"""The formats. Each says which files are its own, which rules apply, and how its fields are read."""

from memlint.dialects.cards import CARDS
from memlint.dialects.claude import CLAUDE
from memlint.dialects.dialect import Dialect
from memlint.dialects.governed import GOVERNED
from memlint.dialects.instructions import INSTRUCTIONS
from memlint.dialects.notes import NOTES
from memlint.dialects.xmd import XMD

# A folder takes the last that fits it, so a new dialect goes at the end.
DIALECTS: dict[str, Dialect] = {one.name: one for one in (GOVERNED, CLAUDE, NOTES, CARDS, INSTRUCTIONS, XMD)}
# Those that a folder can be told to be.
FOLDER_DIALECTS = [name for name, dialect in DIALECTS.items() if not dialect.scattered]
