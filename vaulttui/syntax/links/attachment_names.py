"""Find where a file spells an attachment's name outside any reference, as a script or a sentence may."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from vaulttui.common.paths import MEDIA_SUFFIXES, fold
from vaulttui.syntax.document import Reference

_EXTENSIONS = [suffix[1:].encode() for suffix in MEDIA_SUFFIXES]
# The lookahead, of their first three letters, spares most dots a trial of each.
_EXTENSION = re.compile(
    rb"(?i)\.(?=[%b][%b][%b])(?:%b)(?![a-z0-9])"
    % (*(bytes(sorted({each[place] for each in _EXTENSIONS})) for place in range(3)), b"|".join(_EXTENSIONS))
)
_LONGEST_NAME = 255 * 3  # Percent-encoded.
_WORD_START = re.compile(r"(?<![A-Za-z0-9])\S")


def media_words(data: bytes, references: list[Reference]) -> list[str]:
    """List the texts that end in a media extension and are no reference's target.

    Nothing tells where such a name starts, so each is given with what stands before it on its line.
    """
    words: dict[str, None] = {}
    targets_ends = None
    for extension in _EXTENSION.finditer(data):
        if targets_ends is None:
            targets_ends = {link.target_end for link in references}
        end = extension.end()
        if end not in targets_ends:
            start = max(0, end - _LONGEST_NAME)
            start = max(start, data.rfind(b"/", start, end) + 1, data.rfind(b"\n", start, end) + 1)
            words[unquote(data[start:end].decode("utf-8", "replace"))] = None
    return list(words)


def possible_file_names(words: str) -> Iterator[str]:
    """Yield each file name, folded, that the text may end in: `see my pot.png`, `my pot.png`, `pot.png`."""
    folded = fold(words)[-255:]
    return (folded[start.start() :] for start in _WORD_START.finditer(folded))
