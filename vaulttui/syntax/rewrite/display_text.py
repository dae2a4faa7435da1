"""Give a wikilink whose address changes a display text, so that a reader sees the same words."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from vaulttui.common.text import decode
from vaulttui.syntax.canvas import json_strings
from vaulttui.syntax.document import Reference
from vaulttui.syntax.quoted_text import QuotedText
from vaulttui.syntax.rewrite.rewriter import Rewriter
from vaulttui.syntax.spans import Splice, spliced

# A drawing lists its pictures and its elements' links as `id: [[…]]`. Excalidraw reads a size after a pipe there.
_DRAWING_ENTRY = re.compile(rb"(?m)^[\w-]+: *(?=\[\[)")


class Address(NamedTuple):
    """Hold what stands before a wikilink's pipe."""

    target: str
    anchors: tuple[str, ...]

    @property
    def shown(self) -> str:
        """Spell it as Obsidian shows it, `Note > Heading`."""
        return " > ".join(filter(None, (self.target, *self.anchors)))

    @property
    def words(self) -> tuple[str, ...]:
        """List the parts that are words, which a block's id is not, in one Unicode form."""
        parts = (self.target, *(anchor for anchor in self.anchors if not anchor.startswith("^")))
        return tuple(unicodedata.normalize("NFC", part) for part in parts)


def address_of(link: Reference) -> Address:
    """Give a link's target and the headings or block id of its subpath, as an `Address`."""
    return _address(link.target, link.subpath)


def _address(target: str, subpath: str) -> Address:
    """Make an `Address` from a target and its `A#B` subpath, with each part stripped of spaces."""
    return Address(target.strip(), tuple(filter(None, map(str.strip, subpath.split("#")))))


class _Wikilink(NamedTuple):
    address: Address
    display: str | None  # None without a pipe.


def _read_wikilink(written: bytes, link: Reference) -> _Wikilink:
    """Split a written `[[…]]` into its address and display text, first undoing any YAML or JSON escapes."""
    for wrapper in reversed(link.wrappers):
        written = QuotedText(written, 0, len(written), wrapper).text
    address, pipe, display = decode(written).removeprefix("[[").removesuffix("]]").partition("|")
    target, _, subpath = address.removesuffix("\\").partition("#")
    return _Wikilink(_address(target, subpath), display if pipe else None)


class _Card(NamedTuple):
    """Hold a canvas card, which is Markdown inside a JSON string."""

    string: QuotedText
    rewriter: Rewriter


class DisplayRewriter(Rewriter):
    """Rewrite links, and also control the text that they show."""

    def __init__(self, data: bytes, *, is_drawing: bool = False) -> None:
        super().__init__(data)
        self._is_drawing = is_drawing

    def keeping_words(self, link: Reference, splices: list[Splice]) -> list[Splice]:
        """Add to the splices that retarget a wikilink a `|display text`, so that a reader sees the same words."""
        return self.showing(link, splices, address_of(link))

    def showing(self, link: Reference, splices: list[Splice], words: Address) -> list[Splice]:
        """Add to the splices that retarget a wikilink a `|display text` of `words`, if it would show others.

        A link keeps its own display text, unless that only repeats the new address: then it is dropped.
        """
        if not splices or not self._takes_display_text(link):
            return splices
        after = self._wikilink_after(link, splices)
        if after.address.words == words.words:
            return splices
        if after.display is None:
            return splices + self._with_display(link, words.shown)
        if after.display == after.address.shown:
            return splices + self._without_display(link)
        return splices

    def address_after(self, link: Reference, splices: list[Splice]) -> Address:
        """Give the address that a wikilink would have. Any other link counts as unchanged, since it shows none."""
        return self._wikilink_after(link, splices).address if link.form == "wikilink" else address_of(link)

    def _takes_display_text(self, link: Reference) -> bool:
        """Tell whether this is a wikilink whose text a reader sees: no embed, and none in code or a query."""
        if link.form != "wikilink" or link.kind == "mention" or link.language:
            return False
        return not (self._is_drawing and link.start in self._drawing_entries)

    @cached_property
    def _drawing_entries(self) -> set[int]:
        """Collect the offset of each link in an Excalidraw drawing's `id: [[…]]` lines."""
        return {entry.end() for entry in _DRAWING_ENTRY.finditer(self._data)}

    def _wikilink_after(self, link: Reference, splices: list[Splice]) -> _Wikilink:
        """Parse the wikilink as it would be after these splices."""
        inside = (
            Splice(start - link.start, end - link.start, text)
            for start, end, text in splices
            if link.start <= start and end <= link.end
        )
        return _read_wikilink(spliced(self._data[link.start : link.end], inside), link)

    def _with_display(self, link: Reference, text: str) -> list[Splice]:
        """Make the splices that add `|text` to a wikilink. In a table, the pipe is escaped."""
        end = link.end - len("]]")
        pipe = "\\|" if self._stands_in_a_table(link) else "|"
        return self.replace(link, end, end, pipe + text)

    def _without_display(self, link: Reference) -> list[Splice]:
        """Make the splices that remove a wikilink's pipe and display text."""
        pipe = self._data.find(b"|", link.target_end, link.end)
        if pipe < 0:  # It is written as an escape.
            return []
        start = link.start + len(self._data[link.start : pipe].rstrip(b"\\"))
        return self.replace(link, start, link.end - len("]]"), "")

    def _stands_in_a_table(self, link: Reference) -> bool:
        """Tell whether a link is in a Markdown table, of a note or of a canvas's card."""
        if link.in_properties:
            return False
        if link.wrappers != ("json",):
            return self.is_in_table(link.start)
        card = self._cards[bisect_right(self._cards, link.start, key=lambda card: card.string.offset(0)) - 1]
        place_in_card = bisect_right(range(len(card.string.text)), link.start, key=card.string.offset) - 1
        return card.rewriter.is_in_table(place_in_card)

    @cached_property
    def _cards(self) -> list[_Card]:
        """List each string value of a canvas's JSON, with a rewriter for its decoded text."""
        return [_Card(string, Rewriter(string.text)) for string, is_key in json_strings(self._data) if not is_key]
