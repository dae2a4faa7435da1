"""Which lines differ between two texts, in time that stays near linear on huge files."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

Gap = tuple[int, int, int, int]  # old[a:b] became new[c:d].
_MAX_EXACT_PAIRS = 4000  # difflib is quadratic, so it only gets small gaps.


def differences(old: list[bytes], new: list[bytes]) -> Iterator[Gap]:
    a, end_a, c, end_c = _trimmed(old, new, (0, len(old), 0, len(new)))
    for b, d in (*_anchors(old, new, (a, end_a, c, end_c)), (end_a, end_c)):
        if a < b or c < d:
            yield from _refined(old, new, _trimmed(old, new, (a, b, c, d)))
        a, c = b + 1, d + 1


def _trimmed(old: list[bytes], new: list[bytes], gap: Gap) -> Gap:
    a, b, c, d = gap
    while a < b and c < d and old[a] == new[c]:
        a, c = a + 1, c + 1
    while a < b and c < d and old[b - 1] == new[d - 1]:
        b, d = b - 1, d - 1
    return a, b, c, d


def _anchors(old: list[bytes], new: list[bytes], gap: Gap) -> list[tuple[int, int]]:
    """The longest run, in order, of lines that occur once on each side (patience diff)."""
    a, b, c, d = gap
    if b - a < 2 or d - c < 2:
        return []
    in_old, in_new = Counter(old[a:b]), Counter(new[c:d])
    places = {new[at]: at for at in range(c, d) if in_new[new[at]] == 1 == in_old[new[at]]}
    sources = {places[old[at]]: at for at in range(a, b) if old[at] in places}
    tops: list[int] = []
    previous = {}
    for place in sources:
        pile = bisect_left(tops, place)
        previous[place] = tops[pile - 1] if pile else -1
        tops[pile : pile + 1] = [place]
    run = []
    place = tops[-1] if tops else -1
    while place >= 0:
        run.append((sources[place], place))
        place = previous[place]
    return run[::-1]


def _refined(old: list[bytes], new: list[bytes], gap: Gap) -> Iterator[Gap]:
    a, b, c, d = gap
    if a == b and c == d:
        return
    if set(old[a:b]).isdisjoint(new[c:d]):
        yield gap
    elif (b - a) * (d - c) <= _MAX_EXACT_PAIRS:
        from difflib import SequenceMatcher

        for tag, i, j, k, m in SequenceMatcher(None, old[a:b], new[c:d], autojunk=False).get_opcodes():
            if tag != "equal":
                yield a + i, a + j, c + k, c + m
    else:
        shared = min(b - a, d - c)
        yield from ((a + at, a + at + 1, c + at, c + at + 1) for at in range(shared) if old[a + at] != new[c + at])
        if b - a != d - c:
            yield a + shared, b, c + shared, d
