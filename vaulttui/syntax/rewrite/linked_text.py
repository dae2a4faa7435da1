"""Tell where the links of a note or a canvas stand: in a table, in a field, or in another link."""

import re
from collections.abc import Iterator
from functools import cached_property

from vaulttui.syntax.canvas import canvas_cards
from vaulttui.syntax.document import Document, Reference, Wrapper
from vaulttui.syntax.lines import line_start, next_line_start
from vaulttui.syntax.links.markers import WIKILINK
from vaulttui.syntax.markdown.anchors import is_drawing
from vaulttui.syntax.markdown.body import read_markdown
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.spans import Spans, span_at

_MARK_BESIDE = re.compile(rb"[`$<\[\]\\^]")
_MARK_INSIDE = re.compile(rb"[`$<]|%%")
_BRACKETED_FIELD = re.compile(rb"\[[^\[\]:]*+::[^\[\]]*+\]|\([^():]*+::[^()]*+\)")
# `[text](`, where the text holds a wikilink or an image.
_NESTING = re.compile(
    rb"\[(?<!\[\[)(?:[^\[\]\n]*+(?:\[\[[^\[\]\n]*+\]\]|\[[^\[\]\n]*+\]\([^()\n]*+\)))++[^\[\]\n]*+\]\("
)
_END_OF_NESTING = re.compile(rb"\][\](][^\[\]\n]*+\]\(")  # Much quicker to find.


class LinkedText:
    """Hold one file whose links are to be converted. A canvas has them in the JSON strings of its cards."""

    def __init__(self, path: str, data: bytes, document: Document) -> None:
        self.path, self.data, self.document = path, data, document
        self.rewriter = Rewriter(self.data)
        self.is_drawing = is_drawing(self.document)
        self._is_canvas = path.lower().endswith(".canvas")
        self.wrappers: tuple[Wrapper, ...] = ("json",) if self._is_canvas else ()
        self._fields = None
        if document.uses and not self._is_canvas:
            self._fields = Spans(_field_values(data, [use.start for use in document.uses if use.spelling == "field"]))

    def is_in_a_field(self, link: Reference) -> bool:
        """Tell whether a link is in the value of a `key:: value`, where Dataview takes only a wikilink for a link."""
        return self._fields is not None and self._fields.overlap(link.start, link.start + 1)

    @cached_property
    def _cards(self) -> dict[int, tuple[bytes, Reference, Rewriter]]:
        """Map the offset of each link of a canvas to its card's text, its place in that text, and a rewriter for it."""
        found = {}
        for card in canvas_cards(self.data):
            rewriter = Rewriter(card.text)
            for link in read_markdown(card.text, 0).references:
                found[card.offset(link.start)] = card.text, link, rewriter
        return found

    def unwrapped(self, link: Reference) -> tuple[bytes, Reference] | None:
        """Return the Markdown that holds a link, and the link with its offsets into that.

        For a canvas that is its card's decoded text, or None if the link is in no card.
        """
        if not self._is_canvas:
            return self.data, link
        if link.start not in self._cards:
            return None
        text, link_in_card, _ = self._cards[link.start]
        return text, link_in_card

    def is_in_table(self, link: Reference) -> bool:
        """Tell whether a link is in a Markdown table, of the note or of the canvas card that holds it."""
        if not self._is_canvas:
            return self.rewriter.is_in_table(link.start)
        _, own, rewriter = self._cards[link.start]
        return rewriter.is_in_table(own.start)

    @cached_property
    def _outer_links(self) -> list[int]:
        """List the bounds of each Markdown link's text, if it holds brackets. Links to the web count too."""
        if not _END_OF_NESTING.search(self.data):
            return []
        return [bound for match in _NESTING.finditer(self.data) for bound in match.span()]

    def is_nested(self, link: Reference) -> bool:
        """Tell whether a link stands in another link's text, where its other form would not work alike."""
        return span_at(self._outer_links, link.start) >= 0

    def has_ambiguous_markup(self, start: int, end: int) -> bool:
        """Tell whether a link has marks in or beside it that Markdown may pair differently once it is converted."""
        if _MARK_BESIDE.match(self.data, max(start - 1, 0), start) or _MARK_BESIDE.match(self.data, end):
            return True
        return bool(_MARK_INSIDE.search(self.data, start, end))


def _field_values(data: bytes, keys: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the span of each inline field with a key at these offsets, up to its line's end or its closing bracket."""
    end = 0
    for key in keys:
        if key < end:
            continue
        start, end = line_start(data, key), next_line_start(data, key)
        line = WIKILINK.sub(lambda link: b"x" * len(link[0]), data[start:end])
        bracketed = [(start + field.start(), start + field.end()) for field in _BRACKETED_FIELD.finditer(line)]
        yield from bracketed or [(key, end)]
