"""Decode the text inside a quoted string while keeping its offsets, and escape new text for it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import TypeVar
from urllib.parse import quote

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.syntax.document import Reference, Use, Wrapper

# A line break, with the space around it, which YAML reads as one space.
_FOLDED_BREAK = rb"(?<![ \t])[ \t]*+\r?\n[ \t]*+(?![\r\n])"
# `\uXXXX`, or two that make a surrogate pair.
_UNICODE_ESCAPE = rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[0-9a-fA-F]{4}"
# YAML's own: `\xXX`, `\UXXXXXXXX`, and a backslash that joins two lines.
_YAML_ESCAPE = rb"\\x[0-9a-fA-F]{2}|\\U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|\\\r?\n[ \t]*"
_ESCAPES: dict[Wrapper | None, bytes] = {
    "plain": _FOLDED_BREAK,
    "folded": _FOLDED_BREAK,
    "single": b"''|" + _FOLDED_BREAK,
    "double": _UNICODE_ESCAPE + b"|" + _YAML_ESCAPE + rb"|\\.|" + _FOLDED_BREAK,
    "json": _UNICODE_ESCAPE + rb"|\\.",
    "quotes": _UNICODE_ESCAPE + rb"|\\.",
    "apostrophes": _UNICODE_ESCAPE + rb"|\\.",
    "backticks": _UNICODE_ESCAPE + rb"|\\.",
    "phrase": rb'\\["\\]',
    "uri": rb"%[0-9a-fA-F]{2}",
    "uri path": rb"%[0-9a-fA-F]{2}",
}
_ESCAPED_LETTERS = {b"n": "\n", b"t": "\t", b"r": "\r", b"b": "\b", b"f": "\f"}
_YAML_LETTERS = _ESCAPED_LETTERS | {
    b"0": "\0",
    b"a": "\a",
    b"e": "\x1b",
    b"v": "\v",
    b"_": "\xa0",
    b"N": "\x85",
    b"L": "\u2028",
    b"P": "\u2029",
}
_BACKSLASHED_MARKS: dict[Wrapper, str] = {
    "double": '"',
    "json": '"',
    "quotes": '"',
    "phrase": '"',
    "apostrophes": "'",
    "backticks": "`$",
}
QUOTE_WRAPPERS: dict[int, Wrapper] = {ord('"'): "quotes", ord("'"): "apostrophes", ord("`"): "backticks"}
_Located = TypeVar("_Located", Reference, Use)


def escaped(text: str, wrappers: Iterable[Wrapper]) -> str:
    """Escape text as it must be written inside these wrappers, the innermost first."""
    for wrapper in wrappers:
        if wrapper in _BACKSLASHED_MARKS:
            for mark in "\\" + _BACKSLASHED_MARKS[wrapper]:
                text = text.replace(mark, "\\" + mark)
            text = text.replace("\n", "\\n").replace("\t", "\\t")
        elif wrapper == "single":
            text = text.replace("'", "''")
        elif wrapper == "uri":
            text = quote(encode(text), safe="")
        elif wrapper == "uri path":
            text = quote(encode(text))
        elif wrapper == "literal" and "'" in text:
            raise CannotEdit(
                tr("A setting in single quotes cannot hold {text}.", text=text), tr("Put it in double quotes first.")
            )
    return text


def _decode_escape(escape: bytes, wrapper: Wrapper | None) -> bytes:
    """Decode one escape sequence into the bytes that it stands for."""
    if escape.startswith(b"%"):
        return bytes.fromhex(escape[1:].decode())
    if escape == b"''":
        return b"'"
    if not escape.startswith(b"\\"):  # A folded line break.
        return b" "
    if escape[1] in b"\r\n":
        return b""
    if len(escape) == 2:
        letters = _YAML_LETTERS if wrapper == "double" else _ESCAPED_LETTERS
        return letters.get(escape[1:], "").encode() or escape[1:]
    # By way of UTF-16, the halves of a surrogate pair become one character.
    halves = escape.decode("unicode_escape", "replace").encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace").encode()


class QuotedText:
    """Decode the escapes of `data[start:end]` into `text`, and map offsets in `text` back to `data`."""

    def __init__(self, data: bytes, start: int, end: int, wrapper: Wrapper | None = None) -> None:
        self._wrapper = wrapper
        # Where each run of bytes with no escape starts, in `text` and in `data`.
        self._inner, self._outer = [0], [start]
        parts: list[bytes] = []
        escapes = re.compile(_ESCAPES[wrapper]).finditer(data, start, end) if wrapper in _ESCAPES else ()
        for escape in escapes:
            part = data[self._outer[-1] : escape.start()] + _decode_escape(escape[0], wrapper)
            parts.append(part)
            self._inner.append(self._inner[-1] + len(part))
            self._outer.append(escape.end())
        self.text = b"".join((*parts, data[self._outer[-1] : end]))
        self._scalar = (start, end) if wrapper == "plain" else None

    def offset(self, inner: int) -> int:
        """Convert an offset in `text` to the offset in `data`."""
        index = bisect_right(self._inner, inner) - 1
        return self._outer[index] + inner - self._inner[index]

    def map_to_source(self, found: list[_Located]) -> list[_Located]:
        """Move what was found in `text` to its place in `data`, note the quoting around it, and return it."""
        for each in found:
            convert_offsets(each, self.offset)
            if self._wrapper:
                each.wrappers += (self._wrapper,)
            each.scalar = each.scalar or self._scalar
        return found


def convert_offsets(found: Reference | Use, offset: Callable[[int], int]) -> None:
    """Convert every offset of a reference or a use, in place."""
    found.start, found.end = offset(found.start), offset(found.end)
    if found.scalar:
        scalar_start, scalar_end = found.scalar
        found.scalar = offset(scalar_start), offset(scalar_end)
    if isinstance(found, Use):
        found.scope = offset(found.scope)
        return
    found.target_start, found.target_end = offset(found.target_start), offset(found.target_end)
    if found.subpath_end:
        found.subpath_start, found.subpath_end = offset(found.subpath_start), offset(found.subpath_end)
