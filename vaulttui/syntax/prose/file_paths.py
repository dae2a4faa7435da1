"""Tell a word of a sentence from a piece of a path, a file's name, a domain or an address."""

import re

from vaulttui.syntax.prose.word_bounds import UNSPACED

_REACH = 200
_NAME_CHARACTER = rf"(?:[^\W{UNSPACED}]|[-+~%$=.])"
# The rest of a name, then a separator, an `@`, or a dot before an extension. A backslash that ends a line is a break.
_GOES_ON = re.compile(rf"{_NAME_CHARACTER}*?(?:/|\\\w|@\w|(?<!\.)\.[^\W_{UNSPACED}])")
# The same before the word, read backwards. A dot may start a hidden file's name.
_GOES_BACK = re.compile(rf"{_NAME_CHARACTER}*?(?:[/\\@]|(?<!\.)\.[^\W{UNSPACED}])|\.(?:\s|\Z)")
# In a script without spaces, only an extension or a slash on each side tells a path from the sentence around it.
_UP_TO_AN_EXTENSION = re.compile(r"\w{0,12}\.[a-z][a-z0-9]{1,5}(?![A-Za-z0-9])")
_UP_TO_A_SEPARATOR = re.compile(r"\w{0,12}[/\\]")
# A folder in the middle of `C:\Old kiln logs\x` or `~/Old kiln logs/x` may have spaces in its name.
_ROOTED_PATH_SO_FAR = re.compile(r"(?<!\S)[\"'(]?(?:[A-Za-z]:[\\/]|\\\\|~?/\w++/|~/)[\w \\/.-]*+\Z")
_REST_OF_A_FOLDER = re.compile(r"(?: [\w-]++){0,2}[\\/]\w")
_MOST_WORDS_BEFORE = 2


def is_in_a_path(text: str, start: int, end: int) -> bool:
    """Tell whether `text[start:end]` is part of something like `/usr/kiln`, `kiln-log.txt` or `me@kiln`."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    backwards = before[::-1]
    if _GOES_ON.match(after) or _GOES_BACK.match(backwards):
        return True
    if _UP_TO_AN_EXTENSION.match(after) or (_UP_TO_A_SEPARATOR.match(after) and _UP_TO_A_SEPARATOR.match(backwards)):
        return True
    if not _REST_OF_A_FOLDER.match(after) or not (path := _ROOTED_PATH_SO_FAR.search(before)):
        return False
    _, _, folder_so_far = path[0].replace("\\", "/").rpartition("/")
    return folder_so_far.count(" ") <= _MOST_WORDS_BEFORE
