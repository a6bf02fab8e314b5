"""From rules' faults to the findings that users see: severities, suppressions, ratchets and places."""

from memlint.findings.locate import locate
from memlint.findings.run_rules import judge
from memlint.findings.selection import Selection, Verdict

__all__ = ["Selection", "Verdict", "judge", "locate"]
