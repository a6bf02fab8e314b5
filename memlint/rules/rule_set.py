"""The rules that a project is checked by, as a value."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from hashlib import sha256
from importlib import import_module

import msgspec

from memlint.model.settings import HouseRule
from memlint.rules.rule import BadRuleError, Rule

# The modules beside this one that hold rules, in the order of the manual.
_FAMILIES = (
    *("files", "fields", "naming", "content", "registries", "freshness", "dependencies", "links", "index"),
    *("citations", "instructions", "safety", "schemas", "suppressions", "xmd", "records"),
)


class RuleSet(Mapping[str, Rule]):
    """The built-in rules and a team's own, by id."""

    def __init__(self, house_rules: Iterable[HouseRule] = ()) -> None:
        self._house_rules = tuple(house_rules)
        self._rules = dict(_built_in())
        for number, house_rule in enumerate(self._house_rules):
            from memlint.rules.house import compile_rule

            try:
                if house_rule.id in self._rules:
                    raise BadRuleError("id", f"there is a rule `{house_rule.id}` already: choose another id")
                self._rules[house_rule.id] = compile_rule(house_rule)
            except BadRuleError as error:
                raise BadRuleError(error.key, str(error), number) from None
        # Part of the cache's key, since file rules' faults are cached.
        self.fingerprint = sha256(msgspec.json.encode([list(self._rules), self._house_rules])).hexdigest()

    def __getitem__(self, rule_id: str) -> Rule:
        return self._rules[rule_id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)


@cache
def _built_in() -> dict[str, Rule]:
    modules = (import_module(f"memlint.rules.{family}") for family in _FAMILIES)
    return {rule.id: rule for module in modules for rule in vars(module).values() if isinstance(rule, Rule)}
