"""Find the keys of Dataview's inline fields: `key:: value`, `[key:: value]` and `(key:: value)`."""

import re
from collections.abc import Callable

from vaulttui.common.text import decode, encode
from vaulttui.syntax.lines import line_start, next_line_start
from vaulttui.syntax.queries.dataview.field_names import can_be_in_name
from vaulttui.syntax.queries.found_names import FoundNames

_BRACKETED = re.compile(rb"([\[(])((?:[^\[\]():]|:(?!:))*+)::")
# Before a key that takes a whole line: a numbered item's mark, or anything but a word.
_LEAD = re.compile(r"[\s>]*+(?:\d++[.)]\s)?[\W_]*+")
_TASK = re.compile(rb"[\s>]*+(?:[-*+]|\d++[.)])\s++\[.\]")
_CLOSINGS = {b"[": b"]", b"(": b")"}


def can_be_line_key(key: str) -> bool:
    """Tell whether this key may stand in a `key:: value` that has no brackets."""
    return bool(key) and all(character.isspace() or character == "/" or can_be_in_name(character) for character in key)


def read_inline_fields(data: bytes, start: int, is_verbatim: Callable[[int], bool]) -> FoundNames:
    """Find the key of each inline field in `data[start:]`, except where `is_verbatim` holds."""
    found = FoundNames("dataview")
    while (separator := data.find(b"::", start)) >= 0:
        first, start = max(start, line_start(data, separator)), next_line_start(data, separator)
        for key_start, key_end in _bracketed_keys(data, first, start) or _line_key(data, first, separator):
            if key_start < key_end and not is_verbatim(key_start):
                key = data[key_start:key_end].decode("utf-8", "replace")
                found.add_bare_use("property", key, key_start, key_end, spelling="field")
    return found


def _bracketed_keys(data: bytes, start: int, end: int) -> list[tuple[int, int]]:
    """List the span of the key of each `[key:: value]` and `(key:: value)` on a line."""
    last_closing = {opening: data.rfind(closing, start, end) for opening, closing in _CLOSINGS.items()}
    keys = []
    for field in _BRACKETED.finditer(data, start, end):
        if last_closing[field[1]] >= field.end():
            key_start = field.end(2) - len(field[2].lstrip(b" \t*"))
            keys.append((key_start, field.start(2) + len(field[2].rstrip(b" \t*"))))
    return keys


def _line_key(data: bytes, start: int, separator: int) -> list[tuple[int, int]]:
    """List the span of the key of a line that is one `key:: value`, if it is."""
    if _TASK.match(data, start, separator):
        return []
    written = decode(data[start:separator])
    lead = _LEAD.match(written)
    assert lead
    key = written[lead.end() :].rstrip().rstrip("*_~`")
    if not can_be_line_key(key):
        return []
    key_start = start + len(encode(lead[0]))
    return [(key_start, key_start + len(encode(key)))]
