"""Did you mean…?"""

from bisect import bisect_left
from collections.abc import Iterable

from memlint.parse.quoting import listing, quoted

# Beyond this many names, a word is compared only with those that start or end most like it. That keeps a
# store in which every link dangles from taking quadratic time.
_COMPARE_ALL = 64
_NEIGHBOURS = 6
_ALIKE = 0.6
_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789"


class Suggester:
    def __init__(self, names: Iterable[str]) -> None:
        self._spelled = {name.lower(): name for name in names}
        self._forwards = sorted(self._spelled)
        self._backwards = sorted(name[::-1] for name in self._forwards)
        self._found: dict[str, str | None] = {}

    def nearest(self, word: str) -> str | None:
        if word not in self._found:
            self._found[word] = self._search(word.lower())
        return self._found[word]

    def hint(self, word: str) -> str | None:
        near = self.nearest(word)
        return f"did you mean {quoted(near)}?" if near else None

    def _search(self, word: str) -> str | None:
        from rapidfuzz.distance import OSA, Prefix
        from rapidfuzz.process import extractOne

        names = self._forwards
        if len(names) > _COMPARE_ALL:
            names = _around(names, word) + [name[::-1] for name in _around(self._backwards, word[::-1])]
        best = extractOne(word[:200], names, scorer=OSA.normalized_similarity, score_cutoff=_ALIKE)
        if best is None:
            return None
        # A shared folder or prefix makes any two alike: `reference_a` is no misspelling of `reference_b`.
        shared = len(word[: Prefix.similarity(word, best[0])].rstrip(_LETTERS))
        rest = OSA.normalized_similarity(word[shared:200], best[0][shared:])
        return self._spelled[best[0]] if rest >= _ALIKE else None


def _around(ordered: list[str], word: str) -> list[str]:
    at = bisect_left(ordered, word)
    return ordered[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]


def did_you_mean(word: str, names: Iterable[str]) -> str | None:
    return Suggester(names).hint(word)


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """Word a message for a name that is none of `known`, with the nearest that is."""
    names = list(known)
    choice = (
        "`memlint rule` lists them" if kind == "rule" else f"use {listing([quoted(n) for n in names], 'or')}"
    )
    return f"unknown {kind} {quoted(word)}: {did_you_mean(word, names) or choice}"
