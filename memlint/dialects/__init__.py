"""The memory formats. Each says how a parsed file maps onto a `Document`."""

from memlint.dialects.cards import CARDS
from memlint.dialects.dialect import Dialect
from memlint.dialects.governed import CLAUDE, GOVERNED
from memlint.dialects.notes import NOTES
from memlint.model.settings import DialectName

DIALECTS: dict[DialectName, Dialect] = {dialect.name: dialect for dialect in (GOVERNED, CLAUDE, CARDS, NOTES)}
