"""The schemas that govern a store. A store that has none never loads the compiler."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from memlint.model.store import SchemaFile

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView
    from memlint.schema.memories.catalog import Catalog


def declared_types(schema: SchemaFile) -> tuple[str, ...]:
    """The values of `type` that a store's own schema adds. Raises `MemlintError` if it is not valid."""
    from memlint.schema.readers.load import read_schema

    model = read_schema(schema)
    if not model.universal:
        return tuple(entity.name for entity in model.entities)
    kinds = (field.enum or () for field in model.entities[0].fields if field.name == "type")
    return tuple(kind for kind in next(kinds, ()) if isinstance(kind, str))


def catalog_of(view: StoreView) -> Catalog | None:
    return _catalog(view) if view.store.schema or view.store.policy.schema_notes else None


# Three rules ask in turn, and `show` asks once a memory.
@lru_cache(maxsize=2)
def _catalog(view: StoreView) -> Catalog | None:
    schemas, users = [], []
    if view.store.policy.schema_notes:
        for note in view.memories:
            if note.type in ("schema", "Schema"):
                schemas.append(note)
            elif "schema" in (note.fields or ()):
                users.append(note)
    if not (schemas or users or view.store.schema):
        return None
    from memlint.schema.memories.catalog import Catalog

    return Catalog(view, schemas, users)
