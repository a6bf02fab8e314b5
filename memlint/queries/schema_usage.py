"""A schema inferred from the memories of one type, and their drift from the schema that they have."""

from itertools import groupby
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from memlint.analysis.suggest import did_you_mean
from memlint.analysis.view import StoreView
from memlint.dialects import DIALECTS
from memlint.dialects.fields import field_schema
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.parse.names import fold
from memlint.parse.quoting import listing, quoted
from memlint.schema.evolution.drift import Drift, find_drift
from memlint.schema.evolution.infer import inferred_schema, propose
from memlint.schema.evolution.usage import Usage, Use, measure
from memlint.schema.memories.attached import catalog_of
from memlint.schema.model import Field, Schema
from memlint.workspace.jobs import Job, do_jobs
from memlint.workspace.workspace import Workspace

_Memories = list[tuple[StoreView, Document]]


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
    usage = measure(_in_full(workspace, readable))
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


def _in_full(workspace: Workspace, memories: _Memories) -> _Memories:
    """Read the memories again where needed: only a store with a schema keeps fields and observations."""
    full: _Memories = []
    for view, group in groupby(memories, key=itemgetter(0)):
        store, documents = view.store, [memory for _, memory in group]
        if not (store.schema or store.policy.schema_notes):
            settings = replace(workspace.record_of[view].settings, has_schema=True)
            jobs: list[Job] = [(0, memory.path, None, False) for memory in documents]
            documents = do_jobs(workspace.tree, [(store.path, settings, ())], jobs, workspace.options)
        full += [(view, memory) for memory in documents]
    return full


def _of_type(workspace: Workspace, kind: str) -> tuple[StoreView, _Memories, int]:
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
