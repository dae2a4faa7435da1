"""Tell which line of the present text each line of the base has become, and where that is in doubt.

A plain diff knows only equal lines. To it, an edited line and a new one beside it are one change.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from vaulttui.storage.line_diff import Gap, differences, gaps_between, unique_matches
from vaulttui.syntax.prose.words import words_of
from vaulttui.undo.merge.by_word import WORD_CHARACTER
from vaulttui.undo.merge.regions import line_for_line

# What a pair of lines is worth. An edited line gets up to 1, by how many of its words it has kept.
_EQUAL = 1.3
_EQUAL_BLANK = 0.2
_SURE_LEAD = 0.15  # How much better than every other pairing the best must be.
_MOST_PAIRS = 10_000  # Comparing each line with each is quadratic.
_MOST_SEARCHED = 500_000  # Past this many comparisons, a line that has gone is in doubt.


class Alignment:
    """Pair the base's lines with the present ones. Care is taken only around the `incoming_gaps`."""

    def __init__(self, base: list[bytes], present: list[bytes], incoming_gaps: list[Gap]) -> None:
        self.gaps: list[Gap] = []  # From the base to the present text.
        self.doubtful: set[int] = set()  # The base's lines that may have become another line than they are paired with.
        self._base, self._present, self._incoming_gaps = base, present, incoming_gaps
        self._in_base, self._in_present = Counter(base), Counter(present)
        self._words: dict[bytes, Counter[bytes]] = {}
        self._searched = 0
        self._changed = {at for gap in incoming_gaps for at in range(gap.old_start, gap.old_end)}
        # A line that is to change is no landmark: its copy may be new, and the line itself edited.
        landmarks = [b"" if at in self._changed or not line.strip() else line for at, line in enumerate(base)]
        whole = Gap(0, len(base), 0, len(present))
        for stretch in gaps_between(unique_matches(landmarks, present, whole), whole):
            self._align(stretch)

    def moved_to(self, at: int) -> int | None:
        """Find where a line of the base stands now, if it has left its place and is once in each text."""
        line = self._base[at]
        if line.strip() and self._in_base[line] == 1 == self._in_present[line]:
            return self._added_lines.get(line)
        return None

    def has_lookalike(self, at: int) -> bool:
        """Tell whether any line that was added could be this line of the base, moved and perhaps edited."""
        line = self._base[at]
        if not line.strip():
            return False
        self._searched += len(self._added_lines)
        return self._searched > _MOST_SEARCHED or any(self._score(line, added) for added in self._added_lines)

    def is_alike(self, old: bytes, new: bytes) -> bool:
        """Tell whether the new line could be the old one, edited."""
        return self._score(old, new) > 0

    @cached_property
    def _added_lines(self) -> dict[bytes, int]:
        """Map each line that the present text has gained to its index."""
        return {self._present[at]: at for gap in self.gaps for at in range(gap.new_start, gap.new_end)}

    def _align(self, stretch: Gap) -> None:
        """Find the gaps in a stretch between two unchanged lines: by likeness where that matters, and else by a plain
        diff.
        """
        old, new = stretch.sides(self._base, self._present)
        if old == new:
            return
        if self._meets_incoming_change(stretch) and len(old) * len(new) <= _MOST_PAIRS:
            self._pair_lines(stretch)
            return
        for gap in differences(old, new):
            gap = gap.shifted(stretch.old_start, stretch.new_start)
            pairs = (gap.old_end - gap.old_start) * (gap.new_end - gap.new_start)
            if self._meets_incoming_change(gap) and pairs <= _MOST_PAIRS:
                self._pair_lines(gap)
            else:
                self.gaps += line_for_line([gap])

    def _meets_incoming_change(self, stretch: Gap) -> bool:
        """Tell whether a change that is being merged in overlaps or borders this stretch of the base."""
        gaps = self._incoming_gaps
        index = bisect_left(gaps, stretch.old_start, key=lambda gap: gap.old_end)
        return index < len(gaps) and gaps[index].old_start <= stretch.old_end

    def _pair_lines(self, stretch: Gap) -> None:
        """Pair a stretch's lines by likeness, and note which of those that are to change are in doubt."""
        old, new = stretch.sides(self._base, self._present)
        if not old or not new or _is_rewrapped(old, new):
            self.gaps.append(stretch)
            return
        pairing = _Pairing([[self._score(line, other) for other in new] for line in old])
        pairs = [(stretch.old_start + row, stretch.new_start + column) for row, column in pairing.best()]
        gaps = list(line_for_line(gaps_between(pairs, stretch)))
        for old_at, new_at in pairs:
            line, partner = self._base[old_at], self._present[new_at]
            if line != partner:
                gaps.append(Gap(old_at, old_at + 1, new_at, new_at + 1))
            if old_at in self._changed and line.strip():
                column = new_at - stretch.new_start
                rivals = pairing.rivals(old_at - stretch.old_start, column)
                has_rival = any(not _are_adjacent_copies(new, column, rival) for rival in rivals)
                may_have_moved = line != partner and self._in_present[line] >= self._in_base[line]
                if has_rival or may_have_moved:
                    self.doubtful.add(old_at)
        self.gaps += sorted(gaps)

    def _score(self, old: bytes, new: bytes) -> float:
        """Rate how likely the one line is to have become the other. 0 means that they are not to be paired."""
        if old == new:
            return _EQUAL if old.strip() else _EQUAL_BLANK
        if self._in_present[new] <= self._in_base[new] and self._in_present[old] >= self._in_base[old]:
            return 0  # Both lines are still there as they were.
        old_words, new_words = self._words_in(old), self._words_in(new)
        shared = sum(min(count, new_words[word]) for word, count in old_words.items() if word in new_words)
        if 2 * shared <= old_words.total():
            return 0
        # People add to a line more often than they take from it.
        return 0.8 * shared / old_words.total() + 0.2 * shared / new_words.total()

    def _words_in(self, line: bytes) -> Counter[bytes]:
        """Count each word of a line, in lower case and without punctuation. The counts are cached."""
        if line not in self._words:
            self._words[line] = Counter(filter(WORD_CHARACTER.search, words_of(line.lower())))
        return self._words[line]


class _Pairing:
    """Find the pairs of rows and columns, in order, whose scores have the highest sum."""

    def __init__(self, scores: list[list[float]]) -> None:
        self._scores = scores
        self._before = _best_sums(scores)
        from_the_end = _best_sums([row[::-1] for row in reversed(scores)])
        self._after = [row[::-1] for row in reversed(from_the_end)]

    def best(self) -> Iterator[tuple[int, int]]:
        """Yield the (row, column) pairs, in order, whose scores have the highest sum. In a tie, the earlier wins."""
        scores, after = self._scores, self._after
        row = column = 0
        while after[row][column]:
            if scores[row][column] and after[row][column] == scores[row][column] + after[row + 1][column + 1]:
                yield row, column
                row, column = row + 1, column + 1
            elif after[row][column] == after[row + 1][column]:
                row += 1
            else:
                column += 1

    def rivals(self, row: int, column: int) -> Iterator[int]:
        """Yield the columns other than `column` that this row could pair with for almost the best total score."""
        enough = self._after[0][0] - _SURE_LEAD
        for other, score in enumerate(self._scores[row]):
            if (
                score
                and other != column
                and self._before[row][other] + score + self._after[row + 1][other + 1] > enough
            ):
                yield other


def _best_sums(scores: list[list[float]]) -> list[list[float]]:
    """Tabulate, for the first i rows and j columns, the highest sum of scores that pairing them in order gives."""
    sums = [[0.0] * (len(scores[0]) + 1)]
    for row in scores:
        above, current = sums[-1], [0.0]
        for column, score in enumerate(row):
            current.append(max(current[column], above[column + 1], score + above[column]))
        sums.append(current)
    return sums


def _are_adjacent_copies(lines: list[bytes], one: int, other: int) -> bool:
    """Tell whether two lines are copies with nothing else between them, so that either will do."""
    between = lines[min(one, other) : max(one, other) + 1]
    return len({line for line in between if line.strip()}) == 1


def _is_rewrapped(old: list[bytes], new: list[bytes]) -> bool:
    """Tell whether the same words were only broken into other lines."""
    has_other_lines = [line.split() for line in old if line.strip()] != [line.split() for line in new if line.strip()]
    return has_other_lines and b"".join(old).split() == b"".join(new).split()
