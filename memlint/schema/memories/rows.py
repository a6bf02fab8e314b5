"""What a schema asks of a store as a whole: unique keys, and relations that keep their cardinality."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from memlint.model.document import LINKS_TO, Document, Link
from memlint.model.finding import Pointer
from memlint.model.syntax import WHOLE_FILE, Span
from memlint.parse.names import fold, nfc
from memlint.parse.quoting import listing, quoted
from memlint.schema.memories.contract import Contract, SchemaFault
from memlint.schema.model import Relation, Schema

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView

StoreFaults = Iterator[tuple[Document, SchemaFault]]


def duplicate_keys(contract: Contract, documents: list[Document]) -> StoreFaults:
    """Yield a fault for each repeated key.

    On each later file. An optional key field that is absent counts as empty, as in extraction.
    """
    key = contract.entity.primary_key
    fields = [contract.in_frontmatter[name] for name in key]
    first_with: dict[tuple[str, ...], Document] = {}
    for document in documents:
        stated = contract.values(document)
        if any(field.needed and field.name not in stated for field in fields):
            continue
        values = [stated.get(field.name, field.default) for field in fields]
        identity = tuple(
            nfc(str(int(value) if type(value) is float and value.is_integer() else value)) for value in values
        )
        if (first := first_with.setdefault(identity, document)) is not document:
            shown = listing(
                [
                    f"no {name}" if value is None else f"{name} {quoted(value)}"
                    for name, value in zip(key, values, strict=True)
                ]
            )
            message = f"{quoted(first.path)} has the same primary key: {shown}"
            fault = contract.fault(
                _key_span(document, key), message, "merge the two, or correct the key", "primary key"
            )
            fault.related = Pointer(first.path, _key_span(first, key), "it is first used here")
            yield document, fault


def _key_span(document: Document, key: tuple[str, ...]) -> Span:
    fields = document.fields or {}
    return next((fields[name].span for name in key if name in fields), WHOLE_FILE)


class _Row(Struct, gc=False):
    document: Document
    link: Link
    # By role: the file's absolute path, or for a memory yet to be written, what the link calls it.
    ends: dict[str, str]


def row_faults(view: StoreView, schema: Schema) -> StoreFaults:
    """Yield the faults of a memory's relations.

    `- relation_name [[Target]]` is a row, in which the file takes the first role that fits its type.
    """
    relations = {fold(relation.name): relation for relation in schema.relations if len(relation.roles) == 2}
    entities = {fold(entity.name) for entity in schema.entities}
    first_with: dict[tuple[str, ...], _Row] = {}
    for document in view.memories:
        kind = fold(document.type or "")
        for link in document.links if kind in entities else ():
            if link.kind == LINKS_TO or not (relation := relations.get(fold(link.kind))):
                continue
            row = _row(view, relation, document, link, kind)
            if fault := row if isinstance(row, SchemaFault) else _excess(relation, row, first_with):
                fault.subject = f"{relation.name} {link.target}"
                yield document, fault


def wrong_target(link: Link, wanted: str, found: str) -> str:
    rule = f"{quoted(link.kind)} must link to a memory of type {quoted(wanted)}"
    return f"{rule}, and {quoted(link.target)} is of type {quoted(found)}"


def _row(
    view: StoreView, relation: Relation, document: Document, link: Link, kind: str
) -> _Row | SchemaFault:
    own, other = relation.roles if fold(relation.roles[0].entity) == kind else reversed(relation.roles)
    if fold(own.entity) != kind:
        ends = " and ".join(quoted(role.entity) for role in relation.roles)
        return SchemaFault(
            link.span,
            f"{quoted(relation.name)} links {ends}, and this memory is of type {quoted(document.type)}",
        )
    found = view.follow(document, link)
    target = found.document
    if target and target.type and not target.opaque and fold(target.type) != fold(other.entity):
        return SchemaFault(link.span, wrong_target(link, other.entity, target.type))
    return _Row(
        document, link, {own.name: view.store.path_of(document), other.name: found.path or fold(link.target)}
    )


def _excess(relation: Relation, row: _Row, first_with: dict[tuple[str, ...], _Row]) -> SchemaFault | None:
    keyed = [
        ((relation.name, name, *(row.ends[role] for role in roles)), name)
        for name, roles in relation.keys.items()
    ]
    for values, name in keyed:
        first = first_with.get(values)
        # One link, stated from each of its ends, is one row.
        if first and (first.ends != row.ends or first.document is row.document):
            roles = listing([quoted(role) for role in relation.keys[name]])
            message = f"{quoted(relation.name)} allows one link for each {roles}, and this is a second"
            related = Pointer(first.document.path, first.link.span, "the first is here")
            return SchemaFault(
                row.link.span, message, f"remove one, or loosen the key {quoted(name)}", related=related
            )
    for values, _ in keyed:
        first_with.setdefault(values, row)
    return None
