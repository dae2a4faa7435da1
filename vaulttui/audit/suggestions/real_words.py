"""Tell a typo from another word that only looks alike, as `medication` does beside `meditation`."""

import re

from vaulttui.audit.suggestions.prose import ProseIndex
from vaulttui.audit.suggestions.words import (
    ANOTHER_FORM,
    Words,
    is_one_edit_apart,
    kinship,
    letters_of,
    word_likeness,
    words_of,
)

_RARE_SLIP = 20  # A spelling that one note uses is still a slip if so many use the right one.
_LONG_WORD = 8  # From this many letters, few real words are one slip apart.
_SHORT_ENDING = 2
_PLURAL_IN_ES = ("s", "x", "z", "ch", "sh", "o")
# The English endings that make a word of its own from a stem: `communism` is no form of `community`.
_WORD_ENDING = re.compile(r"(?:is[mt]|ity|ion|ive|ment|ness|[ae]nc[ey]|ship|hood|ic|al|ous|ful|less|[ai]ble)s?\Z")
# Letters that sound alike, and the rows of a keyboard, in which a finger slips to the next key.
_SOUNDING_ALIKE = ("aeiouy", "ckq", "csz", "gj", "mn")
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"


class WrittenName:
    """Compare a name, as links write it, with others. The prose decides which of its words may be typos."""

    def __init__(self, text: str, prose: ProseIndex, *, is_repeated: bool = False) -> None:
        """Split the name into words. `is_repeated` says that several notes write it so."""
        self.text, self.words = text, words_of(text)
        self._prose, self._is_repeated = prose, is_repeated

    def kinship(self, written: str, meant: str) -> float:
        """Score from 0 to 1 how well a written word stands for another, as its typo or with another ending.

        It is 0 if the vault's prose shows the written one to be a word in its own right.
        """
        alike = kinship(written, meant)
        if not alike or written == meant:
            return alike
        if _differ_in_number(written, meant):
            return ANOTHER_FORM
        if len(self.words) > 1 and _differ_in_tense(written, meant):
            return alike
        if is_one_edit_apart(written, meant):
            return alike if self._is_slip(written, meant) else 0
        return alike if self._is_another_form(written, meant) else 0

    def likeness(self, name: Words) -> float:
        """Score from 0 to 1 how alike this name and another are, by their words, allowing for typos and endings."""
        return word_likeness(self.words, name, kinship=self.kinship)

    def is_respelling_of(self, name: Words) -> bool:
        """Tell whether this name has the other's words in the same order, but for typos and endings."""
        return len(self.words) == len(name) and all(map(self.kinship, self.words, name))

    def has_the_words_of(self, name: Words) -> bool:
        """Tell whether this name differs from another, of as many words, only in accents and plurals."""
        pairs = zip(self.words, name, strict=True)
        return all(written == meant or _differ_in_number(written, meant) for written, meant in pairs)

    def is_misspelling_of(self, name: Words) -> bool:
        """Tell whether this name differs from another by a typo or an accent, and not only by word endings.

        Ask only if `is_respelling_of` holds.
        """
        differing = [(written, meant) for written, meant in zip(self.words, name, strict=True) if written != meant]
        return not differing or any(
            is_one_edit_apart(written, meant) and not _differ_in_number(written, meant) for written, meant in differing
        )

    def _is_slip(self, written: str, meant: str) -> bool:
        """Tell whether a word that is one edit from another is a typo of it, by how much the prose uses each."""
        if uses := self._prose.notes_using(written):
            is_outnumbered = uses == 1 and self._prose.notes_using(meant) >= _RARE_SLIP
            return is_outnumbered and _is_common_slip(written, meant)
        if not self._is_repeated:
            return True
        # Several notes agree on it. Completion copies a slip too, but it takes more to call it one.
        is_in_use = self._prose.notes_using(meant) > 1  # Beside the note that has it as its name.
        return _is_common_slip(written, meant) and (len(self.words) > 1 or len(meant) >= _LONG_WORD or is_in_use)

    def _is_another_form(self, written: str, meant: str) -> bool:
        """Tell whether two words with one stem may be inflections of one word, and not two different words.

        The written one must be unused in the prose, and be long or part of a name of several words.
        """
        if _WORD_ENDING.search(written) or _WORD_ENDING.search(meant):
            return False
        shorter, longer = sorted((written, meant), key=len)
        only_adds = (
            len(shorter) >= _LONG_WORD and longer.startswith(shorter) and len(longer) - len(shorter) <= _SHORT_ENDING
        )
        return (len(self.words) > 1 or only_adds) and not self._prose.notes_using(written)


class TrustedSpelling(WrittenName):
    """Take every word for a possible typo, without reading the prose. It gives an upper bound of the likeness."""

    def kinship(self, written: str, meant: str) -> float:
        """Score from 0 to 1 how alike two words are by spelling alone, without asking if the written one is real."""
        return max(kinship(written, meant), ANOTHER_FORM if _differ_in_number(written, meant) else 0)


def is_misspelling(written: str, meant: str, prose: ProseIndex) -> bool:
    """Tell whether one name is the other with a slip or a wrong accent. Letter case and punctuation are no slip."""
    name, words = WrittenName(written, prose), words_of(meant)
    return letters_of(written) != letters_of(meant) and name.is_respelling_of(words) and name.is_misspelling_of(words)


def _differ_in_number(one: str, other: str) -> bool:
    """Tell whether one word is the other's English plural."""
    singular, plural = sorted((one, other), key=len)
    if singular.endswith(_PLURAL_IN_ES) and plural == singular + "es":
        return True
    if singular.endswith("y") and plural == singular[:-1] + "ies":
        return True
    return plural == singular + "s" and not singular.endswith("s")


def _differ_in_tense(one: str, other: str) -> bool:
    """Tell whether one word is the other with `-ed` or `-ing`."""
    verb, form = sorted((one, other), key=len)
    return form in (verb + "ed", verb.removesuffix("e") + "ing")


def _is_common_slip(written: str, meant: str) -> bool:
    """Tell whether one edit drops, adds or swaps letters, or puts one for another that is easily taken for it."""
    if len(written) != len(meant) or sorted(written) == sorted(meant):
        return True
    one, other = next((one, other) for one, other in zip(written, meant, strict=True) if one != other)
    sound_alike = any(one in letters and other in letters for letters in _SOUNDING_ALIKE)
    return sound_alike or one + other in _KEY_ROWS or other + one in _KEY_ROWS
