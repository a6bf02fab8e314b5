"""One format at two strictnesses: the published schema in full, and a folder that Claude Code writes."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from msgspec.structs import replace

from memlint.dialects.dialect import Dialect
from memlint.model.document import INVALID_DAYS
from memlint.model.settings import NEVER, Policy
from memlint.parse.names import kebab_case, words

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile


def _describe(file: MemoryFile) -> None:
    document = file.document
    document.name = file.text_of("name")
    document.domains = file.texts_of("domain")
    document.depends_on = file.texts_of("depends-on")
    document.supersedes = file.texts_of("supersedes")
    document.dates = file.dates_of("last-verified", "created", "modified")
    if "staleness-days" in file.values:
        # To JSON Schema `14.0` and `1e30` are whole numbers. The cache holds 64 bits.
        days = file.valid("staleness-days")
        document.staleness_days = INVALID_DAYS if days is None else min(int(days), sys.maxsize)
    if file.valid("version"):
        document.version = file.text_of("version")


def _starter(file: MemoryFile, description: str) -> dict[str, str]:
    stem = file.document.stem
    if not words(stem):
        return {}
    kind = words(stem)[0] if words(stem)[0] in file.schema.types else "reference"
    return {"name": kebab_case(stem), "description": description, "type": kind}


GOVERNED = Dialect(
    name="governed",
    policy=Policy(
        lookups=("name", "stem", "path", "folded", "topic"),
        verified_by=("last-verified", "created"),
        changed_by=("modified",),
        staleness_days={"user": 90, "feedback": NEVER, "project": 14, "reference": 30},
    ),
    describe=_describe,
    schema="governed",
    nests=True,
    has_index=True,
    starter=_starter,
    reasoned_types=("feedback", "project"),
    other_keys=frozenset({"superseded", "creator"}),
)
CLAUDE = replace(GOVERNED, name="claude", optional_severity="warning")
