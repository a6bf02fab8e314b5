"""Answers that were costly to work out, kept between runs."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import Raw, msgpack

from memlint.system.cache_folder import read_cached, write_cached

T = TypeVar("T")
# `--since` asks each question of two versions.
_ANSWERS_KEPT = 2
_MOST_QUESTIONS = 200_000


class Memo:
    """Each answer is kept with a stamp of all that it depends on, and is given only for the same stamp."""

    def __init__(self, file: str | None, mask: Callable[[str], str]) -> None:
        """`file` is a name in the cache folder. With None, answers last as long as this object.

        An answer from which `mask` would take a secret is not saved.
        """
        self._mask = mask
        self._file = file
        stored = read_cached(file, dict[str, list[tuple[str, Raw]]]) if file else None
        self._answers = stored if stored and len(stored) < _MOST_QUESTIONS else {}
        self._unsaved: set[str] = set()

    def get(self, question: str, stamp: str, kind: type[T]) -> T | None:
        for known, answer in self._answers.get(question, ()):
            if known == stamp:
                return msgpack.decode(answer, type=kind)
        return None

    def put(self, question: str, stamp: str, answer: object) -> None:
        others = [known for known in self._answers.get(question, ()) if known[0] != stamp]
        self._answers[question] = [(stamp, Raw(msgpack.encode(answer))), *others][:_ANSWERS_KEPT]
        if self._file:
            self._unsaved.add(question)

    def recall(self, question: str, stamp: str, kind: type[T], work_out: Callable[[], T]) -> T:
        answer = self.get(question, stamp, kind)
        if answer is None:
            answer = work_out()
            self.put(question, stamp, answer)
        return answer

    def clear(self) -> None:
        self._answers.clear()
        self._unsaved.clear()

    def save(self) -> None:
        if not (self._file and self._unsaved):
            return
        texts = {
            question: repr(
                [question, *((stamp, msgpack.decode(raw)) for stamp, raw in self._answers[question])]
            )
            for question in self._unsaved
        }
        if self._mask(everything := "\n".join(texts.values())) != everything:
            for question in (question for question, text in texts.items() if self._mask(text) != text):
                del self._answers[question]
        write_cached(self._file, self._answers)
        self._unsaved.clear()
