"""What the formats for CI systems have in common."""

from memlint.model.finding import Finding


def described(finding: Finding) -> str:
    """The message and its advice, for a format that has one place for both."""
    return f"{finding.message}\nhelp: {finding.help}" if finding.help else finding.message
