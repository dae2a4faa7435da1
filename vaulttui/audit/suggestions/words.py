"""Split names into words, in any script, and score how alike two words or names are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import pairwise, zip_longest

from vaulttui.common.paths import fold

Words = tuple[str, ...]

_ASCII_WORD = re.compile(r"[a-z]+(?:\+\+|#(?!\w))?|\d+")  # `C++` and `C#` are not `C`.
_NOT_PLAIN = re.compile(r"[0-9+#\n]")
# It lowers the letters of ASCII, keeps line ends, and makes a space of the rest.
_LETTERS_AND_LINES = re.sub(rb"[^a-z\n]", b" ", bytes(range(256)).lower())
# Thai and Lao, Myanmar, Khmer, kana, and Han: the scripts that put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_STEM = 4  # Letters that two forms of a word share at the least.
SHORTEST_WORD = 3  # A shorter one has no other forms.
_LONGEST_WORD = 30
# What is left of a word's worth after a slip or a short ending, and after a long ending.
ANOTHER_FORM, _SAME_STEM = 0.8, 0.6
_SIBLING_DISCOUNT = 0.8  # Two names that each have a word of their own are more often siblings than one thing.


@cache
def _run_pattern() -> re.Pattern[str]:
    """Compile the regex that splits a name into runs: of digits, of a script with no spaces, or of other letters."""
    return re.compile(rf"[{_UNSPACED}]+|\d+|[^\s\d+#{_UNSPACED}]+(?:\+\+|#(?!\w))?")


@cache
def _letter_or_space(character: str) -> str:
    """Keep a word's character, and make a space of any other. `\\w` lacks the vowel marks of many scripts."""
    is_part_of_a_word = unicodedata.category(character)[0] in "LMN" and character != "\ufe0f"
    return character if is_part_of_a_word or character in "+#" else " "


def _runs(name: str) -> list[str]:
    """Split a folded name into its runs of letters and of digits."""
    name = fold(name)
    if name.isascii():
        return _ASCII_WORD.findall(name)
    return _run_pattern().findall("".join(map(_letter_or_space, name)))


@lru_cache(maxsize=1 << 14)
def letters_of(name: str) -> str:
    """Make a key that is equal for names that differ only in case, spacing and punctuation. `1.2` is not `12`."""
    letters = ""
    for run in _runs(name):
        if run.isdecimal() and letters[-1:].isdecimal():
            letters += "."
        letters += run
    return letters or fold(name).strip()


def words_of(name: str) -> Words:
    """Split a name into lower-case words without accents. In a script with no spaces, each two letters are a word."""
    if name.isascii():
        return tuple(_ASCII_WORD.findall(name.lower()))
    words: list[str] = []
    for run in _runs(name):
        if run.isascii():
            words.append(run)
        elif len(run) > 2 and _is_unspaced(run):
            words += map("".join, pairwise(run))
        else:
            words.append(unicodedata.normalize("NFD", run).translate(_ACCENTS))
    return tuple(words)


def distinct_words_of(names: Iterable[str]) -> set[Words]:
    """Give `words_of` each name. Names of ASCII letters and punctuation are split all at once, which is far quicker."""
    found, plain = set(), []
    for name in names:
        if name.isascii() and not _NOT_PLAIN.search(name):
            plain.append(name)
        else:
            found.add(words_of(name))
    if plain:
        lines = "\n".join(plain).encode().translate(_LETTERS_AND_LINES).decode().split("\n")
        found.update(map(tuple, map(str.split, lines)))
    return found


def _is_unspaced(run: str) -> bool:
    """Tell whether a run of letters starts in a script that puts no spaces between words, such as Thai or Han."""
    return re.match(f"[{_UNSPACED}]", run) is not None


def signatures(word: str) -> Iterator[str]:
    """Yield the keys under which to index a word. It shares one with each of its other forms and typos."""
    if SHORTEST_WORD <= len(word) <= _LONGEST_WORD and not word.isdecimal():
        yield word
        yield word[:_STEM] + "…"
        yield from (word[:at] + word[at + 1 :] for at in range(len(word)))


def possible_forms(words: set[str], vocabulary: Iterable[str]) -> set[str]:
    """Pick from a vocabulary these words, and all that may be a typo or another form of one.

    It is a quick filter, and lets some others through.
    """
    stems = {word[:_STEM] for word in words}
    # One edit changes the length by one at most, and spares nearly half of the word, at its start or at its end.
    starts: defaultdict[int, set[str]] = defaultdict(set)  # By the length of the other word.
    ends: defaultdict[int, set[str]] = defaultdict(set)
    for word in words:
        for length in range(len(word) - 1, len(word) + 2):
            spared = (length - 1) // 2
            starts[length].add(word[:spared])
            ends[length].add(word[-spared:])
    found = set()
    for word in vocabulary:
        length = len(word)
        spared = (length - 1) // 2
        if word[:_STEM] in stems or word[:spared] in starts[length] or word[-spared:] in ends[length]:
            found.add(word)
    return found


def _common_start(one: str, other: str) -> int:
    """Count the letters with which two different words both start."""
    return next(at for at, (mine, theirs) in enumerate(zip_longest(one, other)) if mine != theirs)


def is_one_edit_apart(one: str, other: str) -> bool:
    """Tell whether one letter is added, dropped or replaced, or two neighbours are swapped.

    rapidfuzz could tell, but every text audit comes here, and would take longer to import it than to ask.
    """
    if one == other:
        return False
    start = _common_start(one, other)
    one, other = one[start:], other[start:]
    is_swap = one[:2] == other[:2][::-1] and one[2:] == other[2:]
    return is_swap or one[1:] in (other, other[1:]) or one == other[1:]


@lru_cache(maxsize=1 << 14)
def kinship(one: str, other: str) -> float:
    """Score two words: 1 if they are the same, less if a typo or an ending sets them apart, and else 0."""
    if one == other:
        return 1
    longest = max(len(one), len(other))
    if not _STEM <= longest <= _LONGEST_WORD or one.isdecimal() or other.isdecimal():
        return 0
    stem = _common_start(one, other)
    if stem >= max(_STEM, 0.7 * longest):
        return ANOTHER_FORM
    # Among short words, another letter makes another word. Only a swap or a doubling is a slip there.
    if is_one_edit_apart(one, other) and (set(one) == set(other) or (longest > _STEM and stem)):
        return ANOTHER_FORM
    is_its_start = stem == min(len(one), len(other))
    if stem >= max(_STEM, 0.6 * longest) or (is_its_start and stem >= max(_STEM, longest / 2)):
        return _SAME_STEM
    return 0


def word_likeness(
    wanted: Words, name: Words, weight: Callable[[str], float] = lambda word: 1, *, kinship: Callable[[str, str], float]
) -> float:
    """Score two names from 0 to 1, by how much of their weight is in words that both have."""
    unmatched = list(name)
    missing = []
    shared = 0.0
    for word in wanted:
        if word in unmatched:
            unmatched.remove(word)
            shared += weight(word)
        else:
            missing.append(word)
    lost = 0.0
    for word in list(missing):
        if form := next((other for other in unmatched if kinship(word, other)), None):
            unmatched.remove(form)
            missing.remove(word)
            worth = min(weight(word), weight(form))  # A slip makes a word rare, and no more telling.
            shared += worth * kinship(word, form)
            lost += worth * (1 - kinship(word, form))
    if not shared or _is_another_of_a_series(missing, unmatched):
        return 0
    likeness = shared / (shared + lost + sum(map(weight, missing + unmatched)) / 2)
    if missing and unmatched:
        return likeness * _SIBLING_DISCOUNT
    return likeness


def _is_another_of_a_series(missing: list[str], unmatched: list[str]) -> bool:
    """Tell whether two names differ as `Week 12` does from `Week 13` or `Week`, or `Plan A` from `Plan B`.

    `missing` has the words that only the wanted name has, and `unmatched` those that only the other has.
    """
    if any(map(str.isdecimal, missing)):
        return True
    return len(missing) == len(unmatched) == 1 and missing[0].isascii() and len(missing[0] + unmatched[0]) <= 5


def is_only_numbers(words: Words) -> bool:
    """Tell whether a name is only numbers, as a date is."""
    return all(map(str.isdecimal, words))
