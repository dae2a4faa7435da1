"""Find what a line stands under: a heading, or a line that is indented less."""

from functools import cached_property

from vaulttui.syntax.document import DEEPEST_HEADING
from vaulttui.syntax.parser import parse
from vaulttui.syntax.spans import Lines

NO_HEADING = DEEPEST_HEADING + 1


class Outline:
    """Tell which of a text's lines are headings, by their indexes. Text that is not Markdown has none."""

    def __init__(self, lines: list[bytes], *, is_markdown: bool) -> None:
        self._lines, self._is_markdown = lines, is_markdown

    @cached_property
    def _levels(self) -> dict[int, int]:
        """Map the index of each line that is a Markdown heading to its level."""
        if not self._is_markdown:
            return {}
        data = b"\n" + b"".join(self._lines)  # The blank line keeps a rule at the top from opening properties.
        lines, levels = Lines(data), {}
        for heading in parse("_.md", data).headings:
            line, _ = lines.place(heading.start)
            levels[line - 2] = heading.level  # Counted from 0, and without the blank line.
        return levels

    def level(self, at: int) -> int:
        """Give the level of the heading on this line, or `NO_HEADING`."""
        return self._levels.get(at, NO_HEADING)

    def top_level(self, start: int, end: int) -> int:
        """Give the level of the highest heading among these lines, or `NO_HEADING`."""
        return min(map(self.level, range(start, end)), default=NO_HEADING)

    def first_heading(self, start: int, end: int, deepest: int = DEEPEST_HEADING) -> int:
        """Find the first of these lines that is a heading no deeper than `deepest`. With none, give `end`."""
        return next((at for at in range(start, end) if self.level(at) <= deepest), end)


def indentation(line: bytes) -> int:
    """Count the columns of a line's leading white space, with a tab stop at every fourth."""
    expanded = line.expandtabs(4)
    return len(expanded) - len(expanded.lstrip(b" "))


def first_text(lines: list[bytes], start: int, end: int) -> int:
    """Find the first of these lines that is not blank. With none, give `end`."""
    return next((at for at in range(start, end) if lines[at].strip()), end)


def end_of_text(lines: list[bytes], start: int, end: int) -> int:
    """Find where these lines end without the blank ones at the bottom."""
    while end > start and not lines[end - 1].strip():
        end -= 1
    return end


def end_of_children(lines: list[bytes], start: int, end: int, depth: int) -> int:
    """Find where the lines that are indented deeper than `depth` end, of those from `start` on."""
    shallow = (at for at in range(start, end) if lines[at].strip() and indentation(lines[at]) <= depth)
    return end_of_text(lines, start, next(shallow, end))
