"""Texts that are nearly the same, found without comparing all pairs.

A text is the set of its three-word phrases. The few with the lowest hashes are its sketch, and texts
that share most phrases share most of their sketches. So an index of sketches nominates a few earlier texts
for each one, and only those are compared in full.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice
from string import punctuation
from zlib import crc32

from msgspec import Struct

THRESHOLD = 0.7
_SKETCH_SIZE = 18
# A phrase from a template is in every text. It is remembered for the latest few, which bounds the work.
_TEXTS_A_PHRASE = 8
_NOMINEES = 2
_UNPUNCTUATED = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))
# Scripts that put no space between words, so that each character counts as one.
_UNSPACED = "([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff])"


class Match(Struct, frozen=True):
    # Positions among the texts.
    earlier: int
    later: int
    # The share of their phrases that both have.
    similarity: float


class _SketchIndex:
    def __init__(self) -> None:
        self._holders: dict[int, tuple[int, ...]] = {}
        self._common: set[int] = set()

    def add(self, position: int, phrases: list[int]) -> set[int]:
        """Take in a text's sorted phrases, and return the earlier texts that may be close to it."""
        sketch = phrases[:_SKETCH_SIZE]
        nominees = self._nominees(sketch)
        if not self._common.isdisjoint(sketch):
            # A template's phrases would crowd out those that tell its texts apart.
            rare = list(islice(filterfalse(self._common.__contains__, phrases), _SKETCH_SIZE))
            nominees |= self._nominees(rare)
            sketch = list({*sketch, *rare})
        for phrase in sketch:
            holders = self._holders.get(phrase, ())
            if len(holders) == _TEXTS_A_PHRASE:
                self._common.add(phrase)
                holders = holders[1:]
            self._holders[phrase] = (*holders, position)
        return nominees

    def _nominees(self, sketch: list[int]) -> set[int]:
        """The texts that hold the most of a sketch, if that is a quarter of it or more."""
        enough = len(sketch) / 4
        sharing = list(filter(None, map(self._holders.get, sketch)))
        if len(sharing) < enough:
            return set()
        votes = Counter(chain.from_iterable(sharing))
        return {position for position, count in votes.most_common(_NOMINEES) if count >= enough}


def near_duplicates(texts: Iterable[str]) -> Iterator[Match]:
    """Each text that is close to an earlier one, with the closest. Ten copies give nine matches."""
    index = _SketchIndex()
    seen: list[Sequence[int]] = []
    for later, text in enumerate(texts):
        phrases = _phrases(text)
        in_order = sorted(phrases)
        scores = [(_similarity(phrases, seen[earlier]), earlier) for earlier in index.add(later, in_order)]
        similarity, earlier = max(scores, default=(0.0, 0))
        if similarity >= THRESHOLD:
            yield Match(earlier, later, similarity)
        seen.append(array("q", in_order))


def _phrases(text: str) -> set[int]:
    if not text.isascii():
        text = " ".join(re.split(_UNSPACED, text))
    # Python's hash of a string changes from run to run. That of a tuple of numbers does not.
    words = list(map(crc32, text.lower().encode().translate(_UNPUNCTUATED).split()))
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _similarity(phrases: set[int], others: Sequence[int]) -> float:
    return 2 * len(phrases.intersection(others)) / (len(phrases) + len(others))
