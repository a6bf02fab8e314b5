"""Find what a text may cite of the code: paths, lines and symbols.

This goes by shape alone, and so finds too much. Git's history later tells which of them the code once had.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct

from memlint.parse.fences import body_of

Kind = Literal["path", "line", "symbol"]
_PATH_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./@+~-"
_LONGEST = 250
_LINES = r"(?::|#L)\d{1,7}(?:[-–]L?\d{1,7})?(?:,\d{1,7}(?:[-–]\d{1,7})?){0,9}(?!\w)"


class Citation(Struct, gc=False):
    kind: Kind
    # `src/feed.py`, `src/feed.py:12-20`, `parse_feed`, `npm run build` or `make test`.
    text: str
    start: int
    end: int


class _Patterns:
    """Compiled on first use, since a cached run needs none."""

    def __init__(self) -> None:
        # It opens with a literal, which the engine finds many times faster than the start of a word.
        self.extension = re.compile(rf"(\.[A-Za-z][\w./@+-]*(?<![.-]))({_LINES})?", re.ASCII).finditer
        self.code_span = re.compile(rf"`(?<!``)`?+ ?([^`\n]{{1,{_LONGEST}}}?) ?``?").finditer
        self.whole_path = re.compile(
            rf"([\w.@+()\[\]-]*+(?:/[\w.@+()\[\] /-]*+)?)(?:({_LINES})(?::\d+)?|(?:::?|#)(.*))?"
        ).fullmatch
        self.name = re.compile(
            r"(?:\$\{?|@|export )?(?:[A-Za-z_]\w*+(?:\.|::|#|->))*+([A-Za-z_]\w{2,}+)\}?(\(.*\)|=\S*| = .*)?"
        ).fullmatch
        self.task = re.compile(
            r"(?<![\w-])(?:(?:npm|pnpm|yarn|bun) run|(make)) (\w[\w:.-]*+)(?<![.:])(?![=/*<{])"
        ).finditer
        self.link_target = re.compile(r"\]\([^)\n]{0,500}\)|\[\[[^\]\n]{0,500}\]\]|\]:[ \t]*\S+").sub


_patterns = cache(_Patterns)


def find_citations(text: str, start: int = 0) -> Iterator[Citation]:
    """Yield what the text may cite.

    Each line is read by itself, so the lines that a commit added can be read without the rest.
    """
    patterns = _patterns()
    taken = set()
    for span in patterns.code_span(text, start):
        for citation in _in_code_span(text, *span.span(1), patterns):
            taken.add(citation.end)
            yield citation
    for found in patterns.extension(text, start):
        at, end = found.span(1)
        if end in taken:
            continue
        before = text[max(at - _LONGEST, start) : at]
        at -= len(before) - len(before.rstrip(_PATH_CHARACTERS))
        path = text[at:end]
        if "." in path[path.rfind("/") + 1 :] and not path.startswith("//") and text[at - 1 : at] != "\\":
            yield Citation("path", path, at, end)
            if found[2]:
                yield Citation("line", path + found[2], at, found.end())


def _in_code_span(text: str, start: int, end: int, patterns: _Patterns) -> Iterator[Citation]:
    whole = patterns.whole_path(text, start, end)
    if whole and ("/" in (path := whole[1]).strip("/") or ("." in path and path[-1] not in "/)")):
        yield Citation("path", path, start, whole.end(1))
        if whole[2]:
            yield Citation("line", path + whole[2], start, whole.end(2))
        elif whole[3]:
            start = whole.start(3)
    if name := patterns.name(text, start, end):
        # A plain word is a name only when it is called.
        if "_" in name[1].strip("_") or not name[1].islower() or text.startswith("(", name.end(1)):
            yield Citation("symbol", name[1], *name.span(1))
    elif " " in text[start:end]:
        for task in patterns.task(text, start, end):
            yield Citation("symbol", f"{task[1] or 'npm run'} {task[2]}", *task.span())


def split_lines(citation: str) -> tuple[str, str]:
    """Split `src/feed.py:12-20` into `src/feed.py` and `:12-20`."""
    at = max(citation.rfind(":"), citation.rfind("#"))
    return citation[:at], citation[at:]


def statements(text: str) -> list[str]:
    """List what a memory says, line by line: its body without link targets, cited paths and spacing."""
    body = _patterns().link_target("", body_of(text))
    kept, at = [], 0
    for start, end in sorted((one.start, one.end) for one in find_citations(body) if one.kind != "symbol"):
        kept.append(body[at:start])
        at = max(at, end)
    # A fix may turn a literal backslash-n into a line break, or a link into its label.
    lines = "".join([*kept, body[at:]]).replace("\\n", "\n").replace("[", "").splitlines()
    return [words for line in lines if (words := "".join(line.split()))]
