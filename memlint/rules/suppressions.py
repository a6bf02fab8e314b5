"""Whether each `memlint: ignore` comment is of use."""

from memlint.analysis.suggest import unknown
from memlint.model.document import Suppression
from memlint.model.finding import Fault
from memlint.model.fix import Replace
from memlint.rules.examples import memory
from memlint.rules.rule import Faults, SuppressionUse, suppression_rule

_COMMENT = "<!-- memlint: ignore unresolved-wikilink -->"


@suppression_rule(
    "unused-suppression",
    fix="safe",
    bad=memory("deploys", body=f"{_COMMENT}\nRun `make ship`."),
    good=memory("deploys", body=f"{_COMMENT}\nSee [[rollback]], once it is written."),
)
def unused_suppression(use: SuppressionUse) -> Faults:
    """A `memlint: ignore` comment silences nothing, or names no known rule.

    Left in place, it would hide the next real finding there. It is reported only if its rule ran, and never
    for a rule that depends on the date or on git. The fix deletes it, unless the rule's name is unknown.
    A reason that it gives stays, as a plain comment.
    """
    for suppression in use.document.suppressions:
        yield from _unused(suppression, use)


def _unused(suppression: Suppression, use: SuppressionUse) -> Faults:
    rules = suppression.rules
    if not rules:
        help = "name the rule, as in `memlint: ignore broken-link`"
        yield Fault(suppression.extent, "this comment names no rule, so it silences nothing", help)
    settled = () if use.document.opaque else use.settled
    idle = {rule.start for rule in rules if rule.start not in use.used and rule.text in settled}
    for at, rule in enumerate(rules):
        if rule.text not in use.known:
            yield Fault(rule.span, unknown("rule", rule.text, use.known), subject=rule.text)
        elif rule.start in idle:
            if len(idle) == len(rules):
                extent = suppression.extent
            else:
                extent = (rules[at - 1].end, rule.end) if at else (rule.start, rules[1].start)
            place = "in this file" if suppression.covers is None else "here"
            message = f"there is no `{rule.text}` finding {place} to silence"
            yield Fault(rule.span, message, "delete it", rule.text, (Replace(extent, ""),))
