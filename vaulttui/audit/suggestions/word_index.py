"""Find the names that share their words with a given name, at a cost that does not grow with the vault."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from heapq import nlargest
from itertools import chain, filterfalse

from vaulttui.audit.suggestions.words import Words, is_only_numbers, kinship, possible_forms, signatures

RARE = 30  # So many names are looked at for their rare words, and as many for having all the words.
MOST_WORDS = 30  # A longer text is no name.
ALIKE = 0.5  # The least likeness that is worth a look.
_COMPARED = 6  # Names that are compared closely, after a rough count of their words.


class WordIndex:
    """Index names by their words, and the words by their other forms."""

    def __init__(self) -> None:
        self._names: set[Words] = set()
        self._with_word: dict[str, set[Words]] = {}
        self._by_signature: defaultdict[str, list[str]] = defaultdict(list)
        # These two hold until a name comes or goes.
        self._weights: dict[str, float] = {}
        self._forms: dict[str, list[str]] = {}

    def add(self, name: Words) -> None:
        """Index a name under each of its words, and clear the cached weights and word forms."""
        self._weights.clear()
        self._forms.clear()
        self._names.add(name)
        for word in name:
            if word not in self._with_word:
                self._add_word(word)
            self._with_word[word].add(name)

    def _add_word(self, word: str) -> None:
        """Register a new word, with no names yet, under the keys by which its typos and other forms find it."""
        self._with_word[word] = set()
        for signature in signatures(word):
            self._by_signature[signature].append(word)

    def remove(self, name: Words) -> None:
        """Take a name out of the index, and clear the cached weights and word forms."""
        self._weights.clear()
        self._forms.clear()
        self._names.remove(name)
        for word in name:
            self._with_word[word].discard(name)

    def weight(self, word: str) -> float:
        """Weigh how much it says that two names share this word: the rarer, the more."""
        if word not in self._weights:
            self._weights[word] = math.log(1 + len(self._names) / max(1, self._count_names_with(word)))
        return self._weights[word]

    def _count_names_with(self, word: str) -> int:
        """Count the indexed names that have exactly this word."""
        return len(self._with_word.get(word, ()))

    def closest(self, wanted: Words) -> list[Words]:
        """List the few indexed names most like `wanted`, by the words they share, with rare words counting more.

        A name of numbers alone, such as a date, is close to none.
        """
        if len(wanted) > MOST_WORDS or is_only_numbers(wanted):
            return []
        shortlist = self._shortlist(wanted)
        if not shortlist:
            return []
        worth = {form: min(self.weight(word), self.weight(form)) for word in wanted for form in self._forms_of(word)}
        own_weight = sum(map(self.weight, wanted))

        def rough_likeness(name: Words) -> tuple[float, Words]:
            shared = sum(worth[word] for word in name if word in worth)
            return 2 * shared / (own_weight + sum(map(self.weight, name))), name

        return [name for alike, name in nlargest(_COMPARED, map(rough_likeness, shortlist)) if alike >= ALIKE]

    def _shortlist(self, wanted: Words) -> set[Words]:
        """Collect the names worth comparing with `wanted`.

        They have one of its rarest words, or all its words, or are `wanted` less one word.
        """
        if any(word.isdecimal() and not self._with_word.get(word) for word in wanted):
            return set()
        found = {wanted[:at] + wanted[at + 1 :] for at in range(len(wanted))} & self._names
        likeliest, groups = [], []
        for word in wanted:
            if having := [names for form in self._forms_of(word) if (names := self._with_word.get(form))]:
                likeliest.append(having[0])
                groups += having
        for names in sorted(groups, key=len):
            if len(found) + len(names) <= RARE:
                found |= names
        if len(likeliest) > 1:
            with_all = set.intersection(*sorted(likeliest, key=len))
            if len(with_all) <= RARE:
                found |= with_all
        return found

    def _forms_of(self, word: str) -> list[str]:
        """List the word itself, and then its other forms and spellings, the commonest first."""
        if word not in self._forms:
            groups = (self._by_signature.get(signature, ()) for signature in signatures(word))
            near = {other for group in groups if len(group) <= RARE for other in group if other != word}
            forms = [other for other in near if self._with_word[other] and kinship(word, other)]
            self._forms[word] = [word, *sorted(forms, key=lambda form: (-len(self._with_word[form]), form))]
        return self._forms[word]


class PartialWordIndex(WordIndex):
    """Index only what `closest` needs for names that are known beforehand, which is far quicker. Do not change it."""

    def __init__(self, names: set[Words], wanted: Collection[Words]) -> None:
        super().__init__()
        self._names = names
        self._counts = Counter(chain.from_iterable(names))
        wanted_words = set(chain.from_iterable(wanted))
        wanted_signatures = set(chain.from_iterable(map(signatures, wanted_words)))
        needed = {
            word
            for word in possible_forms(wanted_words, self._counts)
            if word in wanted_words or not wanted_signatures.isdisjoint(signatures(word))
        }
        for word in needed:
            self._add_word(word)
        for name in filterfalse(needed.isdisjoint, names):
            for word in needed.intersection(name):
                self._with_word[word].add(name)

    def _count_names_with(self, word: str) -> int:
        """Count the names that have this word, even if the word was left out of the index."""
        return self._counts[word]
