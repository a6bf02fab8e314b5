"""Applying a document's suppressions: the one place that does, after all rules."""

import sys
from bisect import bisect_left

from memlint.model.document import Suppression
from memlint.model.finding import Fault

_EVERYWHERE = (0, sys.maxsize)


def suppress(suppressions: list[Suppression], faults: list[Fault]) -> tuple[list[Fault], set[int]]:
    """Give the faults that are left, and where the names start of the rules that silenced one."""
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
