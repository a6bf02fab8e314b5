"""What users configure, and what a dialect decides for the layers below it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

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
    dialect: str | None = None
    registries: str | None = None
    schema: str | None = None
    types: tuple[str, ...] = ()


class HouseRule(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """A `[[rule]]` table."""

    id: str
    message: str
    severity: Literal["error", "warning", "info"] = "warning"
    help: str | None = None
    where: dict[str, Any] = {}
    must_match: str | None = None
    must_not_match: str | None = None
    fields: dict[str, Any] | None = None


class Config(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """`memlint.toml`. Once loaded, `baseline` and the paths in `store` are absolute."""

    exclude: tuple[str, ...] = ()
    rules: dict[str, Level] = {}
    staleness_days: dict[str, Annotated[int, Meta(ge=NEVER)]] = {}
    index: IndexLimits = field(default_factory=IndexLimits)
    store: tuple[StoreConfig, ...] = ()
    rule: tuple[HouseRule, ...] = ()
    baseline: str | None = None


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
    # Where the format's own tool is stricter than these, the lookup that agrees with it.
    exact_lookup: str = ""
    # The date fields that `check` ages a memory from; the first that is present counts.
    verified_by: tuple[str, ...] = ()
    # Those that `stale` goes on to.
    changed_by: tuple[str, ...] = ()
    staleness_days: dict[str, int] = {}
    default_staleness_days: int | None = None
    # `check` ages only a memory for which somebody has set `last-verified` or a number of days.
    ages_on_request: bool = False
    # Memories sink through tiers, and the latest of their dates counts.
    decays: bool = False
    # Memories may be schemas, and may name one.
    schema_notes: bool = False
    # The field that holds a memory's name. Empty where it is known by its file's name alone.
    name_field: str = "name"
    # The spellings of the field that `verify` sets, the usual one first. None where nothing is verified.
    verify_fields: tuple[str, ...] = ("last-verified",)
