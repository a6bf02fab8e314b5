"""What the memories of one type actually state, counted. `infer` and `drift` both start here."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct, field

from memlint.model.document import LINKS_TO, Document
from memlint.model.syntax import Node
from memlint.parse.dates import read_date
from memlint.parse.secret_lines import without_secret_lines
from memlint.schema.memories.contract import ADDED_BY_CLAUDE_CODE
from memlint.schema.model import KINDS, Kind
from memlint.validation.values import typed

if TYPE_CHECKING:
    from memlint.analysis.view import StoreView

Source = Literal["observation", "relation", "frontmatter"]
# The share of the memories from which a field is worth declaring.
COMMON = 0.25
# What says which schema applies, and what tools write for themselves.
_BOOKKEEPING = {"type", "schema", "settings", "metadata", "permalink", "title", *ADDED_BY_CLAUDE_CODE}


class Use(Struct):
    name: str
    source: Source
    # How many memories state it, and how many of those give it several values.
    count: int = 0
    repeats: int = 0
    # The kinds of its values; for a relation, the types of the targets that resolve.
    kinds: Counter[str] = field(default_factory=Counter)

    @property
    def many(self) -> bool:
        # A list in the frontmatter does not pass for one value, as a repeated observation does.
        return self.repeats > (0 if self.source == "frontmatter" else self.count / 2)


class Usage(Struct):
    type: str
    memories: int
    # The commonest first.
    uses: list[Use]
    # Its memories are notes, whose fields are observations and relations.
    in_notes: bool

    def share(self, use: Use) -> float:
        return use.count / self.memories


def measure(memories: list[tuple[StoreView, Document]]) -> Usage:
    uses: dict[tuple[Source, str], Use] = {}
    for view, document in memories:
        for (source, name), (values, several) in _stated(view, without_secret_lines(document)).items():
            use = uses.setdefault((source, name), Use(name, source))
            use.count += 1
            use.repeats += several or len(values) > 1
            use.kinds.update(filter(None, values))
    kind = Counter(document.type or "" for _, document in memories).most_common(1)[0][0]
    ordered = sorted(uses.values(), key=lambda use: -use.count)
    return Usage(kind, len(memories), ordered, memories[0][0].store.policy.schema_notes)


def is_own_field(use: Use, reserved: Iterable[str] = ()) -> bool:
    """Whether a schema would have reason to declare it."""
    if use.source == "frontmatter":
        return use.name not in _BOOKKEEPING and use.name not in reserved
    return use.name != (LINKS_TO if use.source == "relation" else "tags")


def _stated(view: StoreView, document: Document) -> dict[tuple[Source, str], tuple[list[str | None], bool]]:
    """The kinds of each field's values, and whether they are written as a list."""
    stated: dict[tuple[Source, str], tuple[list[str | None], bool]] = {}
    for observation in document.observations:
        stated.setdefault(("observation", observation.category), ([], False))[0].append(
            _text_kind(observation.content)
        )
    for link in document.links:
        target = view.follow(document, link).document if link.kind != LINKS_TO else None
        stated.setdefault(("relation", link.kind), ([], False))[0].append(target.type if target else None)
    for name, node in (document.fields or {}).items():
        if kinds := list(_kinds(node)):
            stated["frontmatter", name] = ([*kinds], isinstance(node.value, list))
    return stated


def _kinds(node: Node) -> Iterator[Kind]:
    for item in node.value if isinstance(node.value, list) else [node]:
        if isinstance(item.value, (list, dict)):
            if item.value or item is not node:
                yield "any"
        elif item.value and item.value.strip():
            kind = KINDS[type(typed(item))]
            # `007`, `1.10` and `20260601` are more often codes, versions and dates than numbers.
            yield (
                kind
                if str(typed(item)).lower() == item.value.lower() and not read_date(item.value).iso
                else "string"
            )


def _text_kind(text: str) -> Kind:
    if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", text):
        return "integer"
    if re.fullmatch(r"-?(?:0|[1-9][0-9]{0,8})\.[0-9]{1,9}", text):
        return "number"
    return "boolean" if text in ("true", "false") else "string"
