"""Setting fields of one memory in a draft."""

from collections.abc import Mapping

from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.dialects.traits import FRONTMATTER
from memlint.model.document import Document
from memlint.operations.draft import Draft
from memlint.parse.edits import EditError
from memlint.parse.field_edits import Scalar, set_fields


def put_fields(draft: Draft, view: StoreView, document: Document, fields: Mapping[str, Scalar]) -> None:
    dialect = DIALECTS[view.store.dialect]
    text = draft.text(view, document)
    # Where a schema has required fields, a block with these alone would be no help.
    if dialect.schema and not document.traits & FRONTMATTER:
        raise EditError("it has no frontmatter")
    draft.put(view.store.path_of(document), set_fields(text, fields, nested=dialect.nests))
