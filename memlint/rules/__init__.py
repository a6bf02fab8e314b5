"""The rules, one module a family. Importing a family registers its rules."""

from importlib import import_module

from memlint.rules.rule import RULES, Rule

__all__ = ["RULES", "Rule"]

# In the order of the manual.
_FAMILIES = (
    *("files", "fields", "naming", "content", "registries", "freshness", "dependencies", "links", "index"),
    *("safety", "schemas", "suppressions", "xmd"),
)

for _family in _FAMILIES:
    import_module(f"memlint.rules.{_family}")
