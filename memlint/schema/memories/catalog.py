"""Which schemas apply to each memory of a store."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from memlint.analysis.suggest import Suggester
from memlint.model.document import Document, Link
from memlint.model.finding import Fault
from memlint.model.syntax import Node
from memlint.parse.names import fold
from memlint.parse.quoting import quoted
from memlint.schema.memories.contract import Contract, SchemaFault, Where
from memlint.schema.memories.rows import duplicate_keys, row_faults, wrong_target
from memlint.schema.model import ANY_NOTE, Entity, Schema
from memlint.schema.readers.schema_note import read_schema_note
from memlint.schema.source import FaultySchemaError, mapping_at, text_at

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView

Faults = list[tuple[Document, Fault]]


class Catalog:
    def __init__(self, view: StoreView, schemas: list[Document], users: list[Document]) -> None:
        """`schemas` are the schema notes, and `users` the other notes that have a `schema` field."""
        self._view = view
        self.invalid: Faults = []
        self.unknown: Faults = []
        # By folded entity name. None stands for a schema note that cannot be read.
        self._notes: dict[str, Contract | None] = {}
        self._titled: dict[str, Contract | None] = {}
        self._own: dict[str, Contract] = {}
        # By path: what a note's own `schema` field gives it, and what a schema note declares.
        self._chosen: dict[str, Contract | None] = {}
        self._declared: dict[str, Contract | None] = {}
        self._inline: dict[str, Contract] = {}
        self._by_type: dict[str | None, list[Contract]] = {}

        self.schema = self._read_own()
        self._pinned = dict(self._notes)
        # Of two schemas for one entity, the one that is named after it applies by type.
        for note in sorted(schemas, key=_is_variant):
            self._add_schema_note(note)
        for note in users:
            if note.fields and note.fields["schema"].value:
                self._chosen[note.path] = self._attached(note, note.fields)

    def contracts(self, document: Document) -> list[Contract]:
        if document.path in self._declared:
            return []
        if document.path in self._chosen:
            return self._with_own(self._chosen[document.path], document.type)
        if document.type not in self._by_type:
            self._by_type[document.type] = self.for_type(document.type)
        return self._by_type[document.type]

    def for_type(self, kind: str | None) -> list[Contract]:
        return self._with_own(self._notes.get(fold(kind or "")), kind)

    def __contains__(self, entity: object) -> bool:
        """Whether the entity of this folded name has a schema."""
        return entity in self._notes or entity in self._own

    def violations(self) -> Iterator[tuple[Document, SchemaFault]]:
        keyed: dict[Contract, list[Document]] = {}
        for document in self._view.memories:
            for contract in self.contracts(document) if document.fields is not None else ():
                if contract.entity.mode != "off":
                    for fault in self.faults(document, contract):
                        yield document, fault
                    if contract.entity.primary_key:
                        keyed.setdefault(contract, []).append(document)
        for contract, documents in keyed.items():
            yield from duplicate_keys(contract, documents)
        if self.schema and self.schema.relations:
            yield from row_faults(self._view, self.schema)

    def faults(self, document: Document, contract: Contract) -> list[SchemaFault]:
        faults = contract.faults(document)
        for link in document.links if contract.targets else ():
            if (entity := contract.targets.get(link.kind)) and (
                found := self._wrong_type(document, link, entity)
            ):
                message = wrong_target(link, entity, found)
                faults.append(
                    contract.fault(
                        link.span, message, None, f"{link.kind} {link.target}", f"{link.kind} {found}"
                    )
                )
        return faults

    def _wrong_type(self, document: Document, link: Link, entity: str) -> str | None:
        """The type of the link's target, if that is not `entity`, and `entity` has a schema."""
        wanted = fold(entity)
        if entity == ANY_NOTE or wanted not in self:
            return None
        target = self._view.follow(document, link).document
        if target is None or target.opaque or not target.type or fold(target.type) == wanted:
            return None
        chosen = self._chosen.get(target.path)
        return None if chosen and fold(chosen.entity.name) == wanted else target.type

    def _with_own(self, contract: Contract | None, kind: str | None) -> list[Contract]:
        own = self._own.get(fold(kind or "")) or self._own.get("")
        return [found for found in (contract, own) if found]

    def _read_own(self) -> Schema | None:
        store = self._view.store
        if store.schema is None:
            return None
        from memlint.schema.readers.load import read_schema

        schema = read_schema(store.schema)
        for entity in schema.entities:
            if schema.language == "picoschema" and store.policy.schema_notes and not schema.universal:
                self._notes[fold(entity.name)] = Contract(entity, "body")
            else:
                where: Where = "either" if schema.language == "picoschema" else "frontmatter"
                self._own["" if schema.universal else fold(entity.name)] = Contract(
                    entity, where, schema.written
                )
        return schema

    def _add_schema_note(self, note: Document) -> None:
        entity = None if note.fields is None else self._read(note, note.fields)
        name = fold(_entity_name(note))
        contract = self._pinned.get(name) or (Contract(entity, "body") if entity else None)
        self._declared[note.path] = contract
        self._notes.setdefault(name, contract)
        self._titled.setdefault(fold(note.title.text if note.title else note.stem), contract)

    def _attached(self, note: Document, fields: dict[str, Node]) -> Contract | None:
        if name := text_at(fields["schema"]):
            return self._named(note, name.removeprefix("[[").removesuffix("]]"), fields["schema"])
        # A note's `settings` may be about something else.
        own = {
            key: fields[key]
            for key in ("schema", "settings")
            if key == "schema" or mapping_at(fields.get(key))
        }
        # Notes made from one template all hold the same schema.
        spelled = repr([_spelling(node) for node in own.values()])
        if spelled not in self._inline and (entity := self._read(note, own, "inline")):
            self._inline[spelled] = Contract(entity, "body")
        return self._inline.get(spelled)

    def _named(self, note: Document, name: str, node: Node) -> Contract | None:
        for table in (self._notes, self._titled):
            if fold(name) in table:
                return table[fold(name)]
        found = self._view.resolver.named(name)
        for target in (found.document,) if found.document else found.candidates:
            if target.path in self._declared:
                return self._declared[target.path]
        if fold(name) not in self._own:
            hint = self._suggester.hint(name) or "write a note with `type: schema` and this `entity`"
            if found.document:
                hint = f"{quoted(found.document.path)} is not a schema note of this store"
            self.unknown.append((note, Fault(node.span, f"no schema is named {quoted(name)}", hint, name)))
        return None

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(contract.entity.name for contract in self._notes.values() if contract)

    def _read(self, note: Document, fields: dict[str, Node], name: str | None = None) -> Entity | None:
        try:
            return read_schema_note(fields, name)
        except FaultySchemaError as error:
            self.invalid += ((note, fault) for fault in error.faults)
            return None


def _entity_name(note: Document) -> str:
    return text_at((note.fields or {}).get("entity")) or (note.title.text if note.title else note.stem)


def _is_variant(note: Document) -> bool:
    return fold(_entity_name(note)) not in (fold(note.stem), note.title and fold(note.title.text))


def _spelling(node: Node) -> object:
    """All that decides what a value means, without its place."""
    if isinstance(node.value, dict):
        return {key: _spelling(item) for key, item in node.value.items()}
    return (
        [_spelling(item) for item in node.value] if isinstance(node.value, list) else (node.value, node.style)
    )
