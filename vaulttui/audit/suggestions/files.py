"""Suggest which file the broken links to one target may have meant."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterator

from vaulttui.audit.suggestions.history import RenameHistory
from vaulttui.audit.suggestions.index import NameIndex, UnresolvedLink, anchor_of
from vaulttui.audit.suggestions.names import OWN_NAMES, NameKind, bare_name
from vaulttui.audit.suggestions.ranking import WORTH_SAYING, ClueSource, Evidence, Suggestion, never_sure
from vaulttui.audit.suggestions.real_words import WrittenName
from vaulttui.audit.suggestions.similar import add_likeness, worth_of
from vaulttui.audit.suggestions.words import letters_of, words_of
from vaulttui.common.paths import fold, folder_of, is_media, is_picture, name_of, without_md
from vaulttui.syntax.file_kinds import is_note

_IN_PROPERTIES: tuple[NameKind, ...] = ("alias", "title", "permalink")
_MOST_NAMESAKES = 50
_MOST_LINKS_READ = 20  # Of the texts and the headings that the links to one target have.
_FIRM = 0.9
_TEXT_DISCOUNT = 0.7  # What is left of a likeness that is the text's, and not the target's.


def file_suggestions(
    target: str, links: list[UnresolvedLink], index: NameIndex, history: RenameHistory, *, with_templates: bool
) -> list[Suggestion]:
    """Rank the files that a missing target may have meant. `links` are all the broken links to it."""
    if "://" in target:  # A web address with a slip in its brackets.
        return []
    return _FileSearch(target, links, index, history, with_templates=with_templates).ranked()


class _FileSearch:
    """Gather the clues for one missing target. Each `_weigh_` method adds those of one kind."""

    def __init__(
        self,
        target: str,
        links: list[UnresolvedLink],
        index: NameIndex,
        history: RenameHistory,
        *,
        with_templates: bool,
    ) -> None:
        self._with_templates = with_templates
        self._target, self._links, self._index, self._history = without_md(target), links, index, history
        self._sources = {link.source for link in links}
        self._evidence = Evidence()
        self._name, self._extension = name_of(self._target), ""
        if not is_note(target) and self._ends_in_an_extension(self._name):
            self._name, self._extension = posixpath.splitext(self._name.lower())
        self._may_be_any_file = bool(links) and all(link.form in ("embed", "image") for link in links)
        self._may_be_any_file &= not is_note(target)

    def ranked(self) -> list[Suggestion]:
        """Gather every kind of clue, and list the files that the missing target may have meant, the best first."""
        self._weigh_renames()
        self._weigh_name()
        if not self._extension:
            self._weigh_other_names()
            self._weigh_texts()
            self._weigh_anchors()
        self._weigh_likeness()
        return self._rank_by_sources()

    def _candidates_named(self, kind: NameKind, text: str) -> Collection[str]:
        """List the files with this name that may be suggested. Empty if too many have it."""
        paths = self._index.files_named(kind, text)
        return list(filter(self._may_be_meant, paths)) if len(paths) <= _MOST_NAMESAKES else ()

    def _may_be_meant(self, path: str) -> bool:
        """Tell whether a file may be suggested. A template may not, unless templates were asked for."""
        return self._with_templates or not self._index.is_template(path)

    def _names_like(self, written: WrittenName) -> Iterator[tuple[str, str, float]]:
        """Yield each file that may be suggested and has a similar name, with that name and a likeness up to 1."""
        for path, name, alike in self._index.similar.like(written):
            if self._may_be_meant(path):
                yield path, name, alike

    def _ends_in_an_extension(self, name: str) -> bool:
        """Tell whether a name is a file's with its extension. `Node.js` may be a note, unless there is such a file."""
        stem, extension = posixpath.splitext(name.lower())
        if is_media(name) or extension in (".canvas", ".base"):
            return bool(extension)
        return bool(extension) and any(
            path.lower().endswith(extension) for path in self._candidates_named("name", stem)
        )

    def _is_of_its_kind(self, path: str) -> bool:
        """Tell whether a file has the target's extension, or is a note if the target has none."""
        if self._extension:
            return path.lower().endswith(self._extension)
        return is_note(path)

    def _weigh_renames(self) -> None:
        """Add a clue for each file that once had the missing name, by the renames seen live or in git."""
        for path in filter(self._may_be_meant, self._history.seen_renamed(self._target)):
            self._evidence.add(path, "name", "renamed")
        for path in filter(self._may_be_meant, self._history.renamed_in_git(self._target)):
            self._evidence.add(path, "name", "git")

    def _weigh_name(self) -> None:
        """Add a clue for each file with the missing name, and another if its folder is named as in the link."""
        in_its_folder: Collection[str] = ()
        if folder := name_of(folder_of(self._target)).strip("."):
            in_its_folder = self._candidates_named("folder", f"{folder}/{self._name}")
        for path in {*self._candidates_named("name", self._name), *in_its_folder}:
            if reason := self._reason_for_namesake(path):
                self._evidence.add(path, "name", reason)
                if path in in_its_folder:
                    self._evidence.add(path, "folder", "folder")

    def _reason_for_namesake(self, path: str) -> str | None:
        """Say, as a key of `REASONS`, how a file with the missing name differs: in place, punctuation or format.

        None if it is the wrong kind of file.
        """
        if self._is_of_its_kind(path):
            return "elsewhere" if fold(bare_name(path)) == fold(self._name) else "punctuation"
        if self._extension:
            return "format" if is_picture(self._extension) and is_picture(path) else None
        # A canvas stands where a note would. A base is more often named after the note that embeds it.
        if self._may_be_any_file or path.lower().endswith(".canvas"):
            return "format"
        return None

    def _weigh_other_names(self) -> None:
        """Add a clue for each note that has the missing name as an alias, title, permalink, heading or link text."""
        evidence = self._evidence
        for kind in _IN_PROPERTIES:
            for path in self._candidates_named(kind, self._target):
                evidence.add(path, "name", kind)
            if self._name != self._target:
                evidence.add_split(self._candidates_named(kind, self._name), "name", "ending")
        evidence.add_split(self._candidates_named("ending", self._name), "name", "ending")
        evidence.add_split(self._candidates_named("first_heading", self._name), "name", "first_heading")
        self._weigh_shown(self._name, "name")
        # A section that was to become a note, or a note that has become a section. One word may be any heading.
        if len(words_of(self._name)) > 1:
            evidence.add_split(self._candidates_named("anchor", self._name), "name", "anchor", detail=self._name)

    def _weigh_shown(self, text: str, source: ClueSource) -> None:
        """Add a clue for each note to which working links show this text. The more such links, the stronger."""
        counts = self._index.files_named("shown", text)
        if len(counts) <= _MOST_NAMESAKES:
            total = sum(counts.values())
            for path in filter(is_note, self._candidates_named("shown", text)):
                self._evidence.add(path, source, "shown", counts[path] / (total + 0.4), detail=text)

    def _weigh_texts(self) -> None:
        """Add a clue for each note that is named by the text that a broken link shows, as `b` in `[[a|b]]`."""
        own = letters_of(self._name), letters_of(self._target)
        texts = Counter(link.text for link in self._links if link.text and letters_of(link.text) not in own)
        for text, _ in texts.most_common(_MOST_LINKS_READ):
            named = {path for kind in OWN_NAMES for path in self._candidates_named(kind, text) if is_note(path)}
            by_name = set(filter(is_note, self._candidates_named("name", text)))
            self._evidence.add_split(by_name or named, "text", "text")
            self._weigh_shown(text, "text")
            for path, name, alike in self._names_like(self._as_written(text)):
                if is_note(path):
                    self._evidence.add(path, "text", "words", worth_of(alike) * _TEXT_DISCOUNT, detail=name)

    def _weigh_anchors(self) -> None:
        """Add a clue for each note that has a heading or block that the broken links name."""
        anchors = Counter(anchor_of(link.subpath) for link in self._links if link.subpath)
        for anchor, _ in anchors.most_common(_MOST_LINKS_READ):
            self._evidence.add_split(self._candidates_named("anchor", anchor), "anchor", "anchor", detail=f"#{anchor}")

    def _as_written(self, text: str) -> WrittenName:
        """Prepare a text of the broken links for fuzzy matching, noting whether several notes have such links."""
        return WrittenName(text, self._index.prose, is_repeated=len(self._sources) > 1)

    def _weigh_likeness(self) -> None:
        """Add a clue for each file of the right kind whose name is like the missing one, but not the same."""
        written = self._as_written(self._name)
        for path, name, alike in self._names_like(written):
            if self._is_of_its_kind(path) and letters_of(name) != letters_of(self._name):
                add_likeness(self._evidence, path, written, name, alike)

    def _rank_by_sources(self) -> list[Suggestion]:
        """Rank the candidates, given that a note seldom links to itself, and often to those in its folder."""
        evidence, sources = self._evidence, self._sources
        folders = set(map(folder_of, sources))
        itself = None
        if len(sources) == 1 and not any(link.subpath for link in self._links):
            (itself,) = sources
        for path in evidence.paths():
            if path == itself and evidence.strength(path, "name") < _FIRM:
                evidence.drop(path)
            elif folders == {folder_of(path)} != {""} and evidence.strength(path, "name") >= WORTH_SAYING:
                evidence.add(path, "neighbours", "nearby")
        found = evidence.ranked()
        if found and found[0].path == itself and found[0].reason not in ("renamed", "git"):
            return never_sure(found)
        return found
