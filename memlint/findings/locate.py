"""From faults to findings: lines, columns, source lines and fingerprints."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate

from memlint.findings.identity import Identity, identity_of
from memlint.findings.run_rules import StoreFault, rules_of
from memlint.model.document import Document
from memlint.model.finding import Fault, Finding, Related, Safety
from memlint.model.fix import Unfixable
from memlint.model.syntax import WHOLE_FILE
from memlint.parse.secret_lines import SecretLines, touches
from memlint.parse.secrets import Secret, mask
from memlint.system.paths import printable, relative, shown
from memlint.workspace.workspace import Workspace

_EXCERPT = 160
_BEFORE = 40


class _Source:
    def __init__(self, path: str, text: str, secrets: list[Secret]) -> None:
        self._secret_lines = SecretLines(text, secrets).spans
        self.shown = mask(shown(path))
        self._lines = text.split("\n")
        self._starts = list(accumulate([len(line) + 1 for line in self._lines[:-1]], initial=0))

    def place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def excerpt(self, line: int, column: int) -> tuple[str, int]:
        if self._secret_lines and touches(self._secret_lines, (self._starts[line - 1],) * 2):
            return "", 1
        text = self._lines[line - 1]
        start = max(column - 1 - _BEFORE, 0) if len(text) > _EXCERPT and column > _EXCERPT - _BEFORE else 0
        return text[start : start + _EXCERPT].rstrip(), start + 1


class Locator:
    """Makes findings. Those on one file should be asked for together."""

    def __init__(self, source_of: Callable[[str], tuple[str, list[Secret]]]) -> None:
        """`source_of` gives a file's masked text, and its secrets."""
        self._source_of = lru_cache(maxsize=256)(lambda path: _Source(path, *source_of(path)))
        self._from_root = lru_cache(maxsize=1)(lambda path, root: mask(printable(relative(path, root))))
        self._seen: Counter[Identity] = Counter()

    def finding(
        self, fault: Fault, path: str, folder: str, root: str, identity: Identity, fix: Safety | None
    ) -> Finding:
        """Make a finding of a fault.

        `path` is the file's, and `folder` is where the path of a related file starts.
        """
        source = self._source_of(path)
        line, column = source.place(fault.span[0])
        end = source.place(fault.span[1]) if fault.span[1] > fault.span[0] else (line, column + 1)
        excerpt, excerpt_column = source.excerpt(line, column) if fault.span != WHOLE_FILE else ("", 1)
        related: tuple[Related, ...] = ()
        if pointer := fault.related:
            other = self._source_of(f"{folder}/{pointer.path}") if pointer.path else source
            related = (Related(other.shown, *other.place(pointer.span[0]), pointer.message),)
        self._seen[identity] += 1
        return Finding(
            fault.rule,
            fault.severity or "error",
            source.shown,
            line,
            column,
            *end,
            printable(fault.message),
            fault.help and printable(fault.help),
            related,
            fix if fault.edits and not isinstance(fault.edits[0], Unfixable) else None,
            self._from_root(path, root),
            sha256(ascii((*identity, self._seen[identity])).encode()).hexdigest()[:32],
            excerpt,
            excerpt_column,
            path,
            fault.span,
            fault.subject,
            fault.edits,
            fault.cause,
        )


def locate(workspace: Workspace, faults: Iterable[StoreFault]) -> list[Finding]:
    documents: dict[str, Document] = {}
    locator = Locator(lambda path: workspace.source(path, documents.get(path)))
    findings = []
    for view, document, fault in faults:
        store, rule = view.store, rules_of(workspace, view)[fault.rule]
        path = store.path_of(document)
        documents[path] = document
        identity = identity_of(store.path if rule.once_a_store else path, store.root, fault)
        findings.append(locator.finding(fault, path, store.path, store.root, identity, rule.fix))
    findings.sort(key=lambda finding: finding.path)
    return findings
