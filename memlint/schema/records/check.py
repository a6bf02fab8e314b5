"""Extracted records against a schema: their values, their keys, and the rows that link them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from memlint.analysis.suggest import Suggester
from memlint.model.finding import Fault, Pointer
from memlint.parse.quoting import listing, quoted
from memlint.parse.secrets import mask
from memlint.schema.model import Entity, Role, Schema
from memlint.schema.records.file import RecordsFile
from memlint.schema.writers.json_schema import (
    HANDLE,
    entity_schema,
    record_schema,
    records_schema,
    row_schema,
)
from memlint.validation.messages import describe, dotted, found_text
from memlint.validation.validator import JsonSchema, Path, Validator

Located = list[tuple[Path, Any]]


class Records:
    """A records file under its schema. Each public method finds one kind of fault."""

    def __init__(self, schema: Schema, file: RecordsFile) -> None:
        self._schema = schema
        self._file = file
        value = file.value
        self._is_document = schema.describes_records or _is_records_document(value, schema.entities[0])
        if self._is_document:
            self._records = [(one, _listed(value, "objects", one.name)) for one in schema.entities]
        else:
            entity = schema.entities[0]
            kind = (schema.written or entity_schema(entity)).get("type", "object" if entity.fields else None)
            self._records = [
                (entity, _listed(value) if kind == "object" and type(value) is list else [((), value)])
            ]
        self._rows = [(one, _listed(value, "relations", one.name)) for one in schema.relations]
        # By handle, the records that have it. It is taken out of each, since no schema declares it.
        self._handles: dict[str, list[tuple[str, Path]]] = {}
        for entity, records in self._records if self._is_document else ():
            for path, record in records:
                if type(record) is dict and type(record.get(HANDLE)) is str:
                    self._handles.setdefault(record.pop(HANDLE), []).append((entity.name, path))

    def violations(self) -> Iterator[Fault]:
        schema = self._schema
        yield from self._file.repeated
        if self._is_document:
            outline = replace(schema, entities=tuple(Entity(one.name, ()) for one in schema.entities))
            yield from self._violations(records_schema(outline), [((), _emptied(self._file.value))])
        for entity, records in self._records:
            own = record_schema(entity) if self._is_document else entity_schema(entity)
            yield from self._violations(schema.written or own, records, entity.primary_key)
        for relation, rows in self._rows:
            yield from self._violations(row_schema(relation), rows)

    def missing_keys(self) -> Iterator[Fault]:
        for entity, records in self._records:
            for path, record in records:
                for name in _absent(record, entity.primary_key):
                    message = (
                        f"{_name(path)} has no {quoted(name)}, so it collapses into any other without one"
                    )
                    yield self._fault(
                        (*path, name), message, "give it a value: it is part of the primary key"
                    )

    def duplicates(self) -> Iterator[Fault]:
        for handle, ((_, first), *others) in self._handles.items():
            for _, path in others:
                message = f"{_name(path)} has the same `{HANDLE}` as {_name(first)}: {found_text(handle)}"
                yield self._fault((*path, HANDLE), message, "give each record its own", (*first, HANDLE))
        for entity, records in self._records:
            key = entity.primary_key
            first_with: dict[tuple[Any, ...], Path] = {}
            for path, record in records if key else ():
                values = tuple(map(record.get, key)) if type(record) is dict else (None,)
                if None not in values and (same := _first(first_with, values, path)):
                    message = (
                        f"{_name(path)} has the same primary key as {_name(same)}: {_pairs(key, values)}"
                    )
                    yield self._fault((*path, key[0]), message, "merge the two", (*same, key[0]))

    def wrong_targets(self) -> Iterator[Fault]:
        for relation, rows in self._rows:
            for path, row in rows:
                for role in relation.roles if type(row) is dict else ():
                    if (
                        type(handle := row.get(role.name)) is str
                        and (role.entity, handle) not in self._linkable
                    ):
                        yield self._wrong_target(role, handle, (*path, role.name))

    def excess_rows(self) -> Iterator[Fault]:
        for relation, rows in self._rows:
            first_with: dict[str, dict[tuple[Any, ...], Path]] = {name: {} for name in relation.keys}
            for path, row in rows:
                linked = {
                    role.name: handle
                    for role in (relation.roles if type(row) is dict else ())
                    if type(handle := row.get(role.name)) is str and (role.entity, handle) in self._linkable
                }
                for name, roles in relation.keys.items():
                    values = tuple(map(linked.get, roles))
                    if None not in values and (first := _first(first_with[name], values, path)):
                        message = f"the key {quoted(name)} allows one row with {_pairs(roles, values)}"
                        yield self._fault(
                            (*path, roles[0]), message, "remove one of the two", (*first, roles[0])
                        )
                        break

    @cached_property
    def _linkable(self) -> set[tuple[str, str]]:
        return {(entity, handle) for handle, holders in self._handles.items() for entity, _ in holders}

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(map(mask, self._handles))

    def _wrong_target(self, role: Role, handle: str, at: Path) -> Fault:
        wanted = f"{_name(at)} must be of type {quoted(role.entity)}, and {found_text(handle)}"
        if handle not in self._handles:
            return self._fault(
                at, f"{wanted} is the `{HANDLE}` of no record", self._suggester.hint(mask(handle))
            )
        entity, record = self._handles[handle][0]
        return self._fault(at, f"{wanted} is of type {quoted(entity)}", None, (*record, HANDLE))

    def _violations(self, schema: JsonSchema, values: Located, key: tuple[str, ...] = ()) -> Iterator[Fault]:
        """One fault a value, and none where `missing_keys` has one."""
        validator = Validator(schema)
        for path, value in values:
            if not validator.is_valid(value):
                seen: set[Path] = {(name,) for name in _absent(value, key)}
                for violation in validator.violations(value):
                    if violation.path not in seen:
                        seen.add(violation.path)
                        at = (*path, *violation.path)
                        yield self._fault(at, *describe(violation, _name(at)))

    def _fault(self, path: Path, message: str, hint: str | None, other: Path | None = None) -> Fault:
        related = Pointer(None, self._file.place(other), "the other is here") if other else None
        return Fault(self._file.place(path), message, hint, dotted(path), related=related)


def _absent(record: Any, key: tuple[str, ...]) -> list[str]:
    return [name for name in key if record.get(name) is None] if type(record) is dict else []


def _is_records_document(value: Any, entity: Entity) -> bool:
    """Under a schema of one entity the file may also be one record, or a list of them."""
    has_objects = isinstance(value, dict) and isinstance(value.get("objects"), dict)
    return has_objects and all(field.name != "objects" for field in entity.fields)


def _emptied(document: Any, depth: int = 2) -> Any:
    """The document without its records and rows."""
    if depth and isinstance(document, dict):
        return {key: _emptied(value, depth - 1) for key, value in document.items()}
    return [] if not depth and isinstance(document, list) else document


def _listed(document: Any, *path: str) -> Located:
    for step in path:
        document = document.get(step) if isinstance(document, dict) else None
    return [((*path, number), item) for number, item in enumerate(document)] if type(document) is list else []


def _first(first_with: dict[tuple[Any, ...], Path], values: tuple[Any, ...], path: Path) -> Path | None:
    """Where `values` stood before, if they did."""
    try:
        first = first_with.setdefault(values, path)
    except TypeError:  # a list or a mapping
        first = first_with.setdefault((None, repr(values)), path)
    return None if first is path else first


def _name(path: Path) -> str:
    """Spell a value's place. `Tool[3].tag`: the name of the list says whether it is of objects or of rows."""
    in_list = len(path) > 2 and path[0] in ("objects", "relations")
    return quoted(dotted(path[in_list:]), 130) if path else "the document"


def _pairs(names: tuple[str, ...], values: tuple[Any, ...]) -> str:
    return listing([f"{name} {found_text(value)}" for name, value in zip(names, values, strict=True)])
