"""Comparing with a number, a size or a date: `<5`, `>=2MB`, `<2025-06`."""

import re
from datetime import date, datetime, timedelta
from math import inf, nextafter
from typing import NamedTuple

from vaulttui.search.passages import Passage
from vaulttui.search.text_tests import TextTest
from vaulttui.syntax.yaml.values import parse_date

_SIGN = re.compile(r"([<>]=?|=|)\s*(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_SIZE = re.compile(r"(\d+(?:\.\d+)?) ?(?:([kmg])i?)?b?", re.ASCII | re.IGNORECASE)
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:[-/.](\d\d?))?", re.ASCII)
_TIME = re.compile(r"[Tt ,](\d\d?):(\d\d)(?::(\d\d))?")
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_EPOCH = datetime(1970, 1, 1)


class Range(NamedTuple):
    """From `low` up to, but not including, `high`."""

    low: float
    high: float

    def beside(self, sign: str) -> "Range":
        """What is less than all of it, greater than all of it, and so on."""
        return {
            "<": Range(-inf, self.low),
            "<=": Range(-inf, self.high),
            ">": Range(self.high, inf),
            ">=": Range(self.low, inf),
        }.get(sign, self)

    def has(self, amount: float) -> bool:
        return self.low <= amount < self.high


def split_sign(text: str) -> tuple[str, str]:
    match = _SIGN.fullmatch(text.strip())
    assert match
    return match[1], match[2]


def _exactly(amount: float) -> Range:
    return Range(amount, nextafter(amount, inf))


def number_range(text: str) -> Range | None:
    if not _NUMBER.fullmatch(text.strip()):
        return None
    return _exactly(float(text))


def size_range(text: str) -> Range | None:
    size = _SIZE.fullmatch(text)
    if not size:
        return None
    return _exactly(float(size[1]) * _UNITS[(size[2] or "").lower()])


def _period(text: str) -> tuple[datetime, datetime] | None:
    """The year, month, day, minute or second that it names."""
    if day := parse_date(text):
        start = datetime.combine(day, datetime.min.time())
        if time := _TIME.search(text):
            start = start.replace(hour=int(time[1]), minute=int(time[2]), second=int(time[3] or 0))
            return start, start + timedelta(seconds=1 if time[3] else 60)
        return start, start + timedelta(days=1)
    parts = _YEAR_OR_MONTH.fullmatch(text)
    if not parts:
        return None
    year = int(parts[1])
    if not parts[2]:
        return datetime(year, 1, 1), datetime(year + 1, 1, 1)
    start = datetime(year, int(parts[2]), 1)
    return start, (start + timedelta(days=31)).replace(day=1)


def clock_range(text: str) -> Range | None:
    """In seconds on the wall clock, whatever the time zone."""
    try:
        period = _period(text)
    except (ValueError, OverflowError):
        return None
    if not period:
        return None
    start, end = period
    return Range((start - _EPOCH).total_seconds(), (end - _EPOCH).total_seconds())


def stamp_range(text: str) -> Range | None:
    """In a file's nanoseconds, for a date in the local time zone."""
    clock = clock_range(text)
    if not clock:
        return None
    return Range(_local_seconds(clock.low) * 1e9, _local_seconds(clock.high) * 1e9)


def _local_seconds(on_the_clock: float) -> float:
    moment = _EPOCH + timedelta(seconds=on_the_clock)
    if not date(1971, 1, 1) < moment.date() < date(3000, 1, 1):  # Windows knows no zone out here.
        return on_the_clock
    return moment.timestamp()


class InRange(TextTest):
    """Of a property's value. A bound such as 2025 is a number to a number, and a year to a date."""

    def __init__(self, numbers: Range | None, dates: Range | None) -> None:
        self._numbers, self._dates = numbers, dates

    def holds(self, passage: Passage) -> bool:
        if number := number_range(passage.text):
            return self._numbers is not None and self._numbers.has(number.low)
        moment = clock_range(passage.text)
        return self._dates is not None and moment is not None and self._dates.has(moment.low)
