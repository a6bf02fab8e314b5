"""Basic Memory notes: free frontmatter, with observations and relations in the body."""

from __future__ import annotations

import re
from datetime import date
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect
from memlint.dialects.levels import HARMLESS, MEMORIES, Levels
from memlint.dialects.outline import Outline, Request
from memlint.dialects.traits import NOTE
from memlint.model.document import INVALID_DAYS
from memlint.model.settings import Policy
from memlint.model.syntax import Text
from memlint.parse.names import slug, words
from memlint.parse.secrets import mask

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

_RULES: Levels = MEMORIES | {
    "duplicate-name": "error",
    "invalid-schema": "error",
    "unknown-schema": "error",
    "duplicate-title": "warning",
    "schema-violation": "warning",
    "unresolved-wikilink": "info",
}


def _describe(file: MemoryFile) -> None:
    document = file.document
    document.name = file.text_of("permalink") or Text(slug(mask(file.path[:-3])))
    document.title = file.text_of("title") or Text(document.stem)
    document.type = document.type or "note"
    document.domains = file.texts_of("domain")
    document.dates = file.dates_of("last-verified", "last_verified", "created", "modified")
    if "last_verified" in document.dates:
        document.dates.setdefault("last-verified", document.dates.pop("last_verified"))
    if days := file.text_of("staleness-days") or file.text_of("staleness_days"):
        document.staleness_days = int(days.text) if re.fullmatch(r"-?[0-9]{1,9}", days.text) else INVALID_DAYS


def _outline(request: Request, _today: date) -> Outline:
    return Outline(
        f"{slug(request.topic).strip('.-') or '-'.join(words(request.topic))}.md",
        {"title": request.topic, "type": request.type, "description": request.description},
        f"# {request.topic}\n\n{request.statement}",
    )


NOTES = Dialect(
    name="notes",
    rules=_RULES,
    minor=HARMLESS,
    fits=lambda signs: signs.share(NOTE) > 0.5,
    outline=_outline,
    policy=Policy(
        lookups=("basic_memory", "title", "path", "permalink", "slug", "permalink_end"),
        exact_lookup="basic_memory",
        verified_by=("last-verified", "created"),
        changed_by=("modified",),
        default_staleness_days=90,
        schema_notes=True,
        name_field="permalink",
        verify_fields=("last-verified", "last_verified"),
    ),
    describe=_describe,
    structured_body=True,
    may_be_bare=lambda _name: True,
)
