"""Offer to link to notes where others name them in plain text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from zlib import crc32

from vaulttui.common.paths import fold, stem_of
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.links.longer_names import LongerNames
from vaulttui.edit.links.unlinked_mentions import MentionFinder, Occurrence, all_names, names_of
from vaulttui.refactorings.link import Link
from vaulttui.requests.batch import together
from vaulttui.requests.fields import exact_name
from vaulttui.requests.offers import Offer
from vaulttui.requests.request import Request
from vaulttui.syntax.file_kinds import is_note
from vaulttui.vault.model import Model

_TRIED_AHEAD = 20
_MOST_NOTES_PARSED = 100  # A name such as `https` is in every note, and never in its prose.
_NOTES_IN_A_BATCH = 50


def _word_patterns(names: list[str]) -> list[re.Pattern[bytes]]:
    """Compile a whole-word regex for each of a note's names, to search case-folded text with.

    Each starts with the name itself, since only then is it quick.
    """
    return [_word_pattern(encode(fold(name))) for name in names]


def _word_pattern(name: bytes) -> re.Pattern[bytes]:
    """Compile a regex that finds the name as a whole word. It also matches beside a letter that is not ASCII."""
    pattern = spelling = re.escape(name)
    if name[-1:].isascii():
        pattern += rb"(?![a-z0-9])"
    if name[:1].isascii():
        pattern += rb"(?<![a-z0-9]%s)" % spelling
    return re.compile(pattern)


class OccurrenceOffers:
    """Search the notes for unlinked mentions at each move of the cursor, in folded texts that it keeps."""

    def __init__(self, model: Model) -> None:
        self._model, self._batch_count = model, model.note_count // _NOTES_IN_A_BATCH + 1
        self._paths: defaultdict[int, set[str]] = defaultdict(set)
        self._texts: dict[int, bytes] = {}
        self._vault_names: LongerNames | None = None
        self.follow(model.paths())

    def follow(self, changed: Iterable[str]) -> None:
        """Drop the cached search text of the notes at these paths, which were added, changed or deleted."""
        self._vault_names = None
        for path in filter(is_note, changed):
            batch = crc32(encode(path)) % self._batch_count
            self._texts.pop(batch, None)
            if self._model.has(path):
                self._paths[batch].add(path)
            else:
                self._paths[batch].discard(path)

    def offer_to_link(self, paths: list[str]) -> Offer | None:
        """Offer to turn plain-text mentions of these notes into links.

        None if a short search finds no mention of the first few.
        """
        model, first = self._model, self._first_occurrence(paths[:_TRIED_AHEAD])
        if first is None:
            return None

        def request() -> Request:
            """Make the request that links the plain-text mentions of all these notes."""
            links: list[Request] = [Link(exact_name(model, path)) for path in paths]
            return together(links, tr("Link to {count:,} orphans where they are named", count=len(paths)))

        if len(paths) > 1:
            return Offer("fix", tr("Link each where another note names it"), request, covers=[])
        source, occurrence = first
        note = tr('"{text}" in {name}', text=occurrence.written, name=stem_of(source))
        return Offer("fix", tr("Link where it is named"), request, note=note)

    def _first_occurrence(self, paths: list[str]) -> tuple[str, Occurrence] | None:
        """Find a plain-text mention of any of these notes, with the path of the note that has it.

        The search gives up after `_MOST_NOTES_PARSED` notes.
        """
        model = self._model
        likely = ((path, source) for path in paths for source in self._notes_with_a_name_of(path))
        for path, source in islice(likely, _MOST_NOTES_PARSED):
            names = MentionFinder([(path, model.document(path))], self._names_in_vault)
            for occurrence in names.occurrences(source, model.text_of(source), model.document(source)):
                return source, occurrence
        return None

    def _names_in_vault(self) -> LongerNames:
        """Give the names of all the vault's notes, so that part of a longer name is not taken for a mention."""
        if self._vault_names is None:
            self._vault_names = all_names((path, self._model.document(path)) for path in self._model.paths())
        return self._vault_names

    def _notes_with_a_name_of(self, path: str) -> Iterator[str]:
        """Yield the other notes whose text has this note's name or alias, even if only in code or a link."""
        words = _word_patterns(names_of(path, self._model.document(path)))

        def has_a_name(text: bytes) -> bool:
            return any(word.search(text) for word in words)

        for batch, sources in self._paths.items():
            if has_a_name(self._batch_text(batch)):
                yield from (source for source in sorted(sources - {path}) if has_a_name(self._folded_text(source)))

    def _batch_text(self, batch: int) -> bytes:
        """Give the case-folded texts of one batch of notes, joined and cached, so that one search covers them all."""
        if batch not in self._texts:
            self._texts[batch] = b"\0".join(map(self._folded_text, self._paths[batch]))
        return self._texts[batch]

    def _folded_text(self, path: str) -> bytes:
        """Give a note's text case-folded, as UTF-8, for a search that ignores letter case."""
        return fold(self._model.text_of(path).decode("utf-8", "replace")).encode()
