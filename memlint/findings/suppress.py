"""Applying a document's suppressions: the one place that does, after all rules."""

import sys
from bisect import bisect_left
from collections.abc import Iterator

from memlint.config.files import unknown
from memlint.findings.selection import Levels
from memlint.model.document import Document, Suppression
from memlint.model.finding import Fault
from memlint.model.fix import Replace
from memlint.model.syntax import Text
from memlint.rules import RULES

_UNUSED = "unused-suppression"
_EVERYWHERE = (0, sys.maxsize)


def suppress(document: Document, faults: list[Fault], levels: Levels) -> list[Fault]:
    """The faults that no suppression covers, and one more for each suppression that is of no use."""
    kept, used = _apply(document.suppressions, faults)
    if _UNUSED not in levels.defaults:
        return kept
    idle = [fault for one in document.suppressions for fault in _idle(document, one, used, levels)]
    return kept + _apply(document.suppressions, idle)[0]


def _apply(suppressions: list[Suppression], faults: list[Fault]) -> tuple[list[Fault], set[int]]:
    """The faults that are left, and where the names of the rules that silenced one start."""
    starts: dict[str, list[int]] = {}
    for fault in sorted(faults, key=lambda fault: fault.span[0]):
        starts.setdefault(fault.rule, []).append(fault.span[0])
    # By rule, the runs of `starts` that are covered. Many comments on one line give the same run.
    covered: set[tuple[str, int, int]] = set()
    used: set[int] = set()
    for suppression in suppressions:
        for rule in suppression.rules:
            own = starts.get(rule.text, [])
            first, last = (bisect_left(own, at) for at in suppression.covers or _EVERYWHERE)
            if first < last:
                covered.add((rule.text, first, last))
                used.add(rule.start)
    silenced = {(rule, start) for rule, first, last in covered for start in starts[rule][first:last]}
    return [fault for fault in faults if (fault.rule, fault.span[0]) not in silenced], used


def _idle(document: Document, suppression: Suppression, used: set[int], levels: Levels) -> Iterator[Fault]:
    rules = suppression.rules
    if not rules:
        help = "name the rule, as in `memlint: ignore broken-link`"
        yield Fault(
            suppression.extent, "this comment names no rule, so it silences nothing", help, rule=_UNUSED
        )
    idle = {rule.start for rule in rules if rule.start not in used and _ran(document, rule, levels)}
    for at, rule in enumerate(rules):
        if rule.text not in RULES:
            yield Fault(rule.span, unknown("rule", rule.text, RULES), subject=rule.text, rule=_UNUSED)
        elif rule.start in idle:
            if len(idle) == len(rules):
                extent = suppression.extent
            else:
                extent = (rules[at - 1].end, rule.end) if at else (rule.start, rules[1].start)
            place = "in this file" if suppression.covers is None else "here"
            message = f"there is no `{rule.text}` finding {place} to silence"
            yield Fault(rule.span, message, "delete it", rule.text, Replace(extent, ""), rule=_UNUSED)


def _ran(document: Document, rule: Text, levels: Levels) -> bool:
    """Whether the absence of a finding is a lasting fact."""
    if rule.text not in levels.defaults or rule.text == _UNUSED:
        return False
    return not RULES[rule.text].volatile and not document.opaque
