"""How a card sinks with age."""

from memlint.model.settings import CardsConfig

CORE = "core"
# From the most recent to the least.
TIERS = ("active", "warm", "cold", "archive")


def tier_at(age: int, config: CardsConfig) -> str:
    last_days = (config.tiers.active, config.tiers.warm, config.tiers.cold)
    return next((tier for tier, last in zip(TIERS, last_days, strict=False) if age <= last), TIERS[-1])


def relevance_at(age: int, config: CardsConfig) -> float:
    return round(max(config.relevance_floor, 1.0 - max(age, 0) * config.decay_rate), 2)
