"""What the formats for CI systems have in common."""

from collections.abc import Iterable

from memlint.model.finding import SEVERITIES, Finding


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def described(finding: Finding) -> str:
    """The message and its advice, for a format that has one place for both."""
    return f"{finding.message}\nhelp: {finding.help}" if finding.help else finding.message
