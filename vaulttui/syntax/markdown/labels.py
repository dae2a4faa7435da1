"""Find the labels that link definitions and footnotes define, and their uses."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from vaulttui.syntax.lines import with_line_feeds
from vaulttui.syntax.links.markers import WIKILINK
from vaulttui.syntax.markdown.structure import Structure
from vaulttui.syntax.spans import Splice, span_at, spliced
from vaulttui.syntax.yaml.frontmatter import body_start

_FOOTNOTE = re.compile(rb"(?m)^[ \t>]*+\[(\^[^\]\s]++)\]:")
_DEFINED = re.compile(rb"\[((?:[^\]\\]|\\.)*+)\]:")
# `[text]` (group 1) and any `[label]` after it (group 2), but no wikilink and no `[text](destination)`.
_BRACKETS = re.compile(rb"(?<![\[\\])\[((?:[^\[\]\\]|\\.)*+)\](?![\](])(?:\[(?!\^)((?:[^\[\]\\]|\\.)*+)\](?![\](]))?")


class Label(NamedTuple):
    """Describe a defined label. The span is its text, between the brackets."""

    key: str
    start: int
    end: int
    meaning: bytes = b""  # A definition's destination and title.


def label_key(text: bytes) -> str:
    """Normalise a label for comparing: without case or extra space."""
    return " ".join(text.decode("utf-8", "replace").casefold().split())


def defined_labels(data: bytes, structure: Structure) -> list[Label]:
    """List the labels of a note's link definitions. Footnotes are not among them."""
    labels = []
    for start, end in structure.definitions():
        if label := _DEFINED.match(data, start, end):
            labels.append(Label(label_key(label[1]), *label.span(1), data[label.end() : end].strip()))
    return labels


class Labels:
    """Index one note's link definitions and footnotes, and their uses."""

    def __init__(self, data: bytes, structure: Structure | None = None) -> None:
        self._written, self._data = data, with_line_feeds(data)
        self._structure = structure or Structure(data, body_start(data))
        footnotes = (Label(label_key(each[1]), *each.span(1)) for each in self._outside_code(_FOOTNOTE))
        self.defined = {label.key: label for label in (*defined_labels(data, self._structure), *footnotes)}

    def _outside_code(self, pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        """Yield the pattern's matches in the note's body that end outside code, math and HTML."""
        matches = pattern.finditer(self._data, body_start(self._data))
        return (match for match in matches if span_at(self._structure.bounds, match.end() - 1) < 0)

    def _uses(self) -> Iterator[tuple[str, re.Match[bytes]]]:
        """Yield the normalised label and the match of each `[label]`, `[text][label]` and `[^note]`.

        The label need not be defined. The definitions themselves are left out.
        """
        definitions = {label.start for label in self.defined.values()}
        for brackets in self._outside_code(_BRACKETS):
            if brackets.start(1) not in definitions:
                yield label_key(brackets[2] or brackets[1]), brackets

    def offsets_of_uses(self) -> list[tuple[int, str]]:
        """List the offset and key of each use of a defined label. A wikilink counts, since Foam defines its text."""
        uses = [(brackets.start(), key) for key, brackets in self._uses()]
        uses += [(link.start(), label_key(link[1])) for link in self._outside_code(WIKILINK)]
        return sorted((offset, key) for offset, key in uses if key in self.defined)

    def label_spans(self) -> Iterator[tuple[int, int]]:
        """Yield the span of the label in each footnote mark, and in each link that uses a defined label."""
        for key, brackets in self._uses():
            if key in self.defined or key.startswith("^"):
                yield brackets.span(2 if brackets[2] else 1)

    def definition_spans(self) -> dict[str, tuple[int, int]]:
        """Map each normalised label to the span of its link definition or footnote, less trailing blank lines."""
        ends = dict(self._structure.definitions() + self._structure.footnotes())
        spans = {}
        for key, label in self.defined.items():
            start = label.start - 1
            if start in ends:
                spans[key] = start, start + len(self._data[start : ends[start]].rstrip())
        return spans

    @cached_property
    def used(self) -> set[str]:
        """Collect the normalised labels that the note's links and footnote marks use, defined or not."""
        return {key for key, _ in self._uses()}

    def with_suffixes(self, suffixes: Mapping[str, bytes]) -> bytes:
        """Return the note with these suffixes added to their labels. Every use follows, and shows the same text."""
        splices = [
            Splice(label.end, label.end, suffixes[key]) for key, label in self.defined.items() if key in suffixes
        ]
        for key, brackets in self._uses():
            if key not in suffixes:
                continue
            if brackets[2]:
                splices.append(Splice(brackets.end(2), brackets.end(2), suffixes[key]))
            elif key.startswith("^"):
                splices.append(Splice(brackets.end(1), brackets.end(1), suffixes[key]))
            else:
                splices.append(Splice(brackets.end(1) + 1, brackets.end(), b"[%b%b]" % (brackets[1], suffixes[key])))
        return spliced(self._written, splices)
