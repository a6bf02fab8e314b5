"""The rule about suppressions. `findings.suppress` finds its faults, after all other rules have run."""

from memlint.rules.examples import memory
from memlint.rules.rule import WARNING, declare, everywhere

_COMMENT = "<!-- memlint: ignore unresolved-wikilink -->"

declare(
    "unused-suppression",
    """A `memlint: ignore` comment silences nothing, or names no known rule.

    Left in place, it would hide the next real finding there. It is reported only if its rule ran, and never
    for a rule that depends on the date or on git. The fix deletes it, unless the rule's name is unknown.
    """,
    severities=everywhere(WARNING),
    fix="safe",
    bad=memory("deploys", body=f"{_COMMENT}\nRun `make ship`."),
    good=memory("deploys", body=f"{_COMMENT}\nSee [[rollback]], once it is written."),
)
