"""Texts that are nearly the same, found without comparing all pairs.

A text is the set of its three-word phrases. The few with the lowest hashes are its sketch, and texts
that share most phrases share most of their sketches. So an index of sketches proposes a few earlier texts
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
_TEXTS_PER_PHRASE = 8
_CANDIDATES = 2
# How far to look for phrases that are no template's. With fewer than a quarter, any of its texts matches.
_SEARCHED = 4 * _SKETCH_SIZE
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

    def add(self, position: int, phrases: Sequence[int]) -> set[int]:
        """Take in a text's sorted phrases, and return the earlier texts that may be close to it."""
        sketch = list(phrases[:_SKETCH_SIZE])
        candidates = self._candidates(sketch)
        if not self._common.isdisjoint(sketch):
            # A template's phrases would crowd out those that tell its texts apart.
            rare = list(islice(filterfalse(self._common.__contains__, phrases[:_SEARCHED]), _SKETCH_SIZE))
            candidates |= self._candidates(rare)
            sketch = list({*sketch, *rare})
        for phrase in sketch:
            holders = self._holders.get(phrase, ())
            if len(holders) == _TEXTS_PER_PHRASE:
                self._common.add(phrase)
                holders = holders[1:]
            self._holders[phrase] = (*holders, position)
        return candidates

    def _candidates(self, sketch: list[int]) -> set[int]:
        """The texts that hold the most of a sketch, if that is a quarter of it or more."""
        enough = len(sketch) / 4
        sharing = list(filter(None, map(self._holders.get, sketch)))
        if len(sharing) < enough:
            return set()
        votes = Counter(chain.from_iterable(sharing))
        if max(votes.values(), default=0) < enough:
            return set()
        return {position for position, count in votes.most_common(_CANDIDATES) if count >= enough}


def phrase_hashes(text: str) -> bytes:
    """Sorted, and packed so that they pass cheaply between processes."""
    if not text.isascii():
        text = " ".join(re.split(_UNSPACED, text))
    # Python's hash of a string changes from run to run. That of a tuple of numbers does not.
    words = list(map(crc32, text.lower().encode().translate(_UNPUNCTUATED).split()))
    return array("q", sorted(set(map(hash, zip(words, words[1:], words[2:], strict=False))))).tobytes()


def sketch_of(hashes: bytes) -> bytes:
    """Take the lowest of a text's phrase hashes. Every sketch has the same length."""
    return hashes[: 8 * _SKETCH_SIZE].ljust(8 * _SKETCH_SIZE, b"\0")


def near_duplicates(hashed: Iterable[bytes]) -> Iterator[Match]:
    """Each text that is close to an earlier one, with the closest. Ten copies give nine matches."""
    index = _SketchIndex()
    texts = [memoryview(hashes).cast("q") for hashes in hashed]
    for later, phrases in enumerate(texts):
        scores = [(similarity(phrases, texts[earlier]), earlier) for earlier in index.add(later, phrases)]
        share, earlier = max(scores, default=(0.0, 0))
        if share >= THRESHOLD:
            yield Match(earlier, later, share)


def similarity(phrases: Sequence[int], others: Sequence[int]) -> float:
    return 2 * len(set(phrases).intersection(others)) / (len(phrases) + len(others))
