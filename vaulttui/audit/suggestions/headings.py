"""Suggest which heading or block a link may have meant, in its note or in another."""

from collections.abc import Iterator
from typing import NamedTuple

from vaulttui.audit.suggestions.history import RenameHistory
from vaulttui.audit.suggestions.index import NameIndex, anchor_of
from vaulttui.audit.suggestions.ranking import MOST_SUGGESTIONS, Evidence, Suggestion
from vaulttui.audit.suggestions.real_words import WrittenName
from vaulttui.audit.suggestions.similar import SimilarNames, add_likeness
from vaulttui.audit.suggestions.words import letters_of, words_of
from vaulttui.common.fuzzy import likeness
from vaulttui.syntax.document import Heading
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.parser import parse
from vaulttui.vault.model import Model

_COMPARED = 1000  # Bytes of a section's text.
_MOST_COMPARED = 50  # Of more new headings than this, only those with the very same text are looked at.
_SAME_TEXT = 80  # Per cent.
_TITLE_DISCOUNT = 0.5  # What is left of the clue when the heading is another note's title, which it likely always was.
_SPELLING_DISCOUNT = 0.5  # Another spelling may be another word (`Ireland`, `Iceland`), so it alone is never sure.


class _Section(NamedTuple):
    heading: str
    text: str  # The start of what stands under it.
    place: tuple[str, int, str]  # The letters of the heading before it, its level, and the letters of the next.


def _sections(headings: list[Heading], data: bytes) -> dict[str, _Section]:
    """Split a note into its sections, keyed by their headings less case and punctuation.

    Of two with one key, the first is kept.
    """
    letters = ["", *(letters_of(heading.text) for heading in headings), ""]
    ends = [*(heading.start for heading in headings[1:]), len(data)]
    found: dict[str, _Section] = {}
    for at, heading in enumerate(headings):
        text = data[heading.end : min(ends[at], heading.end + _COMPARED)].decode("utf-8", "replace")
        place = letters[at], heading.level, letters[at + 2]
        found.setdefault(letters[at + 1], _Section(heading.text, " ".join(text.split()), place))
    return found


def _has_same_text(before: _Section, now: _Section) -> bool:
    """Tell whether two sections start with nearly the same text. An empty one matches nothing."""
    return bool(before.text) and likeness(before.text, now.text) >= _SAME_TEXT


class NoteAnchors:
    """Suggest headings and blocks for the links into one note. Make a new one when any file changes."""

    def __init__(self, path: str, model: Model, index: NameIndex, history: RenameHistory) -> None:
        self._path, self._model, self._index, self._history = path, model, index, history
        self._sections: dict[str, dict[str, _Section]] = {}  # By path.
        self._now = self._sections_of(path)
        self._similar = SimilarNames()
        for section in self._now.values():
            self._similar.add(section.heading, path)
        self._earlier: list[dict[str, _Section]] = []
        self._unread_versions = self._read_versions()
        self._known: dict[str, list[Suggestion]] = {}

    def suggestions(self, subpath: str) -> list[Suggestion]:
        """List the headings or blocks, here or in other notes, that a missing `subpath` may mean, the best first."""
        anchor = anchor_of(subpath)
        if anchor not in self._known:
            evidence = Evidence()
            if anchor.startswith("^"):
                self._weigh_moved_block(anchor, evidence)
            else:
                self._weigh_own_headings(anchor, evidence)
                if is_note(self._path):
                    self._weigh_history(anchor, evidence)
                    self._weigh_moved_heading(anchor, evidence)
            self._known[anchor] = evidence.ranked()
        return self._known[anchor]

    def _sections_of(self, path: str) -> dict[str, _Section]:
        """Give a note's present sections, keyed by their headings less case and punctuation. They are cached."""
        if path not in self._sections:
            self._sections[path] = _sections(self._model.document(path).headings, self._model.text_of(path))
        return self._sections[path]

    def _weigh_own_headings(self, anchor: str, evidence: Evidence) -> None:
        """Add a clue for each heading of the linked note that is the same as the missing one, or like it."""
        if same := self._now.get(letters_of(anchor)):
            reason = "elsewhere" if same.heading == anchor else "punctuation"
            evidence.add(self._path, "name", reason, anchor=same.heading)
        written = WrittenName(anchor, self._index.prose)
        for _, heading, alike in self._similar.like(written):
            add_likeness(evidence, self._path, written, heading, alike, anchor=heading)
            if written.is_respelling_of(words_of(heading)):  # Among a note's few headings, that is no chance.
                share = 1 if written.has_the_words_of(words_of(heading)) else _SPELLING_DISCOUNT
                evidence.add(self._path, "folder", "in_the_note", share, anchor=heading)

    def _read_versions(self) -> Iterator[dict[str, _Section]]:
        """Yield the sections of each recent version of the note in git, the newest first."""
        for data in self._history.earlier_texts(self._path):
            yield _sections(parse(self._path, data).headings, data)

    def _last_version_with(self, anchor: str) -> dict[str, _Section]:
        """Find the sections of the newest committed version that has this heading. Empty if none has."""
        letters = letters_of(anchor)
        for version in self._earlier:
            if letters in version:
                return version
        for version in self._unread_versions:
            self._earlier.append(version)
            if letters in version:
                return version
        return {}

    def _weigh_history(self, anchor: str, evidence: Evidence) -> None:
        """Add a clue for each heading that, by git, may be the missing one renamed.

        Such a heading is new since then, and has the old one's text or place.
        """
        version = self._last_version_with(anchor)
        if before := version.get(letters_of(anchor)):
            new = [self._now[letters] for letters in self._now.keys() - version.keys()]
            if len(new) > _MOST_COMPARED:
                new = [now for now in new if now.text == before.text]
            for now in new:
                if _has_same_text(before, now):
                    evidence.add(self._path, "history", "git", anchor=now.heading)
                elif now.place == before.place:
                    evidence.add(self._path, "history", "position", anchor=now.heading)

    def _others_with(self, anchor: str) -> list[str]:
        """List the other notes that have this heading or block. Empty if too many have it."""
        paths = self._index.files_named("anchor", anchor)
        if len(paths) > _MOST_COMPARED:
            return []
        others = [path for path in paths if path != self._path and not self._index.is_template(path)]
        return others if len(others) <= MOST_SUGGESTIONS else []

    def _weigh_moved_heading(self, anchor: str, evidence: Evidence) -> None:
        """Add a clue for each other note that has the missing heading, and another if git shows its text moved."""
        letters, others = letters_of(anchor), self._others_with(anchor)
        before = self._last_version_with(anchor).get(letters)
        for path in others:
            now = self._sections_of(path)[letters]
            share = 1 / len(others)
            if path in self._index.files_named("first_heading", anchor):
                share *= _TITLE_DISCOUNT
            self._add_moved(path, now.heading, share, evidence)
            if before and _has_same_text(before, now):
                evidence.add(path, "history", "moved", anchor=now.heading)

    def _weigh_moved_block(self, anchor: str, evidence: Evidence) -> None:
        """Add a clue for each other note that has the missing `^block` id."""
        others = self._others_with(anchor)
        for path in others:
            self._add_moved(path, anchor, 1 / len(others), evidence)

    def _add_moved(self, path: str, anchor: str, share: float, evidence: Evidence) -> None:
        """Add the clue that the note at `path` has the missing heading or block, weakened by `share`.

        Add another if that note and the linked one are linked, either way.
        """
        evidence.add(path, "anchor", "anchor", share, detail=f"#{anchor}", anchor=anchor)
        incoming = self._model.graph.incoming
        if self._path in incoming.get(path, ()) or path in incoming.get(self._path, ()):
            evidence.add(path, "backlinks", "linked", anchor=anchor)
