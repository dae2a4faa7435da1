"""Find where a note's name or alias stands in the prose of other notes, with no link."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from vaulttui.common.paths import fold, is_hidden, stem_of
from vaulttui.edit.links.longer_names import LongerNames
from vaulttui.edit.name_filter import NameFilter
from vaulttui.syntax.document import Document
from vaulttui.syntax.markdown.anchors import is_drawing
from vaulttui.syntax.markdown.prose import Prose
from vaulttui.syntax.prose.file_paths import is_in_a_path
from vaulttui.syntax.prose.plain_text import SearchedText
from vaulttui.syntax.prose.word_bounds import is_whole_word
from vaulttui.syntax.yaml.values import aliases_of
from vaulttui.vault.model import is_readable

# After a `!` a link would be an embed, and after a backslash or a caret no link.
_BEFORE = r"(?<![!\\^#])"


class Occurrence(NamedTuple):
    """Hold one place where a note's name stands as plain text."""

    note: str  # The one that it names.
    start: int
    end: int
    written: str


def names_of(path: str, document: Document) -> list[str]:
    """List a note's name and its aliases."""
    names = (name.strip() for name in (stem_of(path), *aliases_of(document.properties)))
    return [name for name in names if name and "\n" not in name]


def all_names(documents: Iterable[tuple[str, Document]]) -> LongerNames:
    """Gather the names and aliases of a vault's visible files."""
    visible = ((path, document) for path, document in documents if not is_hidden(path))
    return LongerNames((name, path) for path, document in visible for name in names_of(path, document))


class MentionFinder:
    """Search texts for the names and aliases of some notes. A name that two of them have means the first.

    `vault_names` is called only once a name is found, since most searches find none.
    """

    def __init__(self, notes: Iterable[tuple[str, Document]], vault_names: Callable[[], LongerNames]) -> None:
        self._notes: dict[str, str] = {}
        for path, document in notes:
            for name in names_of(path, document):
                self._notes.setdefault(fold(name), path)
        self._vault_names = vault_names
        self.likely_in = NameFilter(self._notes).likely_in

    def occurrences(self, path: str, data: bytes, document: Document) -> Iterator[Occurrence]:
        """Find the names as whole words in any letter case.

        Headings, code, links, comments, properties, paths and the longer names of other files are passed over.
        """
        names = self.likely_in(data)
        if not names or not is_readable(document) or is_drawing(document):
            return
        searched, taken = SearchedText(data), None
        for match in _whole_words(searched.text, names):
            note = self._notes.get(fold(match.group()))
            if note is None or note == path or is_in_a_path(searched.text, *match.span()):
                continue
            taken = taken or Prose(data, document).not_linkable()
            start, end = searched.offset(match.start()), searched.offset(match.end())
            if not taken.overlap(start, end) and not self._vault_names().overlap(searched.text, *match.span(), note):
                yield Occurrence(note, start, end, match.group())


def _whole_words(text: str, names: list[str]) -> Iterator[re.Match[str]]:
    """Yield at each place the longest name that is a whole word there."""
    spellings = {unicodedata.normalize(form, name) for name in names for form in ("NFC", "NFD")}
    alternatives = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = re.compile(f"{_BEFORE}(?:{alternatives})", re.IGNORECASE)
    position = 0
    while match := pattern.search(text, position):
        position = match.start() + 1
        while match and not is_whole_word(text, *match.span(), before_particles=True):
            match = pattern.match(text, match.start(), match.end() - 1)
        if match:
            position = match.end()
            yield match
