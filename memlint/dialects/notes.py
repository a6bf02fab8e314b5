"""Basic Memory notes: free frontmatter, with observations and relations in the body."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.dialects.dialect import Dialect
from memlint.model.document import INVALID_DAYS
from memlint.model.settings import Policy
from memlint.model.syntax import Text
from memlint.parse.names import slug

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile


def _describe(file: MemoryFile) -> None:
    document = file.document
    document.name = file.text_of("permalink") or Text(slug(file.path[:-3]))
    document.title = file.text_of("title") or Text(document.stem)
    document.type = document.type or "note"
    document.domains = file.texts_of("domain")
    document.dates = file.dates_of("last-verified", "last_verified", "created", "modified")
    if "last_verified" in document.dates:
        document.dates.setdefault("last-verified", document.dates.pop("last_verified"))
    if days := file.text_of("staleness-days") or file.text_of("staleness_days"):
        document.staleness_days = int(days.text) if re.fullmatch(r"-?[0-9]{1,9}", days.text) else INVALID_DAYS


NOTES = Dialect(
    name="notes",
    policy=Policy(
        lookups=("name", "title", "path", "permalink", "slug", "permalink_end"),
        verified_by=("last-verified", "created"),
        changed_by=("modified",),
        default_staleness_days=90,
        schema_notes=True,
        name_field="permalink",
    ),
    describe=_describe,
    structured_body=True,
    may_be_bare=lambda _name: True,
)
