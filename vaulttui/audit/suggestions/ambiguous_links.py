"""Suggest which of several files of one name an ambiguous link means."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from vaulttui.audit.suggestions.index import NameIndex, anchor_of
from vaulttui.audit.suggestions.names import OWN_NAMES
from vaulttui.audit.suggestions.ranking import ClueSource, Evidence, Suggestion
from vaulttui.audit.suggestions.words import letters_of
from vaulttui.common.paths import folder_of, name_of, shortest_unique_endings, stem_of, without_md
from vaulttui.syntax.document import Reference
from vaulttui.syntax.links.shown_text import has_own_text, own_text
from vaulttui.vault.index.resolver import name_key
from vaulttui.vault.model import Model

_NEIGHBOURS = 3  # Links on either side.
_NEAR = 6  # Lines.
_FEW = 20  # Up to so many namesakes, each is looked into.


class NamesakeRanker:
    """Rank the files that one ambiguous target fits. Make a new one when any file changes."""

    def __init__(self, target: str, model: Model, index: NameIndex, text_of: Callable[[str], bytes]) -> None:
        self._model, self._index, self._text_of = model, index, text_of
        self._ambiguous_in: dict[str, set[str]] = {}  # By path: the names of its ambiguous links.
        fitting = model.resolver.fitting(target)
        self._templates = set(filter(index.is_template, fitting))
        self._paths = set(fitting) - self._templates
        self._endings = shortest_unique_endings(fitting)
        self._by_folder: defaultdict[str, list[str]] = defaultdict(list)
        self._by_spelling: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_folder[folder_of(path)].append(path)
            self._by_spelling[stem_of(path)].append(path)

    def telling_part(self, path: str) -> str:
        """Give the shortest end of a path that tells it from the other files of that name, without `.md`."""
        return without_md(self._endings.get(path, path))

    def suggestions(self, source: str, at: int) -> list[Suggestion]:
        """Rank the files that an ambiguous link may mean. `at` is its index among the references of `source`."""
        link = self._model.document(source).references[at]
        if self._needs_a_template(link):
            return []
        evidence = Evidence()
        # A note links to itself only for one of its headings.
        ruled_out = source
        if link.subpath and self._has_anchor(source, link):
            ruled_out = ""
        contenders = len(self._paths) - (ruled_out in self._paths)

        def add(paths: Collection[str], origin: ClueSource, reason: str, detail: str = "") -> None:
            """Add a clue for these files, unless it holds for every contender and so tells none apart."""
            if len(paths) <= _FEW:
                others = [path for path in paths if path != ruled_out]
                if len(others) < contenders or contenders == 1:
                    evidence.add_split(others, origin, reason, detail=detail)

        if contenders == 1:
            add(self._paths, "itself", "not_template" if self._templates else "not_itself")
        add(self._by_spelling.get(without_md(name_of(link.target)), ()), "name", "case")
        if text := self._telling_text(source, link):
            add(
                {path for kind in OWN_NAMES for path in self._among(self._index.files_named(kind, text))},
                "text",
                "text",
            )
            add(self._among(self._index.files_named("shown", text)), "text", "shown", text)
        if link.subpath:
            anchor = anchor_of(link.subpath)
            add(self._among(self._index.files_named("anchor", anchor)), "anchor", "only_anchor", f"#{anchor}")
        add(self._linking_back(source), "backlinks", "links_back")
        self._weigh_neighbours(source, at, evidence)
        evidence.drop(ruled_out)
        return evidence.ranked()

    def _needs_a_template(self, link: Reference) -> bool:
        """Tell whether only templates have the link's heading, so that any other file would break it."""
        if not link.subpath:
            return False
        having = self._index.files_named("anchor", anchor_of(link.subpath))
        return not self._among(having) and any(path in having for path in self._templates)

    def _among(self, paths: Collection[str]) -> list[str]:
        """Keep the paths that fit the ambiguous target and are no templates, looping over the smaller set."""
        if len(paths) < len(self._paths):
            return [path for path in paths if path in self._paths]
        return [path for path in self._paths if path in paths]

    def _has_anchor(self, path: str, link: Reference) -> bool:
        """Tell whether the note at `path` has the heading or block that the link names."""
        return path in self._index.files_named("anchor", anchor_of(link.subpath))

    def _telling_text(self, source: str, link: Reference) -> str:
        """Give the text that a link shows in place of its target. Empty if it has none, or only repeats the name."""
        if not has_own_text(link):
            return ""
        text = own_text(link, self._text_of(source))
        if letters_of(text) == letters_of(stem_of(link.target)):
            return ""
        return text

    def _linking_back(self, source: str) -> set[str]:
        """Find the files that fit the ambiguous target and link back to `source`, the note that has the link."""
        found = set(self._among(self._model.graph.incoming.get(source, ())))
        if len(self._paths) <= _FEW:  # The link back may be ambiguous too, and lead elsewhere today.
            found.update(path for path in self._paths if self._may_link_to(path, source))
        return found

    def _may_link_to(self, path: str, source: str) -> bool:
        """Tell whether the file at `path` has an ambiguous link with the name of `source`, and so may mean it."""
        if path not in self._ambiguous_in:
            links = self._model.links(path)
            self._ambiguous_in[path] = {name_key(link.target) for link, found in links if found.is_ambiguous}
        return name_key(source) in self._ambiguous_in[path]

    def _weigh_neighbours(self, source: str, at: int, evidence: Evidence) -> None:
        """Add a clue for each candidate in a folder to which the links around the ambiguous one lead."""
        folders = Counter(map(folder_of, self._files_beside(source, at)))
        for folder, count in folders.items():
            for path in self._by_folder.get(folder, ()):
                evidence.add(path, "neighbours", "neighbours", count / (folders.total() + 0.4))

    def _files_beside(self, source: str, at: int) -> Iterable[str]:
        """Yield the files to which the unambiguous links around the reference at index `at` of `source` lead."""
        references, resolutions = self._model.document(source).references, self._model.graph.resolutions[source]
        for index in range(max(0, at - _NEIGHBOURS), min(len(references), at + _NEIGHBOURS + 1)):
            link, (file, fitting) = references[index], resolutions[index]
            is_near = abs(link.line - references[at].line) <= _NEAR and not link.in_comment
            if is_near and file and file != source and fitting == 1:
                yield file
