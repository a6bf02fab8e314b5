"""Extracted records against a schema: their values, their keys, and the rows that link them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from memlint.analysis.suggest import Suggester
from memlint.model.finding import Fault, Pointer
from memlint.parse.quoting import listing, quoted
from memlint.parse.secrets import mask
from memlint.schema.model import Entity, Relation, Role, Schema
from memlint.schema.records.file import RecordsFile
from memlint.schema.writers.json_schema import (
    HANDLE,
    entity_schema,
    record_schema,
    records_schema,
    row_schema,
)
from memlint.validation.messages import describe, dotted, found_text
from memlint.validation.validator import Path, Validator

Located = Iterator[tuple[Path, Any]]


def check_records(schema: Schema, file: RecordsFile) -> list[Fault]:
    """Each fault has its rule."""
    return [*file.repeated, *_Records(schema, file).faults()]


class _Records:
    def __init__(self, schema: Schema, file: RecordsFile) -> None:
        self._schema = schema
        self._file = file
        # By handle: the entities of the records that have it, and where the first stands.
        self._handles: dict[str, tuple[list[str], Path]] = {}

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(map(mask, self._handles))

    def faults(self) -> Iterator[Fault]:
        value = self._file.value
        schema = self._schema
        if schema.describes_records or _is_records_document(value, schema.entities[0]):
            yield from self._document(value)
            return
        entity = schema.entities[0]
        written = schema.written or entity_schema(entity)
        several = (
            isinstance(value, list) and written.get("type", "object" if entity.fields else None) == "object"
        )
        yield from self._records(
            entity, Validator(written), _items(value, ()) if several else iter([((), value)])
        )

    def _document(self, document: Any) -> Iterator[Fault]:
        # Each record is judged alone, so that only those at fault go to the slower, explaining validator.
        outline = replace(self._schema, entities=tuple(Entity(one.name, ()) for one in self._schema.entities))
        yield from self._violations(Validator(records_schema(outline)), _emptied(document), ())
        for entity in self._schema.entities:
            validator = Validator(self._schema.written or record_schema(entity))
            yield from self._records(entity, validator, _listed(document, "objects", entity.name))
        for relation in self._schema.relations:
            yield from self._rows(relation, _listed(document, "relations", relation.name))

    def _records(self, entity: Entity, validator: Validator, records: Located) -> Iterator[Fault]:
        key = entity.primary_key
        first_with: dict[tuple[Any, ...], Path] = {}
        for path, record in records:
            if type(record) is not dict:
                yield from self._violations(validator, record, path)
                continue
            if path[:1] == ("objects",) and type(record.get(HANDLE)) is str:
                yield from self._claim(record.pop(HANDLE), entity, path)
            values = tuple(map(record.get, key))
            absent = [name for name in key if record.get(name) is None] if None in values else []
            if not validator.is_valid(record):
                yield from self._violations(validator, record, path, absent)
            for name in absent:
                message = f"{_name(path)} has no {quoted(name)}, so it collapses into any other without one"
                hint = "give it a value: it is part of the primary key"
                yield self._fault("missing-key", (*path, name), message, hint)
            if key and not absent and (first := _first(first_with, values, path)):
                message = f"{_name(path)} has the same primary key as {_name(first)}: {_pairs(key, values)}"
                yield self._fault(
                    "duplicate-record", (*path, key[0]), message, "merge the two", (*first, key[0])
                )

    def _claim(self, handle: str, entity: Entity, path: Path) -> Iterator[Fault]:
        entities, first = self._handles.setdefault(handle, ([], path))
        if entity.name not in entities:
            entities.append(entity.name)
        if first is not path:
            message = f"{_name(path)} has the same `{HANDLE}` as {_name(first)}: {found_text(handle)}"
            yield self._fault(
                "duplicate-record", (*path, HANDLE), message, "give each record its own", (*first, HANDLE)
            )

    def _rows(self, relation: Relation, rows: Located) -> Iterator[Fault]:
        validator = Validator(row_schema(relation))
        first_with: dict[str, dict[tuple[Any, ...], Path]] = {name: {} for name in relation.keys}
        for path, row in rows:
            if not validator.is_valid(row):
                yield from self._violations(validator, row, path)
            linked = {}
            for role in relation.roles if type(row) is dict else ():
                if type(handle := row.get(role.name)) is not str:
                    continue
                if handle in self._handles and role.entity in self._handles[handle][0]:
                    linked[role.name] = handle
                else:
                    yield self._wrong_target(role, handle, (*path, role.name))
            for name, roles in relation.keys.items():
                values = tuple(map(linked.get, roles))
                if None not in values and (first := _first(first_with[name], values, path)):
                    message = f"the key {quoted(name)} allows one row with {_pairs(roles, values)}"
                    at, other = (*path, roles[0]), (*first, roles[0])
                    yield self._fault("relation-cardinality", at, message, "remove one of the two", other)
                    break

    def _wrong_target(self, role: Role, handle: str, at: Path) -> Fault:
        wanted = f"{_name(at)} must be of type {quoted(role.entity)}, and {found_text(handle)}"
        if handle not in self._handles:
            message = f"{wanted} is the `{HANDLE}` of no record"
            return self._fault("relation-target", at, message, self._suggester.hint(mask(handle)))
        entities, record = self._handles[handle]
        return self._fault(
            "relation-target", at, f"{wanted} is of type {quoted(entities[0])}", None, (*record, HANDLE)
        )

    def _violations(
        self, validator: Validator, value: Any, path: Path, skipped: list[str] | None = None
    ) -> Iterator[Fault]:
        seen: set[Path] = {(name,) for name in skipped or ()}
        for violation in validator.violations(value):
            if violation.path not in seen:
                seen.add(violation.path)
                at = (*path, *violation.path)
                yield self._fault("schema-violation", at, *describe(violation, _name(at)))

    def _fault(
        self, rule: str, path: Path, message: str, hint: str | None, other: Path | None = None
    ) -> Fault:
        related = Pointer(None, self._file.place(other), "the other is here") if other else None
        return Fault(self._file.place(path), message, hint, dotted(path), related=related, rule=rule)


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
    return _items(document if isinstance(document, list) else [], path)


def _items(items: list[Any], path: Path) -> Located:
    return (((*path, number), item) for number, item in enumerate(items))


def _first(first_with: dict[tuple[Any, ...], Path], values: tuple[Any, ...], path: Path) -> Path | None:
    """Where `values` stood before, if they did."""
    try:
        first = first_with.setdefault(values, path)
    except TypeError:  # a list or a mapping
        first = first_with.setdefault((None, repr(values)), path)
    return None if first is path else first


def _name(path: Path) -> str:
    """`Tool[3].tag`: the name of the list says whether it is of objects or of rows."""
    in_list = len(path) > 2 and path[0] in ("objects", "relations")
    return quoted(dotted(path[in_list:]), 130) if path else "the document"


def _pairs(names: tuple[str, ...], values: tuple[Any, ...]) -> str:
    return listing([f"{name} {found_text(value)}" for name, value in zip(names, values, strict=True)])
