"""What a `Document` keeps of a body."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.model.document import Citations
from memlint.parse.citations import find_citations
from memlint.parse.links import is_markdown
from memlint.parse.names import CJK, nfc
from memlint.parse.observations import read_observations
from memlint.parse.records import is_record
from memlint.parse.relations import type_relations
from memlint.parse.secret_lines import touches
from memlint.system.reading import digest

if TYPE_CHECKING:
    from memlint.dialects.file import MemoryFile

SUBSTANTIAL_WORDS = 30
_LOWER_CASE = bytes(range(256)).lower()
_OWN_DATES = ("created", "date", "modified", "updated", "last-verified", "last_verified")


def describe_body(file: MemoryFile) -> None:
    document, body = file.document, file.body
    squeezed = body if body.isascii() else "".join(nfc(body).casefold().split())
    document.body_digest = digest(squeezed.encode().translate(_LOWER_CASE, b" \t\r\n"))
    document.substantial = len(body.split(None, SUBSTANTIAL_WORDS - 1)) == SUBSTANTIAL_WORDS or _long_cjk(
        body
    )
    document.citations = read_citations(file)


def read_citations(file: MemoryFile) -> Citations | None:
    document, fields = file.document, file.fields
    status = file.text_of("status") if "status" in fields else None
    # Instructions lie among the code, whose folders may be called anything.
    if is_record("" if document.role == "instructions" else document.path, status.text if status else ""):
        return None
    found: dict[str, dict[str, None]] = {"path": {}, "line": {}, "symbol": {}}
    for citation in find_citations(file.text, file.body_start):
        if document.secret_lines and touches(document.secret_lines, (citation.start, citation.start)):
            continue
        # The rules for indexes look after the memories that one names.
        if not (document.index and is_markdown(citation.text)):
            found[citation.kind][citation.text] = None
    if not (found["path"] or found["symbol"]):
        return None
    dates = [date for key in _OWN_DATES if key in fields and type(date := fields[key].value) is str]
    return Citations([*found["path"]], [*found["line"]], [*found["symbol"]], dates)


def _long_cjk(body: str) -> bool:
    """Those scripts put no spaces between words, which run to about two characters."""
    return not body.isascii() and re.match(f"(?:[^{CJK}]*+.){{{2 * SUBSTANTIAL_WORDS}}}", body) is not None


def describe_structure(file: MemoryFile) -> None:
    file.document.observations = read_observations(file.text, file.markdown.units)
    type_relations(file.text, file.markdown.units, file.markdown.links)
