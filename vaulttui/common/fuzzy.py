"""Compare names that are alike. rapidfuzz loads when it is first needed, which most commands never come to."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

Named = TypeVar("Named")


@cache
def _rapidfuzz() -> Any:
    """Import rapidfuzz on first use, and return the module."""
    return import_module("rapidfuzz")


def likeness(one: str, other: str) -> float:
    """Score how alike two names are, from 0 to 100."""
    score: float = _rapidfuzz().fuzz.ratio(one, other)
    return score


def differing_ranges(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """List the places where two lists of words differ, each as its range in the old list and in the new."""
    ranges = []
    old_done = new_done = 0
    for same in _rapidfuzz().distance.Indel.editops(old, new).as_matching_blocks():  # The last is empty, at the end.
        if (same.a, same.b) != (old_done, new_done):
            ranges.append((range(old_done, same.a), range(new_done, same.b)))
        old_done, new_done = same.a + same.size, same.b + same.size
    return ranges


def similar_names(name: str, names: Sequence[str], *, limit: int, at_least: int) -> list[tuple[int, float]]:
    """Find the closest names, each compared whole. Return the index and the likeness of each."""
    found = _rapidfuzz().process.extract(
        name, names, scorer=_rapidfuzz().fuzz.ratio, limit=limit, score_cutoff=at_least
    )
    return [(index, score) for _, score, index in found]


def closest(typed: str, names: Mapping[Named, str], *, limit: int, at_least: int) -> list[Named]:
    """Return the keys of the `names` closest to what a person typed, which may be only a part of a name.

    `at_least` is the lowest score to accept, from 0 to 100.
    """
    found = _rapidfuzz().process.extract(
        typed, names, scorer=_rapidfuzz().fuzz.WRatio, limit=limit, score_cutoff=at_least
    )
    return [key for _, _, key in found]
