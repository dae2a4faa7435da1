"""The folders and tags by which the vault's queries select notes."""

from itertools import chain
from typing import NamedTuple

from vaulttui.common.paths import ancestors, fold, folder_of, is_hidden, join
from vaulttui.syntax.document import Document, Extent, Language, Use, UseSubject
from vaulttui.syntax.yaml.values import tags_of
from vaulttui.vault.index.query_predicates import passes
from vaulttui.vault.model import Delta, Model

_BY_FOLDER = ("path", "folder", "folder/", "root")


class _Selector(NamedTuple):
    language: Language
    subject: UseSubject
    extent: Extent
    any_case: bool
    text: str


def _selectors(document: Document) -> set[_Selector]:
    found = {
        _Selector(use.language, use.subject, use.extent, use.any_case, use.text)
        for use in document.uses
        if use.role == "selects" and use.subject in (*_BY_FOLDER, "tag")
    }
    for link in document.references:
        if link.role in ("selects", "selects below") and link.form in ("folder", "source"):
            extent: Extent = "nested" if link.form == "source" or link.role == "selects below" else "whole"
            found.add(_Selector("", "folder", extent, True, link.target))
    return found


class Queried:
    """It follows the model, one change at a time."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._by_source: dict[str, set[_Selector]] = {}
        self._index()

    def follow(self, delta: Delta) -> bool:
        """Whether the queries now select by anything else."""
        has_changed = False
        for path in delta.changed:
            document = self._model.document(path)
            if not document.has_queries and path not in self._by_source:
                continue
            selectors = set() if is_hidden(path) else _selectors(document)
            has_changed |= selectors != self._by_source.pop(path, set())
            if selectors:
                self._by_source[path] = selectors
        if not has_changed:
            return False
        before = self._all
        self._index()
        return before != self._all

    def _index(self) -> None:
        self._all = set[_Selector]().union(*self._by_source.values())
        self._known: dict[tuple[bool, str], bool] = {}
        self._named: set[tuple[bool, Extent, str]] = set()  # Whether it is a tag, and the text folded.
        self._tests: dict[bool, list[Use]] = {True: [], False: []}
        for language, subject, extent, any_case, text in self._all:
            if extent in ("whole", "nested"):
                self._named.add((subject == "tag", extent, fold(text)))
            else:
                self._tests[subject == "tag"].append(Use(language, subject, text, 0, 0, extent, any_case=any_case))

    def selects(self, path: str, document: Document) -> bool:
        if not self._all:
            return False
        tags = chain(tags_of(document.properties), (tag.name for tag in document.tags))
        return self._is_selected(folder_of(path), is_tag=False) or any(
            self._is_selected(tag, is_tag=True) for tag in tags
        )

    def _is_selected(self, name: str, *, is_tag: bool) -> bool:
        if (is_tag, name) not in self._known:
            item = name if is_tag else join(name, ".md")  # A note of that folder, whose name no test matches.
            above = ancestors(fold(name) + "/")
            self._known[is_tag, name] = (
                (is_tag, "whole", fold(name)) in self._named
                or any((is_tag, "nested", each) in self._named for each in above)
                or any(passes(test, item) for test in self._tests[is_tag])
            )
        return self._known[is_tag, name]
