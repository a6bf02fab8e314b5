"""Governed memories: the published schema in full, for a team that chose it."""

from __future__ import annotations

import sys
from datetime import date
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect
from memlint.dialects.levels import FIELDS, MEMORIES, Levels
from memlint.dialects.outline import HOW, WHY, Outline, Request
from memlint.model.document import INVALID_DAYS
from memlint.model.settings import NEVER, Policy
from memlint.parse.names import kebab_case, snake_case, words

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

_REASONED_TYPES = ("feedback", "project")
_REASONS = f"**Why:** {WHY}\n\n**How to apply:** {HOW}"
_RULES: Levels = (
    MEMORIES
    | FIELDS
    | {
        "name-format": "error",
        "filename-format": "error",
        "duplicate-name": "error",
        "long-description": "error",
        "unregistered-domain": "error",
        "unregistered-owner": "error",
        "missing-registry": "error",
        "missing-dependency": "error",
        "dependency-cycle": "error",
        "superseded-exists": "error",
        "supersedes-conflict": "error",
        "superseded-dependency": "error",
        "broken-link": "error",
        "index-overflow": "error",
        "index-dead-entry": "error",
        "keyword-count": "warning",
        "missing-section": "warning",
        "too-many-lines": "warning",
        "stale": "warning",
        "implausible-date": "warning",
        "version-not-bumped": "warning",
        "dependency-by-filename": "warning",
        "unresolved-wikilink": "warning",
        "index-near-limit": "warning",
        "index-duplicate-entry": "warning",
        "unindexed": "warning",
        "stale-dependency": "info",
        "leftover-placeholder": "info",
    }
)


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


def undated_outline(request: Request, _today: date) -> Outline:
    kind, topic = request.type, request.topic
    return Outline(
        f"{snake_case(kind)}_{kebab_case(topic).replace('-', '_')}.md",
        {"name": f"{kebab_case(kind)}-{kebab_case(topic)}", "description": request.description, "type": kind},
        f"{request.statement}\n\n{_REASONS}" if kind in _REASONED_TYPES else request.statement,
    )


def _outline(request: Request, today: date) -> Outline:
    outline = undated_outline(request, today)
    outline.fields.update({"created": today, "last-verified": today})
    return outline


GOVERNED = Dialect(
    name="governed",
    rules=_RULES,
    fits=lambda _signs: True,
    outline=_outline,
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
    reasoned_types=_REASONED_TYPES,
    other_keys=frozenset({"superseded", "creator"}),
)
