"""Memories against the schemas attached to them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memlint.model.finding import SameCause
from memlint.rules.examples import page
from memlint.rules.rule import Example, StoreFaults, store_rule
from memlint.schema.memories.attached import catalog_of

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView


def _person(*fields: str) -> Example:
    return page("schema/Person.md", "title: Person", "type: schema", "entity: Person", "schema:", *fields)


def _ada(*fields: str, body: str = "- [name] Ada Lovelace") -> Example:
    return page("ada.md", "title: Ada", *fields, body=body)


_PERSON = _person("  name: string", "  born?: integer")


@store_rule(
    "schema-violation",
    dialect="notes",
    check_records=lambda records: records.violations(),
    bad=_PERSON | _ada("type: Person", body="- [name] Ada Lovelace\n- [born] long ago"),
    good=_PERSON | _ada("type: Person", body="- [name] Ada Lovelace\n- [born] 1815"),
)
def schema_violation(view: StoreView) -> StoreFaults:
    """A memory or a record breaks the schema attached to it.

    A required field is absent, a value has the wrong type or is not in its enum, or a relation links to the
    wrong kind of memory. Under a store's own schema, two files may not share a primary key, and relations
    keep to their keys. `settings.validation: strict` in a schema note makes this an error.
    """
    if catalog := catalog_of(view):
        for document, fault in catalog.violations():
            # The dialect's own word on a field is enough.
            if key := fault.frontmatter_key:
                same = SameCause("missing-field", key), SameCause("invalid-field", key)
                fault.yields_to = (*same, SameCause("missing-frontmatter"))
            yield document, fault


@store_rule(
    "invalid-schema",
    bad=_person("  name: strng"),
    good=_PERSON,
)
def invalid_schema(view: StoreView) -> StoreFaults:
    """A schema note, or a note's inline schema, is not valid Picoschema.

    Until it is fixed, the notes that it describes are not validated.
    """
    if catalog := catalog_of(view):
        yield from catalog.invalid


@store_rule(
    "unknown-schema",
    bad=_PERSON | _ada("schema: Persno"),
    good=_PERSON | _ada("schema: Person"),
)
def unknown_schema(view: StoreView) -> StoreFaults:
    """A note's `schema` names no schema note.

    It may give the schema's entity, title, permalink or path.
    """
    if catalog := catalog_of(view):
        yield from catalog.unknown
