"""What stays of a finding when lines move and days pass."""

from memlint.model.finding import Fault
from memlint.system.paths import relative

# A path from the root, a rule and a subject.
Identity = tuple[str, str, str]


def identity_of(path: str, root: str, fault: Fault) -> Identity:
    return relative(path, root), fault.rule, fault.subject
