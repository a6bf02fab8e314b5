"""Applying a document's suppressions: the one place that does, after all rules."""

from bisect import bisect_left
from collections.abc import Iterator

from memlint.findings.verdict import Levels
from memlint.model.document import Document, Suppression
from memlint.model.finding import Fault
from memlint.model.fix import Replace
from memlint.model.syntax import Text
from memlint.rules import RULES
from memlint.store.config import unknown

_UNUSED = "unused-suppression"


def suppress(document: Document, faults: list[Fault], levels: Levels) -> list[Fault]:
    """The faults that no suppression covers, and one more for each suppression that is of no use."""
    kept, used = _apply(document.suppressions, faults)
    if _UNUSED not in levels.defaults:
        return kept
    idle = [fault for one in document.suppressions for fault in _idle(document, one, used, levels)]
    return kept + _apply(document.suppressions, idle)[0]


def _apply(suppressions: list[Suppression], faults: list[Fault]) -> tuple[list[Fault], set[int]]:
    """The faults that are left, and where the names of the rules that silenced one start."""
    faults = sorted(faults, key=lambda fault: fault.span[0])
    present = {fault.rule for fault in faults}
    whole_file: set[str] = set()
    silenced: set[int] = set()
    used: set[int] = set()
    for suppression in suppressions:
        for rule in (rule for rule in suppression.rules if rule.text in present):
            if suppression.covers is None:
                whole_file.add(rule.text)
                used.add(rule.start)
                continue
            first, last = (
                bisect_left(faults, at, key=lambda fault: fault.span[0]) for at in suppression.covers
            )
            if covered := [at for at in range(first, last) if faults[at].rule == rule.text]:
                silenced.update(covered)
                used.add(rule.start)
    return [
        fault for at, fault in enumerate(faults) if at not in silenced and fault.rule not in whole_file
    ], used


def _idle(document: Document, suppression: Suppression, used: set[int], levels: Levels) -> Iterator[Fault]:
    rules = suppression.rules
    if not rules:
        help = "name the rule, as in `memlint: ignore broken-link`"
        yield Fault(
            suppression.extent, "this comment names no rule, so it silences nothing", help, rule=_UNUSED
        )
    idle = [rule for rule in rules if rule.start not in used and _ran(document, rule, levels)]
    for at, rule in enumerate(rules):
        if rule.text not in RULES:
            yield Fault(rule.span, unknown("rule", rule.text, RULES), subject=rule.text, rule=_UNUSED)
        elif rule in idle:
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
