"""Find where a word starts and ends: beside `_emphasis_`, and in the scripts that put no space between words."""

import re
import unicodedata

_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HIRAGANA = "\u3041-\u3096\u3099\u309a\u309d-\u309f"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
_HANGUL = "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3"
_THAI_AND_KIN = "\u0e01-\u0eff\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3"  # Lao, Tibetan, Burmese and Khmer too.
# For a character class: the letters that may touch the next word with no space between.
UNSPACED = _HAN + _HIRAGANA + _KATAKANA + _HANGUL + _THAI_AND_KIN

# These patterns stay text until they are used: with such classes, compiling them would add 15 ms to every rename.
_SCRIPT = (
    f"(?P<han>[{_HAN}])|(?P<hiragana>[{_HIRAGANA}])|(?P<katakana>[{_KATAKANA}])"
    f"|(?P<hangul>[{_HANGUL}])|(?P<thai>[{_THAI_AND_KIN}])"
)
_SCRIPTS_WITH_LONG_WORDS = ("katakana", "hangul")  # A run of their letters is one word.
# Letters that complete the syllable before them, and the Thai and Lao vowels that are written ahead of theirs.
_TRAILING_LETTERS = frozenset("々ゝゞーぁぃぅぇぉゃゅょゎะาำๅະາຳ")
_LEADING_LETTERS = frozenset("เแโใไເແໂໃໄ\u17d2\u1039")

_EMPHASIS_REACH = 1000
_LONGEST_EMPHASIS_MARK = 3
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n")
_OPENS_EMPHASIS = rf"(?<![^\W{UNSPACED}])_++(?!\s)"
_CLOSES_EMPHASIS = rf"(?<![\s_])_++(?![^\W{UNSPACED}])"

_HANGUL_RUN = f"[{_HANGUL}]{{1,30}}"
_AFTER_A_CONSONANT = "은|이|을|과|으로|이나|이란|이랑|이라|이든|이며|이고"
_AFTER_A_VOWEL = "는|가|를|와|로|나|란|랑|라|든|며|고|다|였다|예요"
_AFTER_ANY_SOUND = (
    "의|에|에서|에게|에게서|한테|께|께서|도|만|부터|까지|처럼|보다|마다|조차|마저|밖에|하고|만큼|대로|뿐"
    "|이다|입니다|이었다|이에요"
)
_LATER_PARTICLES = "(?:은|는|이|가|을|를|의|도|만|서|써|고|부터|까지){0,2}"
_FIRST_SYLLABLE, _FINALS, _FINAL_RIEUL = 0xAC00, 28, 8


def is_whole_word(text: str, start: int, end: int, *, before_particles: bool = False) -> bool:
    """Tell whether `text[start:end]` is no part of a longer word.

    With `before_particles`, a Korean word may have its particles attached.
    """
    if not _starts_a_word(text, start, end) or _is_a_letter_of_a_run(text, start, end):
        return False
    return _ends_a_word(text, start, end) or (before_particles and _has_only_particles_after(text, end))


def whole_word_pattern(pattern: str) -> str:
    """Wrap a pattern for the `regex` library, so that it prefers whole words. `is_whole_word` has the last say."""
    letter, marks = rf"[^\W_{UNSPACED}]", f"_{{0,{_LONGEST_EMPHASIS_MARK}}}"
    return rf"(?:(?<!{letter}{marks})|(?=[{UNSPACED}]))(?:{pattern})(?:(?!{marks}{letter})|(?<=[{UNSPACED}]))"


def _script_of(character: str) -> str | None:
    """Name the script of a letter that needs no space beside it."""
    match = re.match(_SCRIPT, character)
    return match.lastgroup if match else None


def _is_mark(character: str) -> bool:
    """Tell an accent or a vowel sign, which belongs to the letter before it."""
    return bool(character) and character != "\ufe0f" and unicodedata.category(character).startswith("M")


def _is_in_words(character: str) -> bool:
    """Tell whether a character can be part of a word."""
    return character.isalnum() or _is_mark(character)


def _are_joined(inner: str, neighbour: str) -> bool:
    """Tell whether a word's first or last character makes one word with the character beside it."""
    if not _is_in_words(neighbour):
        return False
    script = _script_of(inner)
    if script != _script_of(neighbour):
        return False
    return script is None or script in _SCRIPTS_WITH_LONG_WORDS


def _character_before(text: str, index: int) -> str:
    """Return the character before an index, passing over a decomposed voicing mark to its kana."""
    return text[max(index - 2, 0) : index].rstrip("\u3099\u309a")[-1:]


def _starts_a_word(text: str, start: int, end: int) -> bool:
    """Tell whether `text[start:end]` begins where a word begins. A `_` before it must be emphasis."""
    first, before = text[start : start + 1], _character_before(text, start)
    if before == "_":
        return _is_emphasised(text, start, end) and _is_outer_mark_before(text, start)
    return before not in _LEADING_LETTERS and not _are_joined(first, before)


def _ends_a_word(text: str, start: int, end: int) -> bool:
    """Tell whether `text[start:end]` ends where a word ends. A `_` after it must be emphasis."""
    last, after = _character_before(text, end), text[end : end + 1]
    if after == "_":
        return _is_emphasised(text, start, end) and _is_outer_mark_after(text, end)
    if _is_mark(after) or (after in _TRAILING_LETTERS and _script_of(last)):
        return False
    return not _are_joined(last, after)


def _is_a_letter_of_a_run(text: str, start: int, end: int) -> bool:
    """Tell whether the span is one Chinese, Japanese or Thai letter beside another of its script.

    Such a letter is most often a piece of a longer word.
    """
    if end - start != 1 or (script := _script_of(text[start])) in (None, "hangul"):
        return False
    return script in (_script_of(text[max(start - 1, 0) : start]), _script_of(text[end : end + 1]))


def _is_outer_mark_before(text: str, start: int) -> bool:
    """Tell whether the underscores before `start` open a word, as in `_kiln` but not in `gas_kiln`."""
    beyond = text[max(start - _LONGEST_EMPHASIS_MARK - 1, 0) : start].rstrip("_")[-1:]
    return not _is_in_words(beyond) or bool(_script_of(beyond))


def _is_outer_mark_after(text: str, end: int) -> bool:
    """Tell whether the underscores after `end` close a word, as in `kiln_` but not in `kiln_log`."""
    beyond = text[end : end + _LONGEST_EMPHASIS_MARK + 1].lstrip("_")[:1]
    return not _is_in_words(beyond) or bool(_script_of(beyond))


def _is_emphasised(text: str, start: int, end: int) -> bool:
    """Tell whether underscores open before the span and close after it, within its paragraph."""
    *_, before = _BLANK_LINE.split(text[max(start - _EMPHASIS_REACH, 0) : start])
    after, *_ = _BLANK_LINE.split(text[end : end + _EMPHASIS_REACH])
    return bool(re.search(_OPENS_EMPHASIS, before) and re.search(_CLOSES_EMPHASIS, after))


def _has_only_particles_after(text: str, end: int) -> bool:
    """Tell whether the rest of a Korean word is particles, in the form that the syllable before them calls for."""
    rest = re.compile(_HANGUL_RUN).match(text, end)
    syllable = unicodedata.normalize("NFC", text[max(end - 3, 0) : end])[-1:]
    if not rest or not "가" <= syllable <= "힣":
        return False
    final = (ord(syllable) - _FIRST_SYLLABLE) % _FINALS
    fitting = _AFTER_A_CONSONANT if final else _AFTER_A_VOWEL
    if final == _FINAL_RIEUL:
        fitting += "|로"
    particles = f"들?(?:{_AFTER_ANY_SOUND}){_LATER_PARTICLES}|(?:{fitting}){_LATER_PARTICLES}|들(?:은|이|을|과|로)?"
    return bool(re.fullmatch(particles, unicodedata.normalize("NFC", rest[0])))
