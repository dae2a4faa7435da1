"""Find out whether some words of a text belong to a longer name, as `kiln` does in `kiln wash`."""

import re
from collections import defaultdict
from collections.abc import Iterable

from vaulttui.common.paths import fold
from vaulttui.syntax.prose.word_bounds import is_whole_word

_LONGEST_NAME = 120  # Characters. It bounds the search around each place.
_PREFIX = 2
# A name is the same with a hyphen for a space, or wrapped onto the next line of its paragraph.
_GAP = re.compile(r"[ \t]*+\n[ \t>]*+(?!\n)|[ \t]++|-")


def _comparable(text: str) -> str:
    """Fold the text's case, and turn each hyphen, run of spaces or line wrap into one space."""
    return _GAP.sub(" ", fold(text))


class LongerNames:
    """Index the names and aliases of a vault, each with the files that it names."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._files: defaultdict[str, set[str]] = defaultdict(set)
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)  # By the names' first characters.
        for written, path in names:
            name = _comparable(written)
            self._files[name].add(path)
            self._lengths[name[:_PREFIX]].add(len(name))

    def overlap(self, text: str, start: int, end: int, note: str) -> bool:
        """Tell whether a longer name of a file other than `note` takes in any of `text[start:end]`."""
        before = _comparable(text[max(start - _LONGEST_NAME, 0) : start])
        own = _comparable(text[start:end])
        around = before + own + _comparable(text[end : end + _LONGEST_NAME])
        for first in range(len(before) + len(own)):
            shortest = max(len(own), len(before) - first) + 1
            for length in self._lengths.get(around[first : first + _PREFIX], ()):
                last = first + length
                files = self._files.get(around[first:last]) if shortest <= length <= len(around) - first else None
                if files and note not in files and is_whole_word(around, first, last, before_particles=True):
                    return True
        return False
