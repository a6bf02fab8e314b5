"""Whether extracted records hold together."""

from __future__ import annotations

from typing import TYPE_CHECKING

from memlint.rules.rule import Example, Faults, records_rule
from memlint.rules.xmd import example_schema

if TYPE_CHECKING:
    from memlint.schema.records.check import Records

_REFERRAL = """\
relations:
  referred_by:
    objects:
      customer: {type: Customer}
      referrer: {type: Customer}
    keys:
      one_referrer: [customer]
"""


def _customers(*records: str) -> Example:
    return example_schema() | {"records.json": f'{{"objects": {{"Customer": [{", ".join(records)}]}}}}\n'}


def _referrals(*referrers: str) -> Example:
    rows = ", ".join(f'{{"customer": "a", "referrer": "{referrer}"}}' for referrer in referrers)
    customers = '{"_ref": "a", "name": "Ada"}, {"_ref": "b", "name": "Bo"}'
    records = f'{{"objects": {{"Customer": [{customers}]}},\n "relations": {{"referred_by": [{rows}]}}}}\n'
    return example_schema("relations: {}\n", _REFERRAL) | {"records.json": records}


@records_rule(
    "missing-key",
    bad=_customers('{"name": null}'),
    good=_customers('{"name": "Ada"}'),
)
def missing_key(records: Records) -> Faults:
    """A record lacks a field of its primary key.

    All such records collapse into one when they are stored.
    """
    return records.missing_keys()


@records_rule(
    "duplicate-record",
    bad=_customers('{"name": "Ada"}', '{"name": "Ada"}'),
    good=_customers('{"name": "Ada"}', '{"name": "Bo"}'),
)
def duplicate_record(records: Records) -> Faults:
    """Two records have the same primary key, or the same `_ref`.

    With the same key, the later one overwrites the earlier when they are stored.
    """
    return records.duplicates()


@records_rule(
    "relation-target",
    bad=_referrals("c"),
    good=_referrals("b"),
)
def relation_target(records: Records) -> Faults:
    """A row of a relation refers to no record, or to one of the wrong object.

    Each role holds the `_ref` of a record in the same document.
    """
    return records.wrong_targets()


@records_rule(
    "relation-cardinality",
    bad=_referrals("b", "a"),
    good=_referrals("b"),
)
def relation_cardinality(records: Records) -> Faults:
    """A relation has more rows than one of its keys allows.

    No two rows may have the same records in all the roles of a key.
    """
    return records.excess_rows()
