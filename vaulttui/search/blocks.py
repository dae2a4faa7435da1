"""Cut a note into the blocks and list items that `block:` and `task:` look into.

CommonMark takes an item that is indented by more than one level for its parent's text, and Obsidian does not. So the
parser says where blocks end and where code is, and the items are found by their lines.
"""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from vaulttui.syntax.markdown.structure import LIST_MARK, Structure
from vaulttui.syntax.yaml.frontmatter import body_start

_ITEM_LINE = re.compile(rb"^" + LIST_MARK.pattern, re.MULTILINE)
_BLANK_TO_LINE_END = re.compile(rb"[ \t]*+(?:\n|\Z)")
_CODE_INDENT = 4


class Span(NamedTuple):
    start: int
    end: int


def _covers(spans: list[Span], offset: int) -> bool:
    """Tell whether one of the spans holds the offset. They are in order, and do not overlap."""
    following = bisect_right(spans, offset, key=lambda span: span.start)
    return following > 0 and offset < spans[following - 1].end


class Blocks:
    """Find the blocks of a text whose line ends are LF. An excerpt may start at a nested item, indentation and all."""

    def __init__(self, data: bytes, *, is_excerpt: bool) -> None:
        self._data, self._is_excerpt = data, is_excerpt
        self._body = body_start(data)
        structure = Structure(data, self._body)
        blocks = structure.blocks()
        self._outside_lists = [Span(block.start, block.end) for block in blocks if not block.is_item]
        self._item_starts = self._find_item_starts(structure)
        edges = {self._line_boundary(offset) for block in blocks for offset in (block.start, block.end)}
        cuts = sorted({self._body, *edges, *self._item_starts, len(data)})
        self._pieces = [Span(start, end) for start, end in pairwise(cuts) if data[start:end].strip()]

    def items(self) -> list[Span]:
        """List the items at every depth, each from the start of its line and without its sub-items."""
        return [piece for piece in self._pieces if piece.start in self._item_starts]

    def all(self) -> list[Span]:
        """List the properties, each block at the top level, each item, and an item's text after its sub-items."""
        whole_lines = [Span(self._line_start(start), end) for start, end in self._outside_lists]
        rest = (piece for piece in self._pieces if not _covers(whole_lines, piece.start))
        return sorted({Span(0, self._body), *self._outside_lists, *self.items(), *rest})

    def _find_item_starts(self, structure: Structure) -> set[int]:
        """Collect the offset of each line that starts a list item, outside code, math and HTML."""
        verbatim = [Span(start, end) for start, end, _ in structure.verbatim_spans()]
        indented_code = list(filter(self._is_indented_code, self._outside_lists))
        starts = set()
        for line in _ITEM_LINE.finditer(self._data, self._body):
            mark = line.start() + len(line[0].rstrip()) - 1
            if not _covers(verbatim, mark) and not _covers(indented_code, mark):
                starts.add(line.start())
        return starts

    def _is_indented_code(self, block: Span) -> bool:
        """Tell whether a block is indented far enough to be code. An excerpt's first line never is."""
        line_start = self._line_start(block.start)
        if line_start == 0 and self._is_excerpt:
            return False
        return len(self._data[line_start : block.start].expandtabs(_CODE_INDENT)) >= _CODE_INDENT

    def _line_start(self, offset: int) -> int:
        return self._data.rfind(b"\n", 0, offset) + 1

    def _line_boundary(self, offset: int) -> int:
        """Move an offset to the edge of its line. The parser starts an item after a tab on the line before."""
        if rest := _BLANK_TO_LINE_END.match(self._data, offset):
            return rest.end()
        return self._line_start(offset)
