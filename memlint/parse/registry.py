"""A registry's values: a table's first column below its header, or the first term of each list item."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memlint.parse.fences import body_of
from memlint.parse.secrets import MASK

_ITEM = r"[ \t]*(?:[-*+]|[0-9]+[.)])[ \t]+(?:\[[ xX]\][ \t]+)?(\S.*)"
_HEADER_RULE = r"[ \t]*+\|?[ \t]*+:?-++:?[ \t]*+\|[-:| \t]*"
_MARKED = r"[*_]*`([^`]+)`|\*\*(.+?)\*\*|__(.+?)__|\*([^*]+)\*|\[\[?([^\]|]+)|\"([^\"]+)\""
_DESCRIPTION = r"[:：](?:\s|$)|：|\s[-=#→]+>?\s|[—–]|\s?[(（]|\t|\s\s|\s`?@\w"
# A GitHub user or team, and no part of an address.
_HANDLE = r"(?<![^\s|,;:(\[`*_：（])@[A-Za-z0-9](?:[\w-]*[A-Za-z0-9])?(?:/[\w.-]*[A-Za-z0-9])?"


def read_registry(text: str) -> tuple[str, ...]:
    return tuple(read_handles(text))


def read_handles(text: str) -> dict[str, tuple[str, ...]]:
    """Read each value, with the `@handles` on its row.

    This reads lines, not Markdown: a blank row would end a table, and lose the values after it.
    """
    body = body_of(text).replace("\xa0", " ")
    lines = list(_outside_code(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", body).splitlines()))
    rows = []
    in_table = False
    for line, following in pairwise([*lines, ""]):
        if re.fullmatch(_HEADER_RULE, line) or ("|" in line and re.fullmatch(_HEADER_RULE, following)):
            in_table = True
        elif item := re.fullmatch(_ITEM, line):
            rows.append((_term(item[1]), line))
        elif in_table and "|" in line:
            rows.append((_term(line.strip().removeprefix("|").partition("|")[0].strip()), line))
        elif line.strip():
            in_table = False
    handles: dict[str, tuple[str, ...]] = {}
    for term, row in rows:
        if term and MASK not in term:
            found = re.findall(_HANDLE, row.replace("\\_", "_")) if "@" in row else []
            handles[term] = tuple(dict.fromkeys([*handles.get(term, ()), *found]))
    return handles


def _outside_code(lines: list[str]) -> Iterator[str]:
    fenced = False
    for line in lines:
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced:
            yield line


def _term(entry: str) -> str:
    if entry.replace("-", "").isalnum():
        return entry
    if marked := re.match(_MARKED, entry):
        return marked[marked.lastindex or 0].strip().rstrip(":：")
    return re.sub(r"\\([^\w\s]|_)", r"\1", re.split(_DESCRIPTION, entry, maxsplit=1)[0].strip())
