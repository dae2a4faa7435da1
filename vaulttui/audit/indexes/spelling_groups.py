"""A tally of words that finds those which are one word in several spellings."""

import re
from collections import Counter

from vaulttui.common.text import searchable

# Between two digits a mark means something, and so it does at either end: `1-2`, `A-`.
_SEPARATORS = re.compile(r"(?<=[^\W\d_])[-_ ]++(?=[^\W_])|(?<=\d)[-_ ]++(?=[^\W\d_])")
_SHORTEST_SINGULAR = 3
_MANY_WORDS = 50


def common_form(word: str) -> str:
    """Without letter case, separators or a plural `s`."""
    form = searchable(word)
    if not form.isalnum():
        form = _SEPARATORS.sub("", form)
    if len(form) > _SHORTEST_SINGULAR and form[-1] == "s" and form[-2] != "s" and form[-2].isalpha():
        return form[:-1]
    return form


class Families:
    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.uses = 0
        self._spellings: dict[str, tuple[str, ...]] = {}  # By their common form.

    @property
    def are_identifiers(self) -> bool:
        """Many words, and hardly one used twice: two that look alike are then two things."""
        return len(self.counts) >= max(_MANY_WORDS, 0.95 * self.uses)

    def change(self, changes: Counter[str]) -> dict[str, tuple[str, ...]]:
        """Gives the spellings of each form that has several, or has just ceased to."""
        touched = {}
        for word, change in changes.items():
            if not change:
                continue
            self.uses += change
            form = common_form(word)
            before = self._spellings.pop(form, ())
            spellings = tuple(other for other in before if other != word)
            if count := self.counts.pop(word, 0) + change:
                self.counts[word] = count
                spellings += (word,)
            if spellings:
                self._spellings[form] = spellings
            if len(before) > 1 or len(spellings) > 1 or form in touched:
                touched[form] = spellings
        return touched
