"""Find which lines differ between two texts, in time that stays near linear on huge files."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from io import BytesIO
from typing import NamedTuple

_MAX_EXACT_PAIRS = 4000  # difflib is quadratic, so it only gets small gaps.
_MAX_BIT_PAIRS = 500_000_000  # The next way needs a bit of memory for each pair.
_NO_LINE = -1


class Gap(NamedTuple):
    """Mark one difference: `old[old_start:old_end]` became `new[new_start:new_end]`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def growth(self) -> int:
        """Count the lines that this difference adds, less those that it removes."""
        return (self.new_end - self.new_start) - (self.old_end - self.old_start)

    @property
    def only_removes(self) -> bool:
        """Tell whether this difference adds no lines."""
        return self.new_start == self.new_end

    def sides(self, old: list[bytes], new: list[bytes]) -> tuple[list[bytes], list[bytes]]:
        """Give the lines of `old` that this difference removes, and those of `new` that it adds."""
        return old[self.old_start : self.old_end], new[self.new_start : self.new_end]

    def shifted(self, old_by: int, new_by: int) -> "Gap":
        """Give the same difference with its old line range moved by `old_by`, and its new one by `new_by`."""
        return Gap(self.old_start + old_by, self.old_end + old_by, self.new_start + new_by, self.new_end + new_by)


def lines_of(text: bytes) -> list[bytes]:
    """Split the text after each line feed."""
    return BytesIO(text).readlines()


def differences(old: list[bytes], new: list[bytes]) -> Iterator[Gap]:
    """Yield, in order, the stretches in which two lists of lines or words differ."""
    whole = _trimmed(old, new, Gap(0, len(old), 0, len(new)))
    for gap in gaps_between(unique_matches(old, new, whole), whole):
        yield from _refined(old, new, _trimmed(old, new, gap))


def gaps_between(matches: Iterable[tuple[int, int]], whole: Gap) -> Iterator[Gap]:
    """Yield the unmatched stretches of `whole`, around the ordered (old index, new index) pairs in `matches`."""
    old_start, new_start = whole.old_start, whole.new_start
    for old_end, new_end in (*matches, (whole.old_end, whole.new_end)):
        if old_start < old_end or new_start < new_end:
            yield Gap(old_start, old_end, new_start, new_end)
        old_start, new_start = old_end + 1, new_end + 1


def _trimmed(old: list[bytes], new: list[bytes], gap: Gap) -> Gap:
    """Narrow a gap by the lines at its start and its end that are the same on both sides."""
    old_start, old_end, new_start, new_end = gap
    while old_start < old_end and new_start < new_end and old[old_start] == new[new_start]:
        old_start, new_start = old_start + 1, new_start + 1
    while old_start < old_end and new_start < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return Gap(old_start, old_end, new_start, new_end)


def unique_matches(old: list[bytes], new: list[bytes], gap: Gap) -> list[tuple[int, int]]:
    """Find the longest run, in order, of lines that occur once on each side (patience diff)."""
    old_start, old_end, new_start, new_end = gap
    if old_end - old_start < 2 or new_end - new_start < 2:
        return []
    in_old, in_new = Counter(old[old_start:old_end]), Counter(new[new_start:new_end])
    places = {new[at]: at for at in range(new_start, new_end) if in_new[new[at]] == 1 == in_old[new[at]]}
    sources = {places[old[at]]: at for at in range(old_start, old_end) if old[at] in places}
    tops = [_NO_LINE]  # For each length of run, the lowest place at which one ends.
    previous = {}
    for place in sources:
        length = bisect_left(tops, place)
        previous[place] = tops[length - 1]
        tops[length : length + 1] = [place]
    run = []
    place = tops[-1]
    while place != _NO_LINE:
        run.append((sources[place], place))
        place = previous[place]
    return run[::-1]


def _refined(old: list[bytes], new: list[bytes], gap: Gap) -> Iterator[Gap]:
    """Split a gap around the lines that both sides share, by the most exact method that its size allows."""
    old_start, old_end, new_start, new_end = gap
    removed, added = old[old_start:old_end], new[new_start:new_end]
    if not removed and not added:
        return
    if set(removed).isdisjoint(added):
        yield gap
    elif len(removed) * len(added) <= _MAX_EXACT_PAIRS:
        matcher = SequenceMatcher(None, removed, added, autojunk=False)
        for tag, old_from, old_to, new_from, new_to in matcher.get_opcodes():
            if tag != "equal":
                yield Gap(old_start + old_from, old_start + old_to, new_start + new_from, new_start + new_to)
    elif len(removed) * len(added) <= _MAX_BIT_PAIRS:
        yield from _fewest_changes(removed, added, old_start, new_start)
    else:
        shared = min(len(removed), len(added))
        for at in range(shared):
            if removed[at] != added[at]:
                yield Gap(old_start + at, old_start + at + 1, new_start + at, new_start + at + 1)
        if len(removed) != len(added):
            yield Gap(old_start + shared, old_end, new_start + shared, new_end)


def _fewest_changes(removed: list[bytes], added: list[bytes], old_start: int, new_start: int) -> Iterator[Gap]:
    """Yield the gaps around the longest common subsequence of the two sides."""
    from rapidfuzz.distance import Indel  # Few diffs need it, and it is slow to load.

    numbers: dict[bytes, int] = {}
    old, new = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (removed, added))
    old_at = new_at = 0
    for same in Indel.editops(old, new).as_matching_blocks():
        if (old_at, new_at) != (same.a, same.b):
            yield Gap(old_start + old_at, old_start + same.a, new_start + new_at, new_start + same.b)
        old_at, new_at = same.a + same.size, same.b + same.size
