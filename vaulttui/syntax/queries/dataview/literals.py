"""Decode Dataview's date, duration and link literals."""

import re

from vaulttui.common.text import decode
from vaulttui.syntax.queries.expressions import (
    DateLiteral,
    DurationLiteral,
    DurationPart,
    DurationUnit,
    LinkLiteral,
    RelativeDateLiteral,
)

_SHORT_DATE_NAMES = {
    "sow": "start-of-week",
    "eow": "end-of-week",
    "som": "start-of-month",
    "eom": "end-of-month",
    "soy": "start-of-year",
    "eoy": "end-of-year",
}
_RELATIVE_DATE = re.compile(
    rb"date\(\s*+(?P<name>now|today|yesterday|tomorrow|[se]o[wmy]|(?:start|end)-of-(?:week|month|year))\s*+\)"
)
# Each part needs the one before it, so only a time with seconds can have a zone.
_DATE = re.compile(
    rb"date\(\s*+(?P<year>\d{4})-(?P<month>0[1-9]|1[0-2])"
    rb"(?:-(?P<day>\d\d)(?:T(?P<hour>\d\d)(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<millisecond>\d{3}))?"
    rb"(?:(?P<offset>[-+]\d\d?(?::\d\d)?)|(?P<utc>Z)|\[(?P<zone>[0-9A-Za-z+,./-]++)\])?"
    rb")?)?)?)?\s*+\)"
)
_UNIT_SPELLINGS: dict[DurationUnit, bytes] = {
    "years": b"year years yr yrs",
    "months": b"month months mo mos",
    "weeks": b"week weeks wk wks w",
    "days": b"day days d",
    "hours": b"hour hours hr hrs h",
    "minutes": b"minute minutes min mins m",
    "seconds": b"second seconds sec secs s",
}
_UNITS = {spelling: unit for unit, spellings in _UNIT_SPELLINGS.items() for spelling in spellings.split()}
_LONGEST_UNITS_FIRST: list[bytes] = sorted(_UNITS, key=len, reverse=True)
_AMOUNT, _UNIT = rb"-?\d++(?:\.\d++)?", b"|".join(_LONGEST_UNITS_FIRST)
_DURATION_PART = re.compile(rb"(?P<amount>%b)\s*+(?P<unit>%b)" % (_AMOUNT, _UNIT))
_DURATION = re.compile(rb"dur\((?:\s*+%b\s*+(?>%b)\s*+(?:,(?!\s*+\)))?)++\)" % (_AMOUNT, _UNIT))
_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")


def match_date(text: bytes, start: int) -> DateLiteral | RelativeDateLiteral | None:
    """Decode the `date(…)` at `start` if it is a literal. Any other, such as `date(due)`, is an ordinary call."""
    if relative := _RELATIVE_DATE.match(text, start):
        name = relative["name"].decode()
        return RelativeDateLiteral(_SHORT_DATE_NAMES.get(name, name), start, relative.end())
    date = _DATE.match(text, start)
    if not date:
        return None
    return DateLiteral(
        year=int(date["year"]),
        month=int(date["month"]),
        day=int(date["day"] or 1),
        hour=int(date["hour"] or 0),
        minute=int(date["minute"] or 0),
        second=int(date["second"] or 0),
        millisecond=int(date["millisecond"] or 0),
        zone=_zone_of(date),
        start=start,
        end=date.end(),
    )


def _zone_of(date: re.Match[bytes]) -> str | None:
    """Name the time zone of a matched date, such as `UTC+9` or `Asia/Seoul`, or return None if it has none."""
    if date["offset"]:
        return "UTC" + date["offset"].decode()
    if date["utc"]:
        return "UTC"
    return date["zone"].decode() if date["zone"] else None


def match_duration(text: bytes, start: int) -> DurationLiteral | None:
    """Decode the `dur(…)` at `start` if it is a literal. Any other, such as `dur("1 day")`, is an ordinary call."""
    duration = _DURATION.match(text, start)
    if not duration:
        return None
    parts = _DURATION_PART.finditer(text, start, duration.end())
    return DurationLiteral(
        tuple(DurationPart(float(part["amount"]), _UNITS[part["unit"]]) for part in parts), start, duration.end()
    )


def decode_link(text: bytes, start: int, end: int) -> LinkLiteral:
    """Decode the `[[target|display]]` or `![[target|display]]` that has this span."""
    written = decode(text[start:end])
    inner = written.removeprefix("!").removeprefix("[[").removesuffix("]]")
    target, *displays = _UNESCAPED_PIPE.split(inner, maxsplit=1)
    display = displays[0] if displays else None
    return LinkLiteral(target.replace("\\|", "|"), display, written.startswith("!"), start, end)
