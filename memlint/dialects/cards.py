"""agent-memory cards: tagged files that sink through tiers as they go unread."""

from __future__ import annotations

import re
from datetime import date
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect, FileSettings
from memlint.dialects.levels import FIELDS, HARMLESS, MEMORIES, Levels
from memlint.dialects.outline import Fields, Outline, Request
from memlint.dialects.traits import CARD
from memlint.model.document import Role
from memlint.model.settings import Policy
from memlint.model.syntax import Text
from memlint.parse.names import kebab_case

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

_DATES = ("last_accessed", "updated", "created")
# What the format's own engine writes into any file.
_STAMPED = frozenset({*_DATES, "type", "tier", "relevance"})
_RULES: Levels = (
    MEMORIES
    | FIELDS
    | {
        "missing-frontmatter": "warning",
        "missing-field": "warning",
        "keyword-count": "warning",
        "tag-format": "warning",
        "implausible-date": "warning",
        "unresolved-wikilink": "warning",
        "tier-drift": "info",
    }
)


def _describe(file: MemoryFile) -> None:
    document = file.document
    document.dates = file.dates_of(*_DATES)
    document.aliases = [alias.text for alias in file.texts_of("aliases")]
    document.relevance = file.valid("relevance")
    if tier := file.valid("tier"):
        document.tier = Text(tier, *file.fields["tier"].span)
    if file.violations and _is_dated_log(document.file_name) and file.fields.keys() <= _STAMPED:
        file.violations = {key: one for key, one in file.violations.items() if one.keyword != "required"}


def _is_dated_log(name: str) -> bool:
    return re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}\.md", name) is not None


def _skipped(file: MemoryFile) -> Role | None:
    name = file.document.file_name
    return "exempt" if any(fnmatchcase(name, pattern) for pattern in file.settings.skip_patterns) else None


def _implied(path: str, settings: FileSettings) -> dict[str, str]:
    return next(({"type": kind} for pattern, kind in settings.type_inference if pattern in f"/{path}"), {})


def _starter(file: MemoryFile, description: str) -> dict[str, str]:
    return {
        "type": "note",
        **_implied(file.path, file.settings),
        "description": description,
        "status": "active",
    }


def _outline(request: Request, today: date) -> Outline:
    tags = list(dict.fromkeys([kebab_case(request.type), kebab_case(request.topic), "new"]))[:2]
    fields: Fields = {
        "type": request.type,
        "description": request.description,
        "tags": tags,
    }
    if request.type != "daily":
        fields["status"] = "active"
    fields |= {"created": today, "last_accessed": today, "relevance": 1.0, "tier": "active"}
    return Outline(f"{kebab_case(request.topic)}.md", fields, f"# {request.topic}\n\n{request.statement}")


CARDS = Dialect(
    name="cards",
    rules=_RULES,
    minor=HARMLESS | {"invalid-field": "warning"},
    marker=".memory-config.json",
    fits=lambda signs: signs.share(CARD) > 0.5,
    policy=Policy(
        lookups=("path", "stem", "path_end", "alias"),
        verified_by=_DATES,
        decays=True,
        name_field="",
        verify_fields=(),
    ),
    outline=_outline,
    describe=_describe,
    schema="cards",
    other_role=_skipped,
    how_to_exempt="; if this is no card, add its name to `skip_patterns` in .memory-config.json",
    may_be_bare=_is_dated_log,
    implied=_implied,
    starter=_starter,
    keywords="tags",
    other_keys=frozenset({"date", "state", "deal_status", "creator"}),
)
