"""Turn text into what the search index holds, and a user's words into FTS5 queries.

SQLite splits words at spaces, which Japanese lacks and which Korean does not put before a particle. So each character
of such a script is indexed as a token, and a word is looked up as the phrase of its characters, whatever its length.
"""

import re
import unicodedata
from typing import NamedTuple

TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
MARK_START, MARK_END = "\x02", "\x03"
MAX_WORDS = 64

_GAP = "\x1f"
_RUN_END = "\U0010fffd"  # A token of its own, so that no phrase runs on across a space.
_HANGUL = "\u1100-\u11ff\uac00-\ud7a3"
_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff"
_UNSPACED = f"{_HANGUL}{_HAN}{_KATAKANA}\u3041-\u3096\u309d\u309e\u0e01-\u0eff\u1780-\u17d3"
_RUN = re.compile(f"[{_UNSPACED}]+")
_NOISE = re.compile(f"[\x00{MARK_START}{MARK_END}{_GAP}{_RUN_END}\ud800-\udfff\ufe00-\ufe0f]")
_PIECE = re.compile(rf"(?P<hangul>[{_HANGUL}]+)|(?P<han>[{_HAN}]+)|[{_KATAKANA}]+|[^\s{_UNSPACED}]+")
_KOREAN_ENDING = re.compile(
    r"(?<=..)(?:[하했합한할되됐됩된]|입니|인가|인지|이다|이에).*|(?<=.)(?:에서|에게|으로|부터|까지|[은는을를의에])[는도]?$"
    r"|(?<=..)[이가로와과도만]$"
)
# Rare enough in notes to sway the ranking, yet in every other question.
_QUESTION_WORD = re.compile(
    r"(?i)\W*(?:wh(?:at|y|en|ere|ich|o)|how|d(?:o|oes|id)|is|are|was|were|can|should|i|we|my|our|an?|the|to|of|with)\W*"
)
_SHORTEST_PREFIX = 4  # A shorter word begins too many others.


def _normal(text: str) -> str:
    """Put a text in Unicode's form NFKC, without variation selectors or the characters that the index reserves."""
    return _NOISE.sub("", unicodedata.normalize("NFKC", text))


def indexed(text: str) -> str:
    """Prepare a text for the index, with each character of an unspaced script as a token."""
    return _RUN.sub(lambda run: _GAP + _GAP.join(run[0] + _RUN_END) + _GAP, _normal(text))


def readable(text: str) -> str:
    """Remove the separators that `indexed` put in."""
    return text.replace(_GAP, "").replace(_RUN_END, "")


def _words(text: str) -> list[str]:
    """Split a query into its distinct words, up to `MAX_WORDS`. One with no letter or digit is dropped."""
    return list(dict.fromkeys(word for word in _normal(text).split() if any(map(str.isalnum, word))))[:MAX_WORDS]


class Term(NamedTuple):
    tokens: str  # As in the index.
    is_prefix: bool

    @property
    def query(self) -> str:
        """Write the term for FTS5, in quotes so that nothing is syntax. A whole word ranks higher than its prefix."""
        phrase = '"' + self.tokens.replace('"', '""') + '"'
        if self.is_prefix:
            return f"({phrase} OR {phrase}*)"
        return phrase


def _term(word: str, shortest_prefix: int = _SHORTEST_PREFIX) -> Term:
    """Make the search term for a word. It matches as a prefix too, if it is long enough and its script uses spaces."""
    tokens = re.sub(rf"{_RUN_END}\W*$", "", indexed(word))
    return Term(tokens, len(word) >= shortest_prefix and not _RUN.match(word[-1]))


def joined(terms: list[Term], operator: str) -> str:
    """Join terms into one FTS5 query with AND or OR."""
    return f" {operator} ".join(term.query for term in terms)


def as_typed(text: str) -> list[Term]:
    """Make a term of each word. The last may be half typed, so it counts as a prefix sooner."""
    words = _words(text)
    return [*map(_term, words[:-1]), *(_term(word, 2) for word in words[-1:])]


def loosened(text: str) -> list[Term]:
    """Make terms of a sentence: Korean loses its endings, Japanese its hiragana, and Chinese is taken in pairs."""
    words = _words(text)
    telling_words = [word for word in words if not _QUESTION_WORD.fullmatch(word)] or words
    pieces = [piece for word in telling_words for piece in _pieces(word)]
    return list(map(_term, _words(" ".join(pieces))))


def _pieces(word: str) -> list[str]:
    """Split a word where its script changes, into the pieces that are worth looking up."""
    found = list(_PIECE.finditer(word))
    if not found:
        return [word]
    pieces = []
    for match in found:
        text = match[0]
        if match["hangul"]:
            is_particle = match.start() > 0 and len(text) == 1  # As the 를 of API를.
            if not is_particle:
                pieces.append(_KOREAN_ENDING.sub("", text, count=1))
        elif match["han"] and len(text) > 3:
            pieces += [text[at : at + 2] for at in range(len(text) - 1)]
        else:
            pieces.append(text)
    return pieces
