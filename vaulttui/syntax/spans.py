"""Look up byte spans, place them on lines, and replace them."""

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
    """Describe one edit: replace the bytes from `start` to `end` by `text`."""

    start: int
    end: int
    text: bytes


def spliced(data: bytes, splices: Iterable[Splice]) -> bytes:
    """Apply splices to the data. Equal ones count once, and overlapping ones raise `CannotEdit`."""
    parts: list[bytes] = []
    position = 0
    for start, end, text in sorted(set(splices)):
        if start < position:
            line, _ = Lines(data).place(start)
            raise CannotEdit(tr("two edits overlap on line {line}.", line=line))
        parts += data[position:start], text
        position = end
    return b"".join((*parts, data[position:]))


class _Replacement(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Shift:
    """Map offsets between a text and that text after some splices."""

    def __init__(self, splices: Iterable[Splice]) -> None:
        self._replacements: list[_Replacement] = []
        growth = 0
        for start, end, text in sorted(set(splices)):
            self._replacements.append(_Replacement(start, end, start + growth, start + growth + len(text)))
            growth += len(text) - (end - start)

    def span(self, offset: int) -> tuple[int, int]:
        """Map an offset before the splices to the first and last offsets that its byte has after them.

        The two are equal unless the byte was replaced: then they are the first and last of the text that replaced it.
        """
        index = bisect_right(self._replacements, offset, key=_OLD_START) - 1
        if index < 0:
            return offset, offset
        nearest = self._replacements[index]
        if offset < nearest.old_end:
            return nearest.new_start, nearest.new_end - 1
        moved = nearest.new_end + offset - nearest.old_end
        return moved, moved

    def before(self, offset: int) -> int:
        """Map an offset after the splices to the one before them. A byte that a splice wrote maps to its start."""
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
    """Find the span that holds `offset` in sorted `[start, end, start, end, …]`.

    Return the index of its start, or -1.
    """
    index = bisect_right(bounds, offset)
    return index - 1 if index % 2 else -1


class Spans:
    """Hold a set of byte ranges, for overlap tests. Spans that overlap or touch become one."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        self._bounds: list[int] = []
        for start, end in sorted(spans):
            if self._bounds and start <= self._bounds[-1]:
                self._bounds[-1] = max(self._bounds[-1], end)
            elif start < end:
                self._bounds += start, end

    def overlap(self, start: int, end: int) -> bool:
        """Tell whether this span overlaps any in the set. An empty span overlaps only what it is inside of."""
        after_start = bisect_right(self._bounds, start)
        if start == end:
            return after_start % 2 == 1 and self._bounds[after_start - 1] != start
        return after_start % 2 == 1 or after_start < bisect_left(self._bounds, end)


class Lines:
    """Convert byte offsets to lines and columns. Asked in rising order, all offsets cost one pass."""

    __slots__ = ("_column", "_data", "_line", "_offset")

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset, self._line, self._column = text_start(data), 1, 1

    def place(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of an offset. Both count from 1, and the column counts characters."""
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
    """Find the one splice of whole lines that turns `before` into `after`."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    head = _common_lines(old, new)
    tail = _common_lines(reversed(old[len(head) :]), reversed(new[len(head) :]))
    head_size, tail_size = sum(map(len, head)), sum(map(len, tail))
    return Splice(head_size, len(before) - tail_size, after[head_size : len(after) - tail_size])


def _common_lines(old: Iterable[bytes], new: Iterable[bytes]) -> list[bytes]:
    """List the lines that both start with."""
    common = []
    for old_line, new_line in zip(old, new, strict=False):
        if old_line != new_line:
            break
        common.append(old_line)
    return common


def text_start(data: bytes) -> int:
    """Return the offset just after any BOM."""
    return len(BOM) if data.startswith(BOM) else 0
