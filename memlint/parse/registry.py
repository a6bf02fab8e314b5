"""A registry's values: a table's first column below its header, or the first term of each list item."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memlint.parse.fences import find_fences

_ITEM = r"[ \t]*(?:[-*+]|[0-9]+[.)])[ \t]+(?:\[[ xX]\][ \t]+)?(\S.*)"
_HEADER_RULE = r"[ \t]*+\|?[ \t]*+:?-++:?[ \t]*+\|[-:| \t]*"
_MARKED = r"[*_]*`([^`]+)`|\*\*(.+?)\*\*|__(.+?)__|\*([^*]+)\*|\[\[?([^\]|]+)|\"([^\"]+)\""
_DESCRIPTION = r"[:：](?:\s|$)|：|\s[-=#→]+>?\s|[—–]|\s?[(（]|\t|\s\s"


def read_registry(text: str) -> tuple[str, ...]:
    """Reads lines, not Markdown: a blank row would end a table, and lose the values after it."""
    fences = find_fences(text)
    body = (text[fences.body_start :] if fences and fences.closed else text).replace("\xa0", " ")
    lines = list(_outside_code(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", body).splitlines()))
    terms = []
    in_table = False
    for line, following in pairwise([*lines, ""]):
        if re.fullmatch(_HEADER_RULE, line) or ("|" in line and re.fullmatch(_HEADER_RULE, following)):
            in_table = True
        elif item := re.fullmatch(_ITEM, line):
            terms.append(_term(item[1]))
        elif in_table and "|" in line:
            terms.append(_term(line.strip().removeprefix("|").partition("|")[0].strip()))
        elif line.strip():
            in_table = False
    return tuple(dict.fromkeys(filter(None, terms)))


def _outside_code(lines: list[str]) -> Iterator[str]:
    fenced = False
    for line in lines:
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced:
            yield line


def _term(entry: str) -> str:
    if marked := re.match(_MARKED, entry):
        return marked[marked.lastindex or 0].strip().rstrip(":：")
    return re.sub(r"\\([^\w\s]|_)", r"\1", re.split(_DESCRIPTION, entry, maxsplit=1)[0].strip())
