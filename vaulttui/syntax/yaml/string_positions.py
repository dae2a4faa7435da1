"""Locate each key and string of a loaded YAML or JSON value in its text.

The value says what must come next, so this needs no second parser, and is as quick as the first.
"""

import re
from typing import NamedTuple

from vaulttui.syntax.document import Wrapper
from vaulttui.syntax.quoted_text import QuotedText
from vaulttui.syntax.yaml.frontmatter import MAX_YAML_DEPTH

_BETWEEN = re.compile(rb"(?:\s++|[\[\]{},]|(?:[-?]|---|\.\.\.)(?!\S)|#.*+)*+")
_SPACE = re.compile(rb"\s*+")
_COLON = re.compile(rb"\s*+:")
_DOUBLE = re.compile(rb'"((?:[^"\\]++|\\[\s\S])*+)"')
_SINGLE = re.compile(rb"'((?:[^']++|'')*+)'")
_BLOCK_HEADER = re.compile(rb"[|>][-+\d]*+[ \t]*+(?:#.*+|\r)?(?:\n|\Z)")
_NULL = re.compile(rb"(?:(?:null|Null|NULL|~)(?![^\s,\]}]))?")
_NUMBER_OR_BOOLEAN = re.compile(rb"[^\s,\]}]++")
_MAY_BE_ESCAPED = re.compile(rb"[\\\n]|''")

Keys = tuple[str | int, ...]


class PlacedString(NamedTuple):
    """Describe where a key or a string stands, in the value and in the text. The span is without its quotes."""

    keys: Keys  # The way to it from the top. For a key, the last is itself.
    is_key: bool
    owner: object  # The mapping or the list that holds it.
    start: int
    end: int
    wrapper: Wrapper

    def wrapped(self, data: bytes) -> QuotedText:
        """Decode its text from the file, keeping the way back to its offsets."""
        return QuotedText(data, self.start, self.end, self.wrapper)


class _TextMismatch(Exception):
    """Signal that the text does not spell what the value says must come next."""


def placed_strings(
    data: bytes, start: int, end: int, value: object, *, is_json: bool = False
) -> list[PlacedString] | None:
    """Locate every key and string of the value in `data[start:end]`.

    Return None if the text does not simply spell the value, as with YAML's aliases or a key that JSON repeats.
    """
    walk = _StringLocator(data, start, end, "json" if is_json else "double")
    try:
        walk.value(value, (), None)
        walk.take(_BETWEEN)
    except _TextMismatch:
        return None
    return walk.found if walk.offset == end else None


class _StringLocator:
    """Step through a text and its loaded value together, recording where each string is."""

    def __init__(self, data: bytes, start: int, end: int, double_quotes: Wrapper) -> None:
        self.found: list[PlacedString] = []
        self.offset = start
        self._data, self._end = data, end
        self._double_quotes = double_quotes

    def take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """Consume the pattern, which must match at the current offset."""
        match = pattern.match(self._data, self.offset, self._end)
        if not match:
            raise _TextMismatch
        self.offset = match.end()
        return match

    def value(self, value: object, keys: Keys, owner: object) -> None:
        """Consume the text of a value, and record its strings."""
        if len(keys) > MAX_YAML_DEPTH:
            raise _TextMismatch
        self.take(_BETWEEN)
        if isinstance(value, str):
            self.found.append(PlacedString(keys, False, owner, *self._string(value)))
        elif isinstance(value, dict):
            for key, item in value.items():
                self.take(_BETWEEN)
                self.found.append(PlacedString((*keys, key), True, value, *self._string(key)))
                self.take(_COLON)
                self.value(item, (*keys, key), value)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                self.value(item, (*keys, index), value)
        else:
            self.take(_NULL if value is None else _NUMBER_OR_BOOLEAN)

    def _string(self, text: str) -> tuple[int, int, Wrapper]:
        """Consume a string, and return its span and its style of quoting."""
        first = self._data[self.offset : self.offset + 1]
        if first == b'"':
            return *self._quoted(_DOUBLE, text), self._double_quotes
        if first == b"'":
            return *self._quoted(_SINGLE, text), "single"
        wrapper: Wrapper = "plain"
        if first in (b"|", b">"):
            self.take(_BLOCK_HEADER)
            wrapper = "block" if first == b"|" else "folded"
        start = self.offset
        for word in text.encode("utf-8", "replace").split():
            self.take(_SPACE)
            if not self._data.startswith(word, self.offset, self._end):
                raise _TextMismatch
            self.offset += len(word)
        return start, self.offset, wrapper

    def _quoted(self, pattern: re.Pattern[bytes], text: str) -> tuple[int, int]:
        """Consume a quoted string and return its span inside the quotes. Raise if it plainly is not `text`."""
        string = self.take(pattern)
        if string[1].decode("utf-8", "replace") != text and not _MAY_BE_ESCAPED.search(string[1]):
            raise _TextMismatch
        return string.span(1)
