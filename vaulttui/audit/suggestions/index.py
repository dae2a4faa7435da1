"""Index every name of a vault's files, their own and those that links give them, and the broken links."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from vaulttui.audit.suggestions.names import OWN_NAMES, NameKind, bare_name, own_names
from vaulttui.audit.suggestions.prose import ProseIndex
from vaulttui.audit.suggestions.similar import SimilarNames
from vaulttui.audit.suggestions.templates import PLUGIN_SETTINGS, TemplateFolders
from vaulttui.audit.suggestions.words import letters_of
from vaulttui.common.paths import folder_of, is_hidden, name_of
from vaulttui.syntax.document import Document, Form, Reference
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.links.shown_text import has_own_text, own_text
from vaulttui.vault.config.accepted_findings import target_key
from vaulttui.vault.model import Model

_NONE: Mapping[str, int] = {}


class _Label(NamedTuple):
    """Record that a file goes by a name of some kind."""

    kind: NameKind
    text: str
    path: str


class UnresolvedLink(NamedTuple):
    source: str
    form: Form
    text: str
    subpath: str


def anchor_of(subpath: str) -> str:
    """Give the last heading or block of a subpath such as `A#B`."""
    *_, last = subpath.rstrip("# ").rpartition("#")
    return last.strip()


def _key(kind: NameKind, text: str) -> tuple[NameKind, str]:
    """Make the lookup key for a name, which ignores case and punctuation. A `^block` id keeps its punctuation."""
    if kind == "anchor" and text.startswith("^"):
        return kind, text.lower()
    return kind, letters_of(text)


class NameIndex:
    """Look up files by name, and broken links by target. It reads nothing until it is asked to `catch_up`."""

    def __init__(self, model: Model) -> None:
        self.similar = SimilarNames()
        self.prose = ProseIndex(model)
        self.templates = TemplateFolders(model)
        self.revision = 0  # It rises when what any file is called changes.
        self._model = model
        self._behind: set[str] | None = None  # None stands for every file.
        self._labels: dict[str, list[_Label]] = {}  # By the file that they were read from.
        self._paths: dict[tuple[NameKind, str], dict[str, int]] = {}
        self._broken: dict[str, dict[str, list[UnresolvedLink]]] = {}  # By target, and by source.
        self._broken_in: dict[str, list[str]] = {}

    def files_named(self, kind: NameKind, text: str) -> Mapping[str, int]:
        """Map each file that has this name to how often it is given it. Case and punctuation are ignored."""
        return self._paths.get(_key(kind, text), _NONE)

    def is_template(self, path: str) -> bool:
        """Tell whether the file is a note in a folder of templates."""
        return self.templates.is_template(path)

    def links_to(self, target: str) -> list[UnresolvedLink]:
        """List the broken links to a target, in the order of their files."""
        by_source = self._broken.get(target_key(target), {})
        return [link for source in sorted(by_source) for link in by_source[source]]

    @property
    def files_behind(self) -> int:
        """Count the files that `catch_up` has yet to read."""
        return len(self._model.paths() if self._behind is None else self._behind)

    def follow(self, paths: Collection[str]) -> None:
        """Mark files as changed, for the next `catch_up`."""
        self.prose.follow(paths)
        if any(settings in paths for settings in PLUGIN_SETTINGS):
            self.templates = TemplateFolders(self._model)
            self.revision += 1
        if self._behind is not None:
            self._behind.update(paths)

    def catch_up(self, at_most: int | None = None) -> None:
        """Index the files that changed since the last call, or `at_most` of them.

        With `at_most`, the index of words in prose takes a step too, so that no later call is long.
        """
        if at_most:
            self.prose.catch_up(at_most)
        if self._behind is None:
            self._behind = set(self._model.paths())
        for _ in range(min(len(self._behind), at_most or len(self._behind))):
            self._read(self._behind.pop())

    def _read(self, path: str) -> None:
        """Index one file anew: its own names, the texts of its working links, and its broken links."""
        labels: list[_Label] = []
        broken: dict[str, list[UnresolvedLink]] = {}
        if self._model.has(path) and not is_hidden(path):
            labels += _own_labels(path, self._model.document(path))
            for link, file, text in self._links_of_interest(path):
                if file:
                    labels.append(_Label("shown", text, file))
                else:
                    broken.setdefault(target_key(link.target), []).append(
                        UnresolvedLink(path, link.form, text, link.subpath)
                    )
        self._replace_labels(path, labels)
        self._replace_broken(path, broken)

    def _links_of_interest(self, source: str) -> Iterator[tuple[Reference, str | None, str]]:
        """Yield the broken links, and the working ones with a text of their own, each with its file and that text."""
        data = None
        for link, (file, fitting) in self._model.links(source):
            if link.kind != "link" or fitting > 1:
                continue
            text = ""
            if has_own_text(link):
                data = data or self._model.text_of(source)
                text = own_text(link, data)
            if file is None or (text and link.target):
                yield link, file, text

    def _replace_labels(self, source: str, labels: list[_Label]) -> None:
        """Replace the names that were indexed from the file `source`, and raise `revision` if they differ."""
        before = self._labels.pop(source, [])
        if labels:
            self._labels[source] = labels
        if labels == before:
            return
        self.revision += 1
        for label in before:
            self._count(label, -1)
            if label.kind in OWN_NAMES:
                self.similar.remove(label.text, label.path)
        for label in labels:
            self._count(label, 1)
            if label.kind in OWN_NAMES:
                self.similar.add(label.text, label.path)

    def _count(self, label: _Label, step: int) -> None:
        """Add `step`, 1 or -1, to how often a file is given a name, and drop the entry at zero."""
        key = _key(label.kind, label.text)
        paths = self._paths.setdefault(key, {})
        paths[label.path] = paths.get(label.path, 0) + step
        if not paths[label.path]:
            del paths[label.path]
        if not paths:
            del self._paths[key]

    def _replace_broken(self, source: str, broken: dict[str, list[UnresolvedLink]]) -> None:
        """Replace the indexed broken links of the file `source` by these, which are grouped by target."""
        for target in self._broken_in.pop(source, ()):
            del self._broken[target][source]
        for target, links in broken.items():
            self._broken.setdefault(target, {})[source] = links
        if broken:
            self._broken_in[source] = list(broken)


def _own_labels(path: str, document: Document) -> Iterator[_Label]:
    """Yield what a file can be looked up by: its name, `folder/name`, and a note's aliases, headings and so on."""
    if folder := name_of(folder_of(path)):
        yield _Label("folder", f"{folder}/{bare_name(path)}", path)
    if not is_note(path):
        yield _Label("name", bare_name(path), path)
        return
    for kind, text in own_names(path, document):
        yield _Label(kind, text, path)
    for heading in document.headings:
        yield _Label("anchor", heading.text, path)
    for block in document.blocks:
        yield _Label("anchor", f"^{block.id}", path)
