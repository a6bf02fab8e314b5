"""The result of `schema validate`, whose records file belongs to no store."""

from msgspec.structs import replace

from memlint.config.files import find_config
from memlint.dialects.levels import RECORDS
from memlint.findings.identity import identity_of
from memlint.findings.locate import Locator
from memlint.findings.selection import Selection
from memlint.model.finding import Result
from memlint.parse.secret_lines import SecretLines, unquoted
from memlint.parse.source import source_text
from memlint.schema.records.check import Records
from memlint.system.git import git_root
from memlint.system.paths import absolute, parent, shown, working_folder


def records_result(path: str, text: str, records: Records) -> Result:
    """Run the rules for records on the file at `path`, which holds `text`."""
    path = absolute(path)
    top = git_root(parent(path))
    found, root = find_config(parent(path), top), top or working_folder()
    levels = Selection().levels(RECORDS, found.config)
    faults = [
        replace(fault, rule=rule.id, severity=levels[rule.id])
        for rule in map(found.rules.__getitem__, levels)
        for fault in (rule.check_records or rule.check)(records)
    ]
    # Masking comes after the rules, since two keys may differ only in a secret.
    source = source_text(text.encode()) if faults else ("", [])
    locator, secret_lines = Locator(lambda _: source), SecretLines(*source).spans
    findings = [
        locator.finding(unquoted(fault, secret_lines), path, root, root, identity_of(path, root, fault), None)
        for fault in sorted(faults, key=lambda fault: (fault.span[0], fault.rule))
    ]
    return Result(
        [], findings, [shown(path)], rules={one.rule: found.rules[one.rule].text for one in findings}
    )
