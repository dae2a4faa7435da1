"""Find the files whose names are like a written one, and weigh that likeness as a clue."""

import math
from collections import Counter
from collections.abc import Iterator

from vaulttui.audit.suggestions.ranking import REASONS, Clue, Evidence
from vaulttui.audit.suggestions.real_words import WrittenName
from vaulttui.audit.suggestions.word_index import ALIKE, MOST_WORDS, RARE, WordIndex
from vaulttui.audit.suggestions.words import Words, word_likeness, words_of
from vaulttui.common.fuzzy import likeness
from vaulttui.common.paths import fold


def worth_of(alike: float) -> float:
    """Turn the likeness of two names, from 0 to 1, into the factor by which it weakens a clue.

    That falls faster than the likeness, since each word that only one name has is a doubt.
    """
    return math.pow(alike, 1.5)


def add_likeness(
    evidence: Evidence, path: str, written: WrittenName, name: str, alike: float, *, anchor: str = ""
) -> None:
    """Add a clue that a link meant `path`, because its `name` respells the written one or shares words with it."""
    words = words_of(name)
    if written.is_respelling_of(words):
        per_cent = round(likeness(fold(written.text), fold(name)))
        clue = Clue("similar", REASONS["similar"].trust * alike, str(per_cent), written.is_misspelling_of(words))
        evidence.add_clue(path, "name", clue, anchor=anchor)
    elif alike >= ALIKE:
        evidence.add(path, "name", "words", worth_of(alike), detail=name, anchor=anchor)


class SimilarNames:
    """Keep files' names, so as to find those that are like a written one."""

    def __init__(self) -> None:
        self._files: dict[Words, Counter[tuple[str, str]]] = {}  # Each path, with the name as it is spelled there.
        self._index = WordIndex()

    def add(self, name: str, path: str) -> None:
        """Record that the file at `path` goes by this name, so that `like` can find it."""
        words = words_of(name)[:MOST_WORDS]
        if words not in self._files:
            self._files[words] = Counter()
            self._index.add(words)
        self._files[words][path, name] += 1

    def remove(self, name: str, path: str) -> None:
        """Take back one earlier `add` of this name for the file at `path`."""
        words = words_of(name)[:MOST_WORDS]
        files = self._files[words]
        files[path, name] -= 1
        if not files[path, name]:
            del files[path, name]
        if not files:
            del self._files[words]
            self._index.remove(words)

    def like(self, written: WrittenName) -> Iterator[tuple[str, str, float]]:
        """Yield each path that has a name like the written one, with that name and their likeness."""
        for words in self._index.closest(written.words):
            alike = word_likeness(written.words, words, self._index.weight, kinship=written.kinship)
            if alike >= ALIKE and len(self._files[words]) <= RARE:
                for path, spelled in sorted(self._files[words]):
                    yield path, spelled, alike
