"""Place incoming lines so that each line that the present text has gained stays under its heading and its parent."""

from itertools import accumulate

from vaulttui.storage.line_diff import Gap
from vaulttui.syntax.spans import Splice
from vaulttui.undo.merge.outline import NO_HEADING, Outline, end_of_children, end_of_text, first_text, indentation
from vaulttui.undo.merge.regions import Region, Versions


class Placement:
    """Decide where in the present text the incoming lines go."""

    def __init__(self, lines: Versions, present_gaps: list[Gap], *, is_markdown: bool) -> None:
        self._lines = lines
        self._base, self._incoming, self._present = (Outline(side, is_markdown=is_markdown) for side in lines)
        self.offsets = [0, *accumulate(map(len, lines.present))]  # Of each present line.
        # Where a gap has grown, it is not known which of its lines are the new ones.
        self._added = {at for gap in present_gaps if gap.growth > 0 for at in range(gap.new_start, gap.new_end)}

    def splices(self, region: Region) -> list[Splice] | None:
        """Put the region's incoming lines in place of its base lines. Return None if that would misplace a line."""
        (gap,) = region.incoming_gaps
        start = region.present_start
        end = start + len(region.texts.base)
        new_level = self._incoming.top_level(gap.new_start, gap.new_end)
        old_level = self._base.top_level(gap.old_start, gap.old_end)
        if new_level != NO_HEADING and old_level == NO_HEADING:
            return self._with_new_sections(gap, start, end, new_level)
        if gap.growth and self._strands_a_line(gap, end):
            return None
        if start == end:
            start = end = self._past_children(gap, start)
        return [self._splice(start, end, region.texts.incoming)]

    def is_safe(self, region: Region) -> bool:
        """Tell whether the lines added in or below a region keep their places if it is merged word by word."""
        for gap in region.incoming_gaps:
            is_restructured = gap.growth and self._old_headings(gap) != self._new_headings(gap)
            if is_restructured and not self._added.isdisjoint(range(region.present_start, region.present_end)):
                return False
            if gap.growth and self._strands_a_line(gap, region.present_end):
                return False
        return True

    def is_added(self, at: int) -> bool:
        """Tell whether a present line may be one that the base lacks."""
        return at in self._added

    def has_dependants(self, at: int) -> bool:
        """Tell whether a present line is a heading, or has lines indented under it."""
        present = self._lines.present
        has_children = end_of_children(present, at + 1, len(present), indentation(present[at])) > at + 1
        return has_children or self._present.level(at) != NO_HEADING

    def _splice(self, start: int, end: int, lines: list[bytes]) -> Splice:
        """Make the byte edit that replaces the present lines from `start` up to `end` with `lines`."""
        return Splice(self.offsets[start], self.offsets[end], b"".join(lines))

    def _end_of_added(self, start: int) -> int:
        """Find where the run of added and blank lines that starts here ends."""
        present, end = self._lines.present, start
        while end < len(present) and (end in self._added or not present[end].strip()):
            end += 1
        return end

    def _past_children(self, gap: Gap, at: int) -> int:
        """Give the line at which to insert: `at`, or below the added lines there that are indented deeper."""
        incoming = self._lines.incoming
        first = first_text(incoming, gap.new_start, gap.new_end)
        if first == gap.new_end:
            return at
        return end_of_children(self._lines.present, at, self._end_of_added(at), indentation(incoming[first]))

    def _with_new_sections(self, gap: Gap, start: int, end: int, level: int) -> list[Splice] | None:
        """Give the edits that insert incoming headings below the lines that were added there since.

        Those lines would otherwise come to stand under the new headings. Return None if that cannot be avoided.
        """
        incoming, present = self._lines.incoming, self._lines.present
        section_end = self._present.first_heading(end, len(present), deepest=level)
        added_end = min(self._end_of_added(end), section_end)
        below = end_of_text(present, end, added_end)
        if below == end:
            if not self._added.isdisjoint(range(end, section_end)):
                return None  # A line added among older ones, which the new heading takes in.
            return [self._splice(start, end, incoming[gap.new_start : gap.new_end])]
        if added_end != section_end:
            return None
        heading = self._incoming.first_heading(gap.new_start, gap.new_end)
        lead_end = end_of_text(incoming, gap.new_start, heading)
        lead, sections = incoming[gap.new_start : lead_end], incoming[lead_end : gap.new_end]
        if not lead and start > 0 and not present[start - 1].strip():
            # The blank lines that parted the added ones from the text above now part them from the sections.
            blank_end = first_text(present, end, below)
            sections, end = present[end:blank_end] + sections, blank_end
        if not sections[-1].strip():  # They end in their own blank line.
            below = added_end
        return [self._splice(start, end, lead), self._splice(below, below, sections)]

    def _old_headings(self, gap: Gap) -> list[int]:
        """List the levels of the headings that an incoming change removes."""
        return [level for level in map(self._base.level, range(gap.old_start, gap.old_end)) if level != NO_HEADING]

    def _new_headings(self, gap: Gap) -> list[int]:
        """List the levels of the headings that an incoming change adds."""
        return [level for level in map(self._incoming.level, range(gap.new_start, gap.new_end)) if level != NO_HEADING]

    def _strands_a_line(self, gap: Gap, end: int) -> bool:
        """Tell whether a line added below the gap would lose its heading or its parent."""
        base, incoming, present = self._lines
        if gap.old_start == gap.old_end:
            return False
        if self._old_headings(gap) != self._new_headings(gap):
            level = self._base.top_level(gap.old_start, gap.old_end)
            below = range(end, self._present.first_heading(end, len(present), deepest=level))
            if any(at in self._added and present[at].strip() for at in below):
                return True
        old, new = ([line for line in side if line.strip()] for side in gap.sides(base, incoming))
        if not old or (new and indentation(new[-1]) == indentation(old[-1]) and len(new) == len(old)):
            return False
        return end_of_children(present, end, self._end_of_added(end), min(map(indentation, old))) > end
