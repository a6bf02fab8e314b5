"""The baseline file."""

import os
import posixpath
from collections import Counter
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from memlint.findings.identity import Identity
from memlint.findings.selection import Selection
from memlint.model.errors import MemlintError
from memlint.parse.secret_lines import withhold
from memlint.parse.secrets import mask
from memlint.system.paths import join, shown, within
from memlint.system.reading import MIB, read_text
from memlint.workspace.workspace import Workspace

FORMAT_VERSION = 1
_MAX_SIZE = 256 * MIB
_REMEDY = "restore it from git, or write it again with --write-baseline"


class _Entry(Struct, omit_defaults=True):
    path: str
    rule: str
    subject: str = ""
    count: Annotated[int, Meta(ge=1)] = 1


class _Versioned(Struct):
    version: int


class _Baseline(_Versioned):
    findings: list[_Entry]


def baseline_text(known: Counter[Identity]) -> str:
    """Write a baseline. One finding a line, in order, so that a change to it reads well in review."""
    entries = (_Entry(*identity, count) for identity, count in sorted(known.items()))
    lines = ",\n".join(
        f"    {msgspec.json.format(msgspec.json.encode(entry), indent=0).decode()}" for entry in entries
    )
    return f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [\n{lines}{lines and chr(10)}  ]\n}}\n'


def unchecked(path: str, workspace: Workspace, selection: Selection) -> Counter[Identity]:
    """What the baseline at `path` knows of other files and other rules, which this run must not erase."""
    known = read_baseline(path)

    def was_checked(file: str, rule: str) -> bool:
        place = posixpath.normpath(join(workspace.root, file))
        selected = (rule in selection.select or not selection.select) and rule not in selection.ignore
        return selected and any(within(place, target) for target in workspace.targets)

    return Counter({entry: count for entry, count in known.items() if not was_checked(*entry[:2])})


def read_baseline(path: str) -> Counter[Identity]:
    if not os.path.lexists(path):
        raise MemlintError(f"there is no baseline {shown(path)}: write one with --write-baseline")
    text = read_text(path, _MAX_SIZE)
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
        if version != FORMAT_VERSION:
            raise MemlintError(
                f"{shown(path)} is a baseline of version {version}: upgrade memlint, or {_REMEDY}"
            )
        entries = msgspec.json.decode(text, type=_Baseline).findings
    except (msgspec.DecodeError, RecursionError) as error:
        cause = "it has a merge conflict" if "\n<<<<<<<" in text else error
        raise MemlintError(f"the baseline {shown(path)} is damaged ({cause}): {_REMEDY}") from None
    known: Counter[Identity] = Counter()
    for entry in entries:
        known[entry.path, entry.rule, withhold(mask(entry.subject))] += entry.count
    return known
