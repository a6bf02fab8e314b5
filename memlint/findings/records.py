"""The result of `schema validate`, whose records file belongs to no store."""

from msgspec.structs import replace

from memlint.config.files import find_config
from memlint.dialects.levels import RECORDS
from memlint.findings.identity import identity_of
from memlint.findings.locate import Locator
from memlint.findings.selection import Selection
from memlint.model.finding import Fault, Result
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, shown, working_folder


def records_result(path: str, text: str, faults: list[Fault]) -> Result:
    """`text` has its secrets masked."""
    path = absolute(path)
    top = git_root(parent(path))
    found, root = find_config(parent(path), top), top or working_folder()
    levels = Selection().levels(RECORDS, found.config)
    locator = Locator(lambda _: text)
    findings = [
        locator.finding(
            replace(fault, severity=levels[fault.rule]),
            path,
            root,
            root,
            identity_of(path, root, fault),
            None,
        )
        for fault in sorted(faults, key=lambda fault: (fault.span[0], fault.rule))
        if fault.rule in levels
    ]
    return Result(
        [], findings, [shown(path)], rules={one.rule: found.rules[one.rule].text for one in findings}
    )
