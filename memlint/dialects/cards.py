"""agent-memory cards: tagged files that sink through tiers as they go unread."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect, FileSettings
from memlint.model.settings import Policy
from memlint.model.syntax import Text

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

_DATES = ("last_accessed", "updated", "created")


def _describe(file: MemoryFile) -> None:
    document = file.document
    document.dates = file.dates_of(*_DATES)
    document.relevance = file.valid("relevance")
    if tier := file.valid("tier"):
        document.tier = Text(tier, *file.fields["tier"].span)


def _implied(path: str, profile: FileSettings) -> dict[str, str]:
    return next(({"type": kind} for pattern, kind in profile.type_inference if pattern in f"/{path}"), {})


def _starter(file: MemoryFile, description: str) -> dict[str, str]:
    return {
        "type": "note",
        **_implied(file.path, file.settings),
        "description": description,
        "status": "active",
    }


CARDS = Dialect(
    name="cards",
    policy=Policy(lookups=("path", "stem", "path_end"), verified_by=_DATES, decays=True),
    describe=_describe,
    schema="cards",
    skips=lambda name, profile: any(fnmatchcase(name, pattern) for pattern in profile.skip_patterns),
    may_be_bare=lambda name: re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}\.md", name) is not None,
    implied=_implied,
    starter=_starter,
    keywords="tags",
    other_keys=frozenset({"date", "state", "deal_status", "creator"}),
)
