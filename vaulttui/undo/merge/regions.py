"""Group two sides' changes to one base into the regions that are merged one by one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaulttui.storage.line_diff import Gap


class Versions(NamedTuple):
    """Hold the three texts, each as its lines or its words."""

    base: list[bytes]
    incoming: list[bytes]
    present: list[bytes]


class Region(NamedTuple):
    """Hold a stretch of the base that either side has changed, as each of the three texts has it."""

    texts: Versions
    base_start: int
    present_start: int
    incoming_gaps: list[Gap]
    present_gaps: list[Gap]

    @property
    def base_end(self) -> int:
        """Give the index just past the region's last line or word in the base text."""
        return self.base_start + len(self.texts.base)

    @property
    def present_end(self) -> int:
        """Give the index just past the region's last line or word in the present text."""
        return self.present_start + len(self.texts.present)


class _Change(NamedTuple):
    start: int
    end: int
    is_present: bool
    gap: Gap


def regions(texts: Versions, incoming_gaps: Iterable[Gap], present_gaps: Iterable[Gap]) -> Iterator[Region]:
    """Group two sides' changes to one base text into regions of overlapping changes, and yield those in order.

    Changes that only touch are kept apart, but for two insertions at one place.
    """
    changes = [_Change(gap.old_start, gap.old_end, False, gap) for gap in incoming_gaps]
    changes += [_Change(gap.old_start, gap.old_end, True, gap) for gap in present_gaps]
    incoming_shift = present_shift = 0
    for start, end, group in _overlapping(sorted(changes)):
        incoming = [change.gap for change in group if not change.is_present]
        present = [change.gap for change in group if change.is_present]
        incoming_start, present_start = start + incoming_shift, start + present_shift
        incoming_shift += sum(gap.growth for gap in incoming)
        present_shift += sum(gap.growth for gap in present)
        stretch = Versions(
            texts.base[start:end],
            texts.incoming[incoming_start : end + incoming_shift],
            texts.present[present_start : end + present_shift],
        )
        yield Region(stretch, start, present_start, incoming, present)


def _overlapping(changes: list[_Change]) -> Iterator[tuple[int, int, list[_Change]]]:
    """Yield each group of sorted changes that overlap, after its start and its end in the base."""
    start = end = 0
    group: list[_Change] = []
    for change in changes:
        if group and change.start >= end and (change.start, change.end) != (start, end):
            yield start, end, group
            group = []
        if not group:
            start = change.start
        group.append(change)
        end = max(end, change.end)
    if group:
        yield start, end, group


def line_for_line(gaps: Iterable[Gap]) -> Iterator[Gap]:
    """Split each run of rewritten lines into single lines, so that the other side's line may stand between them."""
    for gap in gaps:
        if gap.growth:
            yield gap
            continue
        for old, new in zip(range(gap.old_start, gap.old_end), range(gap.new_start, gap.new_end), strict=True):
            yield Gap(old, old + 1, new, new + 1)
