"""Keep text as text when an edit brings it to the start of its line, where `#`, `-` or `>` would open a block."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.syntax.lines import line_start, next_line_start, with_line_feeds
from vaulttui.syntax.markdown.structure import LIST_MARK, opens_an_html_block
from vaulttui.syntax.spans import Lines, Shift, Spans, Splice, spliced

_ITEM_MARK = rb"(?:[-*+]|\d{1,9}[.)])"
# Indentation, and the marks of the quotes and list items that hold a line's text.
MARGIN = re.compile(rb"(?:[ \t>]|%b(?=[ \t]))*+" % _ITEM_MARK)
# Each matches up to the marks that a backslash disarms, which are its only group.
_BLOCK_OPENERS = {
    "heading": rb"(#)#{0,5}+(?!\S)",
    "quote": rb"(>)",
    "rule": rb"([-*_])(?:[ \t]*+\1){2,}+\s*+\Z",
    "underline": rb"([-=])\1*+\s*+\Z",
    "bullet": rb"([-*+])(?!\S)",
    "numbered item": rb"\d{1,9}+([.)])(?!\S)",
    "fence": rb"(`{3,}+(?!.*`)|~{3,}+)",
    "definition": rb"(\[)[^\[\]]++\]:",
    "table rule": rb"(?=.*\|)(?=.*-)([-|:])[-|: \t]*+\Z",
}
_OPENERS = [re.compile(pattern) for pattern in _BLOCK_OPENERS.values()]
_CHECKBOX = re.compile(rb"(\[)[^\[\]]\](?!\S)")
_CALLOUT = re.compile(rb"(\[)![^\[\]]++\]")
_WHOLE_COMMENT = re.compile(rb"<!--(?:(?!-->).)*+-->\s*+")
_UNDERLINE = re.compile(rb"(?:-++|=++)\s*+")
_LETTER = re.compile(rb"[a-zA-Z\x80-\xff]")
_JSON_ESCAPE_OR_QUOTE = re.compile(rb'\\.|"')
_AS_PLAIN_TEXT = {b"\\n": b"\r\n", b"\\r": b"  ", b"\\t": b"  ", b'"': b"\n"}  # Of the same lengths.
_CODE_INDENT = 4


class _Line(NamedTuple):
    start: int
    text_start: int  # Past the margin.
    end: int  # Before the line break.
    next_start: int


class LineStartEscaper:
    """Work out the escapes that edited lines need, in one note or, with `in_json`, in a canvas's cards."""

    def __init__(self, data: bytes, *, in_json: bool = False) -> None:
        self._in_json = in_json
        if in_json:
            data = _JSON_ESCAPE_OR_QUOTE.sub(lambda mark: _AS_PLAIN_TEXT.get(mark[0], mark[0]), data)
        self._data = with_line_feeds(data)

    def repairs(
        self, splices: Iterable[Splice], verbatim: Callable[[], Spans] | None = None
    ) -> dict[Splice, list[Splice]]:
        """Work out the extra edits that stop the spliced lines from turning into headings, lists or other blocks.

        They are keyed by each line's first splice. Marks that a splice itself writes are meant, and stay. Raise
        `CannotEdit` where nothing can keep the text. Give `verbatim` if a splice may lie in code or properties, whose
        lines need no repair.
        """
        found = {}
        verbatim = cache(verbatim) if verbatim else None
        for line, own in self._by_line(splices):
            first = own[0]
            if _is_in_margin(line, first) or _LETTER.search(self._data, line.text_start, first.start):
                continue
            if verbatim and verbatim().overlap(first.start, first.start + 1):
                continue
            if repairs := self._repairs_of(line, own):
                found[first] = repairs
        return found

    def _by_line(self, splices: Iterable[Splice]) -> Iterator[tuple[_Line, list[Splice]]]:
        """Group the splices by line. Lines that a splice joins count as one."""
        line, own = None, list[Splice]()
        for splice in sorted(splices):
            if line is None or splice.start > line.end:
                if line:
                    yield line, own
                line, own = self._line_at(splice.start), []
            if splice.end > line.end:
                last = self._line_at(splice.end)
                line = line._replace(end=max(last.end, splice.end), next_start=last.next_start)
            own.append(splice)
        if line:
            yield line, own

    def _line_at(self, offset: int) -> _Line:
        """Locate the line that holds this offset, and where its text starts after any quote and list marks."""
        data = self._data
        start, next_start = line_start(data, offset), next_line_start(data, offset)
        end = start + len(data[start:next_start].rstrip(b"\r\n"))
        margin = MARGIN.match(data, start, end)
        assert margin
        return _Line(start, margin.end(), end, next_start)

    def _repairs_of(self, line: _Line, splices: list[Splice]) -> list[Splice]:
        """List the splices that keep one edited line from becoming a heading, a list, code or another block."""
        base = line.text_start
        margin, old = self._data[line.start : base], self._data[base : line.end]
        own = [Splice(max(start - base, 0), end - base, text) for start, end, text in splices]
        new, _, _ = spliced(old, own).partition(b"\n")
        new = new.rstrip(b"\r")
        text = new.lstrip(b" \t")
        unescapes = old.replace(b"\\", b"") == new.replace(b"\\", b"")
        if unescapes or _opening_marks(margin, old) or opens_an_html_block(old):
            return []
        if not text:
            is_emptied = not self._in_json and not any(splice.text.strip() for splice in splices)
            return self._repair_emptied_line(line, splices) if is_emptied else []
        shift, indent = Shift(own), len(new) - len(text)

        def old_offsets(offsets: Iterable[int]) -> list[int]:
            """Give the places in the file of those bytes of the new text that were there before."""
            return [base + shift.before(at) for at in offsets if not shift.is_new(at)]

        if opens_an_html_block(text) and old_offsets([indent]) and not _WHOLE_COMMENT.fullmatch(text):
            number, _ = Lines(self._data).place(line.start)
            raise CannotEdit(tr("Line {line} would become a block of HTML.", line=number), tr("Edit it by hand."))
        repairs = []
        if len(new[:indent].expandtabs(_CODE_INDENT)) >= _CODE_INDENT - 1:  # A list's own space counts too.
            repairs += [Splice(at, at + 1, b"") for at in old_offsets(range(indent))]
        backslash = b"\\\\" if self._in_json else b"\\"
        marks = [indent + at for at in _opening_marks(margin, text)]
        if marks and len(old_offsets(range(indent, marks[-1] + 1))) == marks[-1] + 1 - indent:
            repairs += [Splice(at, at, backslash) for at in old_offsets(marks)]
        return repairs

    def _repair_emptied_line(self, line: _Line, splices: list[Splice]) -> list[Splice]:
        """Take an emptied line out where it would change the line above or below it."""
        data, below = self._data, self._line_at(line.next_start)
        margin = data[line.start : line.text_start]
        above = self._line_at(line.start - 1) if line.start > line_start(data, 0) else None
        follows_text = above is not None and self._is_text(above)
        if LIST_MARK.match(margin):
            # A bare `-` under text underlines it, unless both are items of one list.
            if above and follows_text and not self._is_item_at_or_below(above, margin):
                return _cut_around(splices, line.start, line.next_start)
            return []
        if line.next_start == line.end or below.text_start == below.end:
            return []
        below_margin = data[below.start : below.text_start]
        if LIST_MARK.match(below_margin) or below_margin.count(b">") != margin.count(b">"):
            return []
        if follows_text and _UNDERLINE.fullmatch(data, below.text_start, below.end):
            return _cut_around(splices, line.start, line.next_start)
        if len(below_margin.expandtabs(_CODE_INDENT)) - len(margin.expandtabs(_CODE_INDENT)) < _CODE_INDENT:
            return []
        if follows_text:
            return _cut_around(splices, line.start, line.next_start)
        # Under a blank line it would be code, so it loses its indentation.
        marks = [below.text_start + at for at in _opening_marks(margin, data[below.text_start : below.end])]
        return [Splice(below.start, below.text_start, margin), *(Splice(at, at, b"\\") for at in marks)]

    def _is_text(self, line: _Line) -> bool:
        """Tell whether a line has text that opens no block."""
        text = self._data[line.text_start : line.end]
        return bool(text) and not _opening_marks(b"", text)

    def _is_item_at_or_below(self, line: _Line, margin: bytes) -> bool:
        """Tell whether the line's text lies within an item that is as deep as the one with this margin, or deeper."""
        own = self._data[line.start : line.text_start]
        return len(own.expandtabs(_CODE_INDENT)) >= len(margin.expandtabs(_CODE_INDENT).rstrip()) + 1


def _is_in_margin(line: _Line, splice: Splice) -> bool:
    """Tell a splice that changes the marks before the text, but not one that only empties the line."""
    empties = not splice.text and splice.start == line.text_start - 1 and splice.end == line.end
    return splice.start < line.text_start and not empties


def _opening_marks(margin: bytes, text: bytes) -> range:
    """Find the marks by which a line's text opens a block, a task or a callout. Plain text has none."""
    openers = _OPENERS
    if margin.rstrip().endswith(b">"):
        openers = [*openers, _CALLOUT]
    elif margin.strip():
        openers = [*openers, _CHECKBOX]
    for opener in openers:
        if match := opener.match(text):
            return range(*match.span(1))
    return range(0)


def _cut_around(splices: list[Splice], start: int, end: int) -> list[Splice]:
    """Make the splices that delete all of `start` to `end` that the given splices do not already replace."""
    starts = [start, *(splice.end for splice in splices)]
    ends = [*(splice.start for splice in splices), end]
    return [Splice(first, last, b"") for first, last in zip(starts, ends, strict=True) if first < last]
