"""How a memory fits its schema, with what is no finding: absent options, repeats, and what is undeclared."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from memlint.model.document import LINKS_TO, Document
from memlint.parse.names import fold
from memlint.parse.secret_lines import unquoted, without_secret_lines
from memlint.schema.memories.attached import catalog_of

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView
    from memlint.schema.memories.catalog import Catalog


class Fit(Struct):
    schema: str
    violations: list[str]
    missing_optional: list[str]
    # The fields that are not lists, and are stated more than once.
    repeated: list[str]
    unmatched_observations: dict[str, int]
    unmatched_relations: dict[str, int]


def fit(view: StoreView, document: Document) -> Fit | None:
    """Work out how a memory fits its schema. None where no schema applies."""
    catalog = catalog_of(view) if document.role == "memory" and document.fields is not None else None
    if catalog is None or not (contracts := catalog.contracts(document)):
        return None
    in_body = [field for contract in contracts for field in contract.in_body.values()]
    shown = without_secret_lines(document)
    observations = Counter(observation.category for observation in shown.observations)
    relations = Counter(link.kind for link in shown.links if link.kind != LINKS_TO)
    observed = {field.name for field in in_body if not field.target}
    related = {field.name for field in in_body if field.target}
    rows = {fold(relation.name) for relation in catalog.schema.relations} if catalog.schema else set()
    return Fit(
        ", ".join(contract.entity.name for contract in contracts),
        _messages(catalog).get(document.path, []),
        [
            field.name
            for contract in contracts
            for field in contract.entity.fields
            if not field.needed and not contract.states(document, field)
        ],
        [
            field.name
            for field in in_body
            if not field.many and (relations if field.target else observations)[field.name] > 1
        ],
        {name: count for name, count in observations.items() if name not in observed},
        {name: count for name, count in relations.items() if name not in related and fold(name) not in rows},
    )


@lru_cache(maxsize=2)
def _messages(catalog: Catalog) -> dict[str, list[str]]:
    """List the violations by path. Keys and cardinality need the whole store."""
    found: dict[str, list[str]] = {}
    for document, fault in catalog.violations():
        found.setdefault(document.path, []).append(unquoted(fault, document.secret_lines).message)
    return found
