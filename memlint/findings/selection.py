"""Which rules run, and at which level."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from msgspec import Struct

from memlint.model.finding import Severity
from memlint.model.settings import Config, Level


class Selection(Struct, frozen=True):
    """The rules that the user asked for. With none selected, the configuration decides."""

    select: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()

    @classmethod
    def of(cls, select: Iterable[str] = (), ignore: Iterable[str] = ()) -> Selection:
        """Read the rules to select and to ignore. Each entry may list several rules, with commas."""
        return cls(_ids(select), _ids(ignore))

    def levels(self, defaults: Mapping[str, Level | None], config: Config) -> dict[str, Severity]:
        """Give each rule that is to run its level. `defaults` has None for a rule that does not apply."""
        levels: dict[str, Severity] = {}
        for rule, default in defaults.items():
            level = config.rules.get(rule) or default
            if (
                default is None
                or level is None
                or rule in self.ignore
                or (self.select and rule not in self.select)
            ):
                continue
            if level != "off":
                levels[rule] = level
            elif self.select:
                levels[rule] = "info" if default == "off" else default
        return levels


def _ids(entries: Iterable[str]) -> frozenset[str]:
    listed = [entries] if isinstance(entries, str) else entries
    return frozenset(name.strip() for entry in listed for name in entry.split(",") if name.strip())
