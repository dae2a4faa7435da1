"""Text inside a quoted string: reading references out of it, and escaping new text for it."""

import re
from bisect import bisect_right
from collections.abc import Callable

from vaulttui.syntax.facts import Reference, Wrapper

_FOLD = rb"(?<![ \t])[ \t]*+\r?\n[ \t]*+(?![\r\n])"
_CODE = rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[0-9a-fA-F]{4}"
_ESCAPES: dict[Wrapper, bytes] = {
    "plain": _FOLD,
    "folded": _FOLD,
    "single": b"''|" + _FOLD,
    "double": _CODE + rb"|\\x[0-9a-fA-F]{2}|\\U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|\\\r?\n[ \t]*|\\.|" + _FOLD,
    "json": _CODE + rb"|\\.",
    "string": _CODE + rb"|\\.",
    "block": b"(?!)",
}
_LETTERS = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"b": b"\b", b"f": b"\f", b"_": "\xa0".encode()}


def _meaning(escape: bytes) -> bytes:
    if not escape.startswith(b"\\"):
        return b"'" if escape == b"''" else b" "
    if escape[1] in b"\r\n":
        return b""
    if len(escape) == 2:
        return _LETTERS.get(escape[1:], escape[1:])
    halves = escape.decode("unicode_escape", "replace").encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace").encode()


class Wrapped:
    """`data[start:end]` with its escapes read as `text`, and the way back to offsets in `data`."""

    def __init__(self, data: bytes, start: int, end: int, wrapper: Wrapper) -> None:
        self._wrapper = wrapper
        self._inner, self._outer = [0], [start]
        parts: list[bytes] = []
        for match in re.compile(_ESCAPES[wrapper]).finditer(data, start, end):
            parts += data[self._outer[-1] : match.start()], _meaning(match[0])
            self._inner.append(self._inner[-1] + len(parts[-2]) + len(parts[-1]))
            self._outer.append(match.end())
        self.text = b"".join((*parts, data[self._outer[-1] : end]))
        self._scalar = (start, end) if wrapper == "plain" else None

    def offset(self, inner: int) -> int:
        index = bisect_right(self._inner, inner) - 1
        return self._outer[index] + inner - self._inner[index]

    def lift(self, references: list[Reference]) -> list[Reference]:
        """Move references that were found in `text` to their places in `data`."""
        for found in references:
            relocate(found, self.offset)
            found.wrappers += (self._wrapper,)
            found.scalar = found.scalar or self._scalar
        return references


def relocate(found: Reference, offset: Callable[[int], int]) -> None:
    found.start, found.end = offset(found.start), offset(found.end)
    found.target_start, found.target_end = offset(found.target_start), offset(found.target_end)
    if found.subpath_end:
        found.subpath_start, found.subpath_end = offset(found.subpath_start), offset(found.subpath_end)
    if found.scalar:
        found.scalar = offset(found.scalar[0]), offset(found.scalar[1])
