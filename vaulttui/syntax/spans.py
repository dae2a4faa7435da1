"""Byte spans: looking them up, placing them on lines, and replacing them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import decode
from vaulttui.common.translation import tr

BOM = b"\xef\xbb\xbf"
_OLD_START, _NEW_START = attrgetter("old_start"), attrgetter("new_start")


class Splice(NamedTuple):
    start: int
    end: int
    text: bytes


def spliced(data: bytes, splices: Iterable[Splice]) -> bytes:
    parts: list[bytes] = []
    position = 0
    for start, end, text in sorted(set(splices)):
        if start < position:
            raise CannotEdit(tr("two edits overlap on line {line}.", line=Lines(data).place(start)[0]))
        parts += data[position:start], text
        position = end
    return b"".join((*parts, data[position:]))


class _Replacement(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Shift:
    """Where some splices have put the bytes around them."""

    def __init__(self, splices: Iterable[Splice]) -> None:
        self._replacements: list[_Replacement] = []
        growth = 0
        for start, end, text in sorted(set(splices)):
            self._replacements.append(_Replacement(start, end, start + growth, start + growth + len(text)))
            growth += len(text) - (end - start)

    def span(self, offset: int) -> tuple[int, int]:
        """The new offset twice or, if the byte was replaced, the span of what replaced it."""
        index = bisect_right(self._replacements, offset, key=_OLD_START) - 1
        if index < 0:
            return offset, offset
        nearest = self._replacements[index]
        if offset < nearest.old_end:
            return nearest.new_start, nearest.new_end - 1
        moved = nearest.new_end + offset - nearest.old_end
        return moved, moved

    def before(self, offset: int) -> int:
        """The old offset or, if the byte is new, where its splice began."""
        index = bisect_right(self._replacements, offset, key=_NEW_START) - 1
        if index < 0:
            return offset
        nearest = self._replacements[index]
        if offset < nearest.new_end:
            return nearest.old_start
        return nearest.old_end + offset - nearest.new_end

    def is_new(self, offset: int) -> bool:
        """Tell whether a splice wrote the byte at this new offset."""
        index = bisect_right(self._replacements, offset, key=_NEW_START) - 1
        return index >= 0 and offset < self._replacements[index].new_end


def span_at(bounds: list[int], offset: int) -> int:
    """In sorted `[start, end, start, end, …]`, the index of the start of the span that holds `offset`, or -1."""
    index = bisect_right(bounds, offset)
    return index - 1 if index % 2 else -1


class Spans:
    """Spans that overlap or touch become one."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._bounds: list[int] = []
        for start, end in sorted(spans):
            if self._bounds and start <= self._bounds[-1]:
                self._bounds[-1] = max(self._bounds[-1], end)
            elif start < end:
                self._bounds += start, end

    def overlap(self, start: int, end: int) -> bool:
        """An empty span overlaps only what it is inside of."""
        after_start = bisect_right(self._bounds, start)
        if start == end:
            return after_start % 2 == 1 and self._bounds[after_start - 1] != start
        return after_start % 2 == 1 or after_start < bisect_left(self._bounds, end)


class Lines:
    """Lines and columns, in characters from 1. Asked in rising order, all offsets cost one pass."""

    __slots__ = ("_column", "_data", "_line", "_offset")

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset, self._line, self._column = text_start(data), 1, 1

    def place(self, offset: int) -> tuple[int, int]:
        data, start = self._data, self._offset
        if offset < start:
            self._line -= data.count(b"\n", offset, start)
            start = data.rfind(b"\n", 0, offset) + 1
            if start == 0:  # A BOM takes no column.
                start = min(offset, text_start(data))
            self._column = 1
        elif breaks := data.count(b"\n", start, offset):
            self._line += breaks
            start, self._column = data.rfind(b"\n", start, offset) + 1, 1
        self._column += len(decode(data[start:offset]))
        self._offset = offset
        return self._line, self._column


def changed_lines(before: bytes, after: bytes) -> Splice:
    """The one splice of whole lines that turns `before` into `after`."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    head = _common_lines(old, new)
    tail = _common_lines(reversed(old[len(head) :]), reversed(new[len(head) :]))
    head_size, tail_size = sum(map(len, head)), sum(map(len, tail))
    return Splice(head_size, len(before) - tail_size, after[head_size : len(after) - tail_size])


def _common_lines(old: Iterable[bytes], new: Iterable[bytes]) -> list[bytes]:
    """The lines that both start with."""
    common = []
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        common.append(old_line)
    return common


def text_start(data: bytes) -> int:
    return len(BOM) if data.startswith(BOM) else 0
