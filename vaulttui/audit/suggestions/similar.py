"""Finding the names that are like one, at a cost that does not grow with the vault."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest

from vaulttui.audit.suggestions.ranking import REASONS, Clue, Evidence
from vaulttui.audit.suggestions.real_words import WrittenName
from vaulttui.audit.suggestions.words import Words, is_only_numbers, kinship, signatures, word_likeness, words_of
from vaulttui.common.fuzzy import likeness
from vaulttui.common.paths import fold

_RARE = 30  # So many names are looked at for their rare words, and as many for having all the words.
_MOST_WORDS = 30  # A longer text is no name.
_COMPARED = 6  # Names that are compared closely, after a rough count of their words.
_ALIKE = 0.5


def worth_of(alike: float) -> float:
    """Each word that only one of two names has is a reason to doubt, so the worth falls faster than the likeness."""
    return math.pow(alike, 1.5)


def add_likeness(
    evidence: Evidence, path: str, written: WrittenName, name: str, alike: float, *, anchor: str = ""
) -> None:
    """Add the clue of a name that is like the one written."""
    words = words_of(name)
    if written.is_respelling_of(words):
        per_cent = round(likeness(fold(written.text), fold(name)))
        trust, _ = REASONS["similar"]
        clue = Clue("similar", trust * alike, str(per_cent), written.is_misspelling_of(words))
        evidence.add_clue(path, "name", clue, anchor=anchor)
    elif alike >= _ALIKE:
        evidence.add(path, "name", "words", worth_of(alike), detail=name, anchor=anchor)


class SimilarNames:
    def __init__(self) -> None:
        self._files: dict[Words, Counter[tuple[str, str]]] = {}  # Each path, with the name as it is spelled there.
        self._with_word: dict[str, set[Words]] = {}
        self._by_signature: defaultdict[str, list[str]] = defaultdict(list)
        # These two hold until a name comes or goes.
        self._weights: dict[str, float] = {}
        self._forms: dict[str, list[str]] = {}

    def add(self, name: str, path: str) -> None:
        self._weights.clear()
        self._forms.clear()
        words = words_of(name)[:_MOST_WORDS]
        self._files.setdefault(words, Counter())[path, name] += 1
        for word in words:
            if word not in self._with_word:
                self._with_word[word] = set()
                for signature in signatures(word):
                    self._by_signature[signature].append(word)
            self._with_word[word].add(words)

    def remove(self, name: str, path: str) -> None:
        self._weights.clear()
        self._forms.clear()
        words = words_of(name)[:_MOST_WORDS]
        files = self._files[words]
        files[path, name] -= 1
        if not files[path, name]:
            del files[path, name]
        if not files:
            del self._files[words]
            for word in words:
                self._with_word[word].discard(words)

    def like(self, written: WrittenName) -> Iterator[tuple[str, str, float]]:
        """Each path, its name that is like this one, and their likeness."""
        wanted = written.words
        if len(wanted) > _MOST_WORDS or is_only_numbers(wanted):
            return
        for words in self._closest(wanted):
            alike = word_likeness(wanted, words, self._weight, kinship=written.kinship)
            if alike >= _ALIKE and len(self._files[words]) <= _RARE:
                for path, spelled in sorted(self._files[words]):
                    yield path, spelled, alike

    def _weight(self, word: str) -> float:
        """The rarer, the more it says."""
        if word not in self._weights:
            self._weights[word] = math.log(1 + len(self._files) / max(1, len(self._with_word.get(word, ()))))
        return self._weights[word]

    def _closest(self, wanted: Words) -> list[Words]:
        shortlist = self._shortlist(wanted)
        if not shortlist:
            return []
        worth = {form: min(self._weight(word), self._weight(form)) for word in wanted for form in self._forms_of(word)}
        own_weight = sum(map(self._weight, wanted))

        def rough_likeness(words: Words) -> tuple[float, Words]:
            shared = sum(worth[word] for word in words if word in worth)
            return 2 * shared / (own_weight + sum(map(self._weight, words))), words

        return [words for alike, words in nlargest(_COMPARED, map(rough_likeness, shortlist)) if alike >= _ALIKE]

    def _shortlist(self, wanted: Words) -> set[Words]:
        """The names with its rarest words, those with all of its words, and itself less one word."""
        if any(word.isdecimal() and not self._with_word.get(word) for word in wanted):
            return set()
        found = {wanted[:at] + wanted[at + 1 :] for at in range(len(wanted))} & self._files.keys()
        likeliest, groups = [], []
        for word in wanted:
            if having := [names for form in self._forms_of(word) if (names := self._with_word.get(form))]:
                likeliest.append(having[0])
                groups += having
        for names in sorted(groups, key=len):
            if len(found) + len(names) <= _RARE:
                found |= names
        if len(likeliest) > 1:
            with_all = set.intersection(*sorted(likeliest, key=len))
            if len(with_all) <= _RARE:
                found |= with_all
        return found

    def _forms_of(self, word: str) -> list[str]:
        """Itself first, and then the commonest."""
        if word not in self._forms:
            groups = (self._by_signature.get(signature, ()) for signature in signatures(word))
            near = {other for group in groups if len(group) <= _RARE for other in group if other != word}
            forms = [other for other in near if self._with_word[other] and kinship(word, other)]
            self._forms[word] = [word, *sorted(forms, key=lambda form: (-len(self._with_word[form]), form))]
        return self._forms[word]
