"""Where what memories state has moved away from their schema."""

from collections.abc import Iterable

from msgspec import Struct

from memlint.parse.names import fold
from memlint.schema.evolution.usage import COMMON, Source, Usage, Use, is_own_field
from memlint.schema.memories.contract import Contract
from memlint.schema.model import Field

# The share of the memories below which a declared field has fallen out of use.
_RARE = 0.10


class Drift(Struct):
    type: str
    memories: int
    new: list[str]
    dropped: list[str]
    cardinality: list[str]
    # For each of those fields: how many memories state it, and whether it is now a list.
    counts: dict[str, int]
    lists: list[str]


def find_drift(
    usage: Usage, contracts: list[Contract], relations: Iterable[str], reserved: Iterable[str]
) -> Drift:
    """Find where memories have moved away from their schema.

    `relations` are those that an XMD schema declares, and `reserved` the fields that the dialect does.
    """
    drift = Drift(usage.type, usage.memories, [], [], [], {}, [])
    uses = {(use.source, use.name): use for use in usage.uses}
    declared: set[tuple[Source, str]] = set()

    def note(names: list[str], use: Use) -> None:
        if use.name not in names:
            names.append(use.name)
            drift.counts[use.name] = use.count
            if use.many:
                drift.lists.append(use.name)

    for contract in contracts:
        for field in contract.entity.fields:
            places = [(source, field.name) for source in _sources(contract, field)]
            declared.update(places)
            found = [uses[place] for place in places if place in uses]
            use = max(found, key=lambda use: use.count, default=Use(field.name, "frontmatter"))
            if usage.share(use) < _RARE:
                note(drift.dropped, use)
            elif _changed_cardinality(field, use):
                note(drift.cardinality, use)

    rows, known = set(map(fold, relations)), set(reserved)
    # A schema that is silent on a note's frontmatter, or on its body, does not drift there.
    watched = {source for source, name in declared if name != "tags"} | ({"relation"} if rows else set())
    if any(contract.in_body or not contract.in_frontmatter for contract in contracts):
        watched |= {"observation", "relation"}
    for use in usage.uses:
        is_declared = (use.source, use.name) in declared or (
            use.source == "relation" and fold(use.name) in rows
        )
        if (
            use.source in watched
            and not is_declared
            and usage.share(use) >= COMMON
            and is_own_field(use, known)
        ):
            note(drift.new, use)
    return drift


def _sources(contract: Contract, field: Field) -> list[Source]:
    if contract.in_body.get(field.name) is not field:
        return ["frontmatter"]
    own: Source = "relation" if field.target else "observation"
    shared = contract.in_frontmatter.get(field.name)
    return [own, "frontmatter"] if shared and not shared.frontmatter else [own]


def _changed_cardinality(field: Field, use: Use) -> bool:
    if field.kind in ("any", "object") and use.source == "frontmatter":
        return False
    # One value, or a line of them with commas between, is a list where the frontmatter wants one.
    return field.many != use.many and not (field.many and use.source == "frontmatter")
