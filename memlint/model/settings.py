"""What users configure, and what a dialect decides for the layers below it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

DialectName = Literal["governed", "claude", "cards", "notes"]
Level = Literal["off", "info", "warning", "error"]
Days = Annotated[int, Meta(ge=0, le=100_000)]
Share = Annotated[float, Meta(ge=0, le=1)]
NEVER = -1


class IndexLimits(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    max_lines: Annotated[int, Meta(ge=1)] = 200
    # In UTF-16 code units.
    max_size: Annotated[int, Meta(ge=1)] = 25_000


class StoreConfig(Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    dialect: DialectName | None = None
    registries: str | None = None
    schema: str | None = None
    types: tuple[str, ...] = ()


class Config(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """`memlint.toml`. Once loaded, the paths in `store` are absolute."""

    exclude: tuple[str, ...] = ()
    rules: dict[str, Level] = {}
    staleness_days: dict[str, Annotated[int, Meta(ge=NEVER)]] = {}
    index: IndexLimits = field(default_factory=IndexLimits)
    store: tuple[StoreConfig, ...] = ()


class Tiers(Struct, frozen=True):
    """The last day of age that each tier takes."""

    active: Days = 7
    warm: Days = 21
    cold: Days = 60


class CardsConfig(Struct, frozen=True):
    """`.memory-config.json`. Other tools share that file, so unknown keys are allowed."""

    tiers: Tiers = field(default_factory=Tiers)
    decay_rate: Share = 0.015
    relevance_floor: Share = 0.1
    skip_patterns: tuple[str, ...] = ("_index.md",)
    type_inference: dict[str, str] = {}
    use_git_dates: bool = True


class Policy(Struct, frozen=True):
    """How a dialect resolves links and ages its memories."""

    # Names of the lookups in `analysis.lookups`, tried in order.
    lookups: tuple[str, ...]
    # The date fields that `check` ages a memory from; the first that is present counts.
    verified_by: tuple[str, ...] = ()
    # Those that `stale` goes on to.
    changed_by: tuple[str, ...] = ()
    staleness_days: dict[str, int] = {}
    default_staleness_days: int | None = None
    # Memories sink through tiers, and the latest of their dates counts.
    decays: bool = False
    # Memories may be schemas, and may name one.
    schema_notes: bool = False
    # What the user knows a memory's name as.
    name_field: str = "name"
