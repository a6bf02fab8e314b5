"""Cards sink through the tiers as they go unread, and rise when they are touched."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date

from msgspec import Struct

from memlint.analysis.tiers import CORE, TIERS, relevance_at, tier_at
from memlint.analysis.view import StoreView
from memlint.dialects.cards import CARDS
from memlint.dialects.traits import FRONTMATTER, TYPED
from memlint.model.document import Document
from memlint.model.errors import MemlintError
from memlint.model.settings import CardsConfig
from memlint.operations.draft import Declined, Draft
from memlint.operations.fields import put_fields
from memlint.operations.named import named_memories
from memlint.parse.edits import EditError
from memlint.parse.field_edits import Scalar
from memlint.parse.frontmatter import read_frontmatter
from memlint.parse.quoting import quoted
from memlint.system.paths import shown
from memlint.workspace.workspace import Workspace

Fields = dict[str, Scalar]


class Retiering(Struct):
    draft: Draft
    # By path: the tier of each card afterwards.
    tiers: dict[str, str]
    declined: list[Declined]

    @property
    def tier_counts(self) -> str:
        counts = Counter(self.tiers.values())
        return ", ".join(f"{counts[tier]:,} {tier}" for tier in (CORE, *TIERS) if counts[tier])


def plan_decay(workspace: Workspace) -> Retiering:
    if not any(store.policy.decays for store in workspace.stores):
        places = ", ".join(map(shown, workspace.targets))
        raise MemlintError(f"there is no store of cards at {places}: if it is one, pass --dialect cards")
    cards = (
        (view, card)
        for view, card in workspace.memories()
        if view.store.policy.decays and (card.traits & FRONTMATTER or not CARDS.may_be_bare(card.file_name))
    )
    return _plan(workspace, cards, _decayed)


def plan_touch(workspace: Workspace) -> Retiering:
    cards = named_memories(workspace)
    for view, card in cards:
        if not view.store.policy.decays:
            raise MemlintError(
                f"{shown(view.store.path_of(card))} is in a {view.store.dialect} store, and only cards are"
                " touched: use `memlint verify`, or pass --dialect cards"
            )
    return _plan(workspace, cards, _touched)


def _plan(
    workspace: Workspace,
    cards: Iterable[tuple[StoreView, Document]],
    fields_for: Callable[[StoreView, Document], Fields],
) -> Retiering:
    plan = Retiering(Draft(workspace), {}, [])

    def retier(member: tuple[StoreView, Document]) -> str | Declined:
        view, card = member
        try:
            _check_readable(card)
            fields = fields_for(view, card)
            _check_replaceable(card, fields)
            stored = {"tier": card.tier and card.tier.text, "relevance": card.relevance}
            if changed := {key: value for key, value in fields.items() if stored.get(key) != value}:
                put_fields(plan.draft, view, card, changed)
        except EditError as error:
            return Declined(view.store.path_of(card), str(error))
        return str(fields["tier"])

    by_path = {view.store.path_of(card): (view, card) for view, card in cards}
    for path, outcome in zip(by_path, plan.draft.edit_each(by_path, retier, str | Declined), strict=True):
        if isinstance(outcome, Declined):
            plan.declined.append(outcome)
        else:
            plan.tiers[path] = outcome
    return plan


def _check_readable(card: Document) -> None:
    for fault in card.faults:
        if fault.rule in ("unreadable-file", "missing-frontmatter", "invalid-frontmatter"):
            raise EditError(fault.message)
    if not _is_core(card):
        for field, dated in card.dates.items():
            if dated.day is None:
                raise EditError(f"its {quoted(field)} is not a date")


def _check_replaceable(card: Document, fields: Fields) -> None:
    for fault in card.faults:
        if fault.rule == "invalid-field" and fault.subject in fields and not fault.edits:
            raise EditError(f"its {quoted(fault.subject)} has a value that memlint does not write")


def _lacks_type(view: StoreView, card: Document) -> bool:
    """Tell whether the card's `type` is absent or empty, so that its folder supplies it."""
    if not card.traits & TYPED:
        return True
    if card.type not in view.store.cards.type_inference.values():
        return False
    frontmatter = read_frontmatter(view.tree.text(view.store.path_of(card)))
    return frontmatter is not None and "type" in frontmatter.fields and not frontmatter.fields["type"].value


def _decayed(view: StoreView, card: Document) -> Fields:
    if _is_core(card):
        return {"tier": CORE}
    age = view.freshness(card, thorough=True).age
    if age is None:
        raise EditError("it has no date, and a shallow clone does not show when it last changed")
    fields: Fields = {"type": card.type} if card.type and _lacks_type(view, card) else {}
    if not card.dates:
        # Writing the card resets the time that its age came from.
        fields["last_accessed"] = date.fromordinal(view.today - age)
    return fields | _standing(age, view.store.cards)


def _touched(view: StoreView, card: Document) -> Fields:
    config = view.store.cards
    age = 0 if _is_core(card) else _lifted(view.freshness(card).age or 0, config)
    accessed = card.dates.get("last_accessed")
    is_later = accessed and accessed.day and accessed.day >= view.today - age
    fields: Fields = {} if is_later else {"last_accessed": date.fromordinal(max(view.today - age, 1))}
    return fields | _standing(age, config) | ({"tier": CORE} if _is_core(card) else {})


def _lifted(age: int, config: CardsConfig) -> int:
    """The age in the middle of the next tier up."""
    last = config.tiers
    middles = {
        "archive": (last.warm + last.cold) // 2,
        "cold": (last.active + last.warm) // 2,
        "warm": last.active // 2,
    }
    return middles.get(tier_at(age, config), 0)


def _standing(age: int, config: CardsConfig) -> Fields:
    return {"relevance": relevance_at(age, config), "tier": tier_at(age, config)}


def _is_core(card: Document) -> bool:
    return card.tier is not None and card.tier.text == CORE
