"""The work on one file: read it, run the file rules, and keep the compact record."""

from collections.abc import Callable
from functools import cache

from memlint.dialects.dialect import Profile
from memlint.dialects.reading import read_file
from memlint.dialects.roles import role_of
from memlint.model.document import Document
from memlint.model.finding import Fault
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.links import is_markdown
from memlint.rules import RULES
from memlint.rules.rule import FileCheck
from memlint.system.reading import UnreadableError


def examine(path: str, read: Callable[[], bytes], profile: Profile) -> Document:
    """Every rule runs, whatever is selected, so that the result can be cached."""
    try:
        file = read_file(path, read(), profile)
    except UnreadableError as error:
        return unreadable(path, str(error))
    document = file.document
    has_fields = file.frontmatter is not None and file.frontmatter.root is not None
    for rule, check in _checks(profile.dialect, document.role == "memory", has_fields):
        for fault in check(file):
            fault.rule = rule
            document.faults.append(fault)
    return document


def unreadable(path: str, reason: str) -> Document:
    is_file = is_markdown(path)
    fault = Fault(WHOLE_FILE, f"the {'file' if is_file else 'folder'} {reason}", rule="unreadable-file")
    return Document(path, role=role_of(path, True) if is_file else "exempt", opaque=True, faults=[fault])


@cache
def _checks(dialect: str, is_memory: bool, has_fields: bool) -> list[tuple[str, FileCheck]]:
    applies = {"file": True, "memory": is_memory, "fields": is_memory and has_fields}
    return [
        (rule.id, rule.check_file)
        for rule in RULES.values()
        if rule.check_file and dialect in rule.severities and applies[rule.scope]
    ]
