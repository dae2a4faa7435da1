"""Find old names in a text, as whole words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from vaulttui.common.paths import fold
from vaulttui.common.text import decode, encode
from vaulttui.edit.draft import OldName
from vaulttui.edit.name_filter import NameFilter


class OldSpelling(NamedTuple):
    """Hold one occurrence of an old name, as it is written there."""

    start: int  # In bytes.
    written: str
    name: OldName


class OldNames:
    """Search texts for the names that a plan renamed."""

    def __init__(self, names: Iterable[OldName]) -> None:
        self._by_text = {fold(name.text): name for name in names if name.text.strip()}
        self.likely_in = NameFilter(self._by_text).likely_in

    def occurrences(self, data: bytes) -> Iterator[OldSpelling]:
        """Yield each old name in the text, in any letter case, unless it is part of a new name."""
        names = [self._by_text[text] for text in self.likely_in(data)]
        if not names:
            return
        text, new_names = decode(data), {unicodedata.normalize("NFC", name.new) for name in names}
        offset = searched = 0
        for match in _pattern(frozenset(spelling for name in names for spelling in (name.text, name.new))).finditer(
            text
        ):
            name = self._by_text.get(fold(match.group()))
            if name and unicodedata.normalize("NFC", match.group()) not in new_names:
                offset += len(encode(text[searched : match.start()]))
                searched = match.start()
                yield OldSpelling(offset, match.group(), name)


@lru_cache(maxsize=64)
def _pattern(names: frozenset[str]) -> re.Pattern[str]:
    """Match any of the names as a whole word. The longest wins, so an old name inside a new one is passed over."""
    spellings = {unicodedata.normalize(form, name) for name in names if name for form in ("NFC", "NFD")}
    alternatives = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?<!\w-)(?:{alternatives})(?!-?\w)", re.IGNORECASE)
