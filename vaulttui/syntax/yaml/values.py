"""Interpret property values as people type them: tags, aliases, words and dates."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date

Properties = Mapping[str, object]

# Year, separator, month and day, as in `2026-03-04` or `2026. 3. 4.`, and any time.
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]) ?(\d{1,2})\2 ?(\d{1,2})\.?(?:[Tt ,]++\d{1,2}:\d\d.*)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", re.ASCII)


def parse_date(value: object) -> date | None:
    """Parse a year-first date, with or without a time. Any other order is ambiguous, and gives None."""
    if not isinstance(value, str):
        return None
    match = _YEAR_FIRST.fullmatch(value.strip())
    if not match:
        return None
    year, _, month, day = match.groups()
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def possible_dates(text: str) -> list[date]:
    """List the dates that a year-last text such as `03/04/2026` could mean, for a person to choose from."""
    match = _YEAR_LAST.fullmatch(text.strip())
    if not match:
        return []
    first, second, year = match.groups()
    readings = {parse_date(f"{year}-{second}-{first}"), parse_date(f"{year}-{first}-{second}")}
    return sorted(reading for reading in readings if reading)


def as_list(value: object) -> list[object]:
    """Return a list as it is, and any other value, even None, as a list of one."""
    return value if isinstance(value, list) else [value]


def item_text(item: object) -> str:
    """Write a single value as a person would type it."""
    if isinstance(item, bool):
        return str(item).lower()
    return str(item)


def is_blank(value: object) -> bool:
    """Tell whether a value is None, or text that is empty or only white space."""
    return value is None or (isinstance(value, str) and not value.strip())


def key_of(properties: Properties, name: str) -> str:
    """Return this note's spelling of the key `name`, or `name` if it has none. Keys match in any letter case."""
    if name in properties:
        return name
    lower = name.lower()
    return next((key for key in properties if key.lower() == lower), name)


def value_of(properties: Properties, name: str) -> object:
    """Look a property up, in any letter case."""
    return properties.get(key_of(properties, name))


def word(properties: Properties, key: str) -> str:
    """Return a value such as `type` or `status` in lower case, ready to compare.

    A list of one item counts as that item.
    """
    value = value_of(properties, key)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if value is None:
        return ""
    return str(value).strip().lower()


def _strings_of_property(properties: Properties, name: str, split: Callable[[str], list[str]]) -> list[str]:
    """List the strings of a property, under every spelling of its key. `split` divides a value that is no list."""
    texts: list[str] = []
    for key, value in properties.items():
        if key.lower() != name:
            continue
        if isinstance(value, list):
            for item in value:
                if isinstance(item, str) and (text := item.strip()):
                    texts.append(text)
        elif isinstance(value, str):
            texts += filter(None, split(value.strip()))
    return texts


def split_tags(text: str) -> list[str]:
    """Split a string into tags, at commas and white space."""
    return text.replace(",", " ").split()


def written_tags(properties: Properties) -> list[str]:
    """List the frontmatter's tags as they are spelled, without `#`."""
    texts = _strings_of_property(properties, "tags", split_tags)
    return texts and [tag for text in texts if (tag := text.removeprefix("#"))]


def tags_of(properties: Properties) -> list[str]:
    """List the frontmatter's tags in lower case, without `#` or repeats."""
    tags = written_tags(properties)
    return tags and list(dict.fromkeys(map(str.lower, tags)))


def aliases_of(properties: Properties) -> list[str]:
    """List a note's aliases. A single string is one alias, even if it holds commas."""
    return _strings_of_property(properties, "aliases", lambda text: [text])


def strings_in(value: object) -> Iterator[str]:
    """Yield every string value at any depth, in document order."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for item in value.values():
            yield from strings_in(item)
    elif isinstance(value, list):
        for item in value:
            yield from strings_in(item)
