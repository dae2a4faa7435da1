"""Compare with a number, a size or a date: `<5`, `>=2MB`, `<2025-06`."""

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
_YEAR_OR_MONTH = re.compile(r"(?P<year>\d{4})(?:[-/.](?P<month>\d\d?))?", re.ASCII)
_TIME = re.compile(r"[Tt ,](\d\d?):(\d\d)(?::(\d\d))?")
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_EPOCH = datetime(1970, 1, 1)


class Range(NamedTuple):
    """Cover the amounts from `low` up to, but not including, `high`."""

    low: float
    high: float

    def for_sign(self, sign: str) -> "Range":
        """Give the range that a sign before this one means: for `<`, all that is below it, and so on."""
        return {
            "<": Range(-inf, self.low),
            "<=": Range(-inf, self.high),
            ">": Range(self.high, inf),
            ">=": Range(self.low, inf),
        }.get(sign, self)

    def has(self, amount: float) -> bool:
        """Tell whether an amount lies in the range: at least `low`, and less than `high`."""
        return self.low <= amount < self.high


def split_sign(text: str) -> tuple[str, str]:
    """Split a comparison into its sign, which may be empty, and its amount."""
    match = _SIGN.fullmatch(text.strip())
    assert match
    sign, amount = match.groups()
    return sign, amount


def _exactly(amount: float) -> Range:
    """Make the range that holds this one number and no other."""
    return Range(amount, nextafter(amount, inf))


def number_range(text: str) -> Range | None:
    """Read a number as the range that holds only it, or give None if it is none."""
    if not _NUMBER.fullmatch(text.strip()):
        return None
    return _exactly(float(text))


def size_range(text: str) -> Range | None:
    """Read a size such as `2MB` as the range that holds only that many bytes, or give None if it is none."""
    size = _SIZE.fullmatch(text)
    if not size:
        return None
    amount, unit = size.groups("")
    return _exactly(float(amount) * _UNITS[unit.lower()])


def _period(text: str) -> tuple[datetime, datetime] | None:
    """Give the start and end of the year, month, day, minute or second that a text names."""
    if day := parse_date(text):
        start = datetime.combine(day, datetime.min.time())
        if time := _TIME.search(text):
            hour, minute, second = time.groups()
            start = start.replace(hour=int(hour), minute=int(minute), second=int(second or 0))
            return start, start + timedelta(seconds=1 if second else 60)
        return start, start + timedelta(days=1)
    parts = _YEAR_OR_MONTH.fullmatch(text)
    if not parts:
        return None
    year, month = int(parts["year"]), parts["month"]
    if not month:
        return datetime(year, 1, 1), datetime(year + 1, 1, 1)
    start = datetime(year, int(month), 1)
    return start, (start + timedelta(days=31)).replace(day=1)


def clock_range(text: str) -> Range | None:
    """Read a date or a time as a range of seconds on the wall clock, whatever the time zone."""
    try:
        period = _period(text)
    except (ValueError, OverflowError):
        return None
    if not period:
        return None
    start, end = period
    return Range((start - _EPOCH).total_seconds(), (end - _EPOCH).total_seconds())


def stamp_range(text: str) -> Range | None:
    """Read a date or a time of the local time zone as a range of a file's nanoseconds."""
    clock = clock_range(text)
    if not clock:
        return None
    return Range(_local_seconds(clock.low) * 1e9, _local_seconds(clock.high) * 1e9)


def _local_seconds(on_the_clock: float) -> float:
    """Turn seconds on the wall clock into a timestamp, by the local time zone."""
    moment = _EPOCH + timedelta(seconds=on_the_clock)
    if not date(1971, 1, 1) < moment.date() < date(3000, 1, 1):  # Windows knows no zone out here.
        return on_the_clock
    return moment.timestamp()


class InRange(TextTest):
    """Test that a property's value is in a range.

    A bound such as 2025 is a number to a number, and a year to a date.
    """

    def __init__(self, numbers: Range | None, dates: Range | None) -> None:
        self._numbers, self._dates = numbers, dates

    def holds(self, passage: Passage) -> bool:
        """Tell whether the text is a number in the range of numbers, or a date in the range of dates."""
        if number := number_range(passage.text):
            return self._numbers is not None and self._numbers.has(number.low)
        moment = clock_range(passage.text)
        return self._dates is not None and moment is not None and self._dates.has(moment.low)
