"""Telling whether a link's words were misspelled, where the user and no suggestion said what it meant."""

from vaulttui.audit.suggestions.prose import ProseIndex
from vaulttui.audit.suggestions.real_words import WrittenName
from vaulttui.audit.suggestions.words import letters_of, words_of


def is_misspelling(written: str, meant: str, prose: ProseIndex) -> bool:
    """Tell whether only a slip or an accent sets the names apart. Other punctuation or letter case is no mistake."""
    if letters_of(written) == letters_of(meant):
        return False
    name, words = WrittenName(written, prose), words_of(meant)
    return name.is_respelling_of(words) and name.is_misspelling_of(words)
