"""Reading a field's value as a user types it, and setting fields of one memory in a draft."""

import re
from collections.abc import Mapping
from datetime import date

from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.dialects.traits import FRONTMATTER
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.operations.draft import Draft
from memlint.parse.dates import read_date
from memlint.parse.edits import EditError
from memlint.parse.fences import PROSE_KEYS
from memlint.parse.field_edits import Value, set_fields
from memlint.parse.quoting import quoted

_LISTS = ("tags", "keywords", "domain", "depends-on", "supersedes")


def typed_value(key: str, value: str) -> Value:
    """Read a value from the command line as a list, a number, a truth value, a date, or else text."""
    if not re.fullmatch(r"\w[\w-]*", key):
        raise MemlintError(f"{quoted(key)} is no name for a field")
    if key in PROSE_KEYS:
        return value
    bracketed = re.fullmatch(r"\[([^\[\]]*)\]", value)
    if bracketed or key in _LISTS:
        return [item.strip() for item in (bracketed[1] if bracketed else value).split(",") if item.strip()]
    if re.fullmatch(r"-?[1-9][0-9]{0,15}|0", value):
        return int(value)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", value) and str(float(value)) == value:
        return float(value)
    if value in ("true", "false"):
        return value == "true"
    return date.fromisoformat(value) if read_date(value).iso == value else value


def put_fields(draft: Draft, view: StoreView, document: Document, fields: Mapping[str, Value]) -> None:
    dialect = DIALECTS[view.store.dialect]
    text = draft.text(view, document)
    # Where a schema has required fields, a block with these alone would be no help.
    if dialect.schema and not document.traits & FRONTMATTER:
        raise EditError("it has no frontmatter")
    draft.put(view.store.path_of(document), set_fields(text, fields, nested=dialect.nests))
