"""From reports to findings: lines, columns, source lines and fingerprints."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate

from memlint.findings.selection import Identity, Report
from memlint.model.finding import Finding, Related
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.secrets import mask
from memlint.rules import RULES
from memlint.system.paths import printable, relative, shown

_EXCERPT = 160
_BEFORE = 40


class _Source:
    def __init__(self, path: str, text: str) -> None:
        self.shown = mask(shown(path))
        self._lines = text.split("\n")
        self._starts = list(accumulate([len(line) + 1 for line in self._lines[:-1]], initial=0))

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def excerpt(self, line: int, column: int) -> tuple[str, int]:
        text = self._lines[line - 1]
        start = max(column - 1 - _BEFORE, 0) if len(text) > _EXCERPT and column > _EXCERPT - _BEFORE else 0
        return text[start : start + _EXCERPT].rstrip(), start + 1


def locate(reports: Iterable[Report], text_of: Callable[[str], str]) -> list[Finding]:
    """`text_of` gives a file's text, with secrets masked. Reports on one file should come together."""
    source_of = lru_cache(maxsize=256)(lambda path: _Source(path, text_of(path)))
    from_root = lru_cache(maxsize=1)(lambda path, root: mask(printable(relative(path, root))))
    seen: dict[Identity, int] = {}
    findings = []
    for report in reports:
        fault, identity = report.fault, report.identity
        source = source_of(report.path)
        line, column = source.place(fault.span[0])
        end = source.place(fault.span[1]) if fault.span[1] > fault.span[0] else (line, column + 1)
        excerpt, excerpt_column = source.excerpt(line, column) if fault.span != WHOLE_FILE else ("", 1)
        related: tuple[Related, ...] = ()
        if pointer := fault.related:
            other = source_of(f"{report.folder}/{pointer.path}") if pointer.path else source
            related = (Related(other.shown, *other.place(pointer.span[0]), pointer.message),)
        occurrence = seen[identity] = seen.get(identity, 0) + 1
        findings.append(
            Finding(
                fault.rule,
                report.severity,
                source.shown,
                line,
                column,
                *end,
                printable(fault.message),
                fault.help and printable(fault.help),
                related,
                RULES[fault.rule].fix if fault.fix else None,
                from_root(report.path, report.root),
                sha256(ascii((*identity, occurrence)).encode()).hexdigest()[:32],
                excerpt,
                excerpt_column,
            )
        )
    findings.sort(key=lambda finding: finding.path)
    return findings
