"""Split a text into the words that a merge takes or leaves whole."""

import re
from urllib.parse import unquote

from vaulttui.common.paths import fold, stem_of
from vaulttui.common.text import decode

# Where a link leads is one word, spaces and all: half of one name and half of another would lead nowhere.
_ADDRESS = rb"\[\[[^\[\]|#\\\n]++(?:#[^\[\]|\\\n]*+)?|\[\[#[^\[\]|\\\n]*+|\]\((?:<[^<>\n]*+>|[^\s()]++)"
# General punctuation, kana, ideographs and the BOM: text in those has no spaces to part its words.
_LONE_SIGN = rb"\xe2\x80[\x80-\xbf]|[\xe3-\xe9][\x80-\xbf]{2}|\xef\xbb\xbf"
_LETTERS = rb"(?:\w++|(?!%b)[\x80-\xff])++" % _LONE_SIGN
# `9.5`, `2026-01-02` and `don't` are one word each.
_WORD = re.compile(rb"%b|%b|%b(?:[-.:']%b)*+|[ \t]++|\r\n|." % (_ADDRESS, _LONE_SIGN, _LETTERS, _LETTERS), re.DOTALL)


def words_of(data: bytes) -> list[bytes]:
    """Split the data into words, spaces and marks. Joined, they are `data` again."""
    return _WORD.findall(data)


def is_address(word: bytes) -> bool:
    """Tell whether a word is the address of a wikilink or a Markdown link."""
    return word.startswith((b"[[", b"]("))


def file_name_of_word(word: bytes) -> str:
    """Return the folded name of the file that an address, or a plain name, could mean."""
    text = decode(word)
    if text.startswith("]("):
        text = unquote(text[2:].strip("<>"))
    target, _, _ = text.removeprefix("[[").partition("#")
    return fold(stem_of(target.strip()))
