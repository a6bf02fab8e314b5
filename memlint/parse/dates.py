"""Dates as people write them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

from msgspec import Struct

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_ZONE = r"(?:[A-Z]{1,4})?(?:[+-]\d\d?:?\d{0,2})?"
_TIME = rf"(?:(?:T|,?\s+(?:at\s+)?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?\s*+(?:[AP]M)?\s*+{_ZONE})?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_SPELLINGS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d{1,2})(?P=mark)(?P<day>\d{1,2})",
    rf"{_WEEKDAY}(?P<month>[a-z]+)\.?\s+{_DAY},?\s+(?P<year>\d{{4}})",
    rf"{_WEEKDAY}{_DAY}[\s-]+(?P<month>[a-z]+)\.?,?[\s-]+(?P<year>\d{{4}})",
    r"(?P<year>\d{4})年(?P<month>\d{1,2})月(?P<day>\d{1,2})日",
    # With the year last, only a day past the 12th says which is which.
    r"(?P<day>1[3-9]|[23]\d)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
    r"(?P<month>\d\d?)[-/.](?P<day>1[3-9]|[23]\d)[-/.](?P<year>\d{4})",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
)


class ParsedDate(Struct, frozen=True):
    """A date in ISO form and as an ordinal, or why the text is none."""

    iso: str | None = None
    day: int | None = None
    problem: str = ""


@lru_cache(maxsize=8192)
def read_date(text: str) -> ParsedDate:
    text = text.strip()
    if len(text) == 10 and text[4] == text[7] == "-":
        with suppress(ValueError):
            return ParsedDate(text, date.fromisoformat(text).toordinal())
    for spelling in _SPELLINGS:
        if match := re.fullmatch(spelling + _TIME, text, re.IGNORECASE | re.ASCII):
            try:
                day = date(int(match["year"]), _month(match["month"]), int(match["day"]))
            except ValueError:
                return ParsedDate(problem="the calendar has no such day")
            return ParsedDate(day.isoformat(), day.toordinal())
    if re.match(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}\b", text):
        return ParsedDate(
            problem="with the year last it is ambiguous whether the day or the month comes first"
        )
    if re.fullmatch(r"\d{4}(?:[-/.]\d{1,2})?", text):
        return ParsedDate(problem="it names no day")
    return ParsedDate(problem="it does not read as one")


def read_time(text: str) -> int | None:
    """Read a date as seconds since 1970. Without a time it means midnight, and without a zone, UTC."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        if (day := read_date(text).day) is None:
            return None
        moment = datetime.fromordinal(day)
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _month(text: str) -> int:
    if text.isdigit():
        return int(text)
    spelled = text.lower()
    return next((n for n, name in enumerate(_MONTHS, 1) if len(spelled) >= 3 and name.startswith(spelled)), 0)
