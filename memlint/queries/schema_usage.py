"""A schema inferred from the memories of one type, and their drift from the schema that they have."""

from msgspec import Struct

from memlint.analysis.suggest import did_you_mean
from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.dialects.fields import field_schema
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.store import SchemaFile
from memlint.parse.names import fold
from memlint.parse.quoting import listing, quoted
from memlint.schema.evolution.drift import Drift, find_drift
from memlint.schema.evolution.infer import inferred_schema, propose
from memlint.schema.evolution.usage import Usage, Use, measure
from memlint.schema.memories.attached import catalog_of
from memlint.schema.model import Field, Schema
from memlint.workspace.workspace import Workspace

# A store keeps its fields and reads its bodies for observations only if it has a schema.
_ALLOW_ALL = SchemaFile("/any.json", '{"type": "object"}')


class Inference(Struct):
    usage: Usage
    # Each use, with its field if it is common enough to have one.
    proposed: list[tuple[Use, Field | None]]
    schema: Schema
    # Memories of the type that were left out, since their frontmatter cannot be read.
    unreadable: int


def infer(workspace: Workspace, kind: str) -> Inference:
    view, readable, unreadable = _of_type(workspace, kind)
    catalog = catalog_of(view)
    if not all(view.store.schema or view.store.policy.schema_notes for view in workspace.views):
        _, readable, unreadable = _of_type(workspace.governed_by(_ALLOW_ALL), kind)
    usage = measure(readable)
    proposed = propose(usage, catalog or ())
    return Inference(usage, proposed, inferred_schema(usage, proposed), unreadable)


def drift(workspace: Workspace, kind: str) -> Drift:
    view, readable, _ = _of_type(workspace, kind)
    if others := {other.store.path for other, _ in readable} - {view.store.path}:
        raise MemlintError(
            f"{len(others) + 1} stores have memories of type {quoted(kind)}; give the path of one"
        )
    catalog = catalog_of(view)
    if catalog is None or not (contracts := catalog.for_type(kind)):
        remedy = "`memlint check` shows any fault in one, and `memlint schema infer` proposes one"
        raise MemlintError(f"there is no valid schema for the type {quoted(kind)}; {remedy}")
    relations = [relation.name for relation in catalog.schema.relations] if catalog.schema else []
    reserved = field_schema(DIALECTS[view.store.dialect].schema, ()).keys
    return find_drift(measure(readable), contracts, relations, reserved)


def _of_type(workspace: Workspace, kind: str) -> tuple[StoreView, list[tuple[StoreView, Document]], int]:
    """The first store that has such memories, those that can be read, and how many cannot."""
    wanted = fold(kind)
    found = [(view, memory) for view, memory in workspace.memories() if fold(memory.type or "") == wanted]
    readable = [(view, memory) for view, memory in found if not memory.opaque]
    if not readable:
        kinds = sorted(
            {memory.type for _, memory in workspace.memories() if memory.type and not memory.opaque}
        )
        hint = (
            did_you_mean(kind, kinds)
            or f"the types in use are {listing([quoted(one) for one in kinds]) or 'none'}"
        )
        raise MemlintError(f"no readable memory has the type {quoted(kind)}; {hint}")
    return readable[0][0], readable, len(found) - len(readable)
