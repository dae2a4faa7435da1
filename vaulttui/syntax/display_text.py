"""Giving a wikilink whose address changes a display text, so that a reader sees the same words."""

import unicodedata
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from vaulttui.syntax.facts import Reference
from vaulttui.syntax.json_links import json_strings
from vaulttui.syntax.rewrite import Rewriter
from vaulttui.syntax.spans import Splice, spliced
from vaulttui.syntax.wrapped import Wrapped
from vaulttui.text import decode


class Address(NamedTuple):
    """What stands before a wikilink's pipe."""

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


class _Wikilink(NamedTuple):
    address: Address
    display: str | None  # None without a pipe.


def _read_wikilink(written: bytes, link: Reference) -> _Wikilink:
    for wrapper in reversed(link.wrappers):
        written = Wrapped(written, 0, len(written), wrapper).text
    address, pipe, display = decode(written).removeprefix("[[").removesuffix("]]").partition("|")
    target, *anchors = map(str.strip, address.removesuffix("\\").split("#"))
    return _Wikilink(Address(target, tuple(filter(None, anchors))), display if pipe else None)


class WordKeeper:
    """Completes the changes to the links of one file."""

    def __init__(self, data: bytes) -> None:
        self._data, self._rewriter = data, Rewriter(data)

    def addresses(self, link: Reference, splices: list[Splice]) -> tuple[Address, Address] | None:
        """Give the link's address before and after the splices, or None if it is no link that shows its address."""
        if not _can_have_display_text(link) or not splices:
            return None
        before, after = self._before_and_after(link, splices)
        return (before.address, after.address) if before.display is None else None

    def keeping_words(self, link: Reference, splices: list[Splice]) -> list[Splice]:
        """Add the old words as the link's display text, or drop a display text that the new address repeats."""
        if not _can_have_display_text(link) or not splices:
            return splices
        before, after = self._before_and_after(link, splices)
        if before.address.words == after.address.words:
            return splices
        if after.display is None:
            return splices + self.display(link, before.address.shown)
        if before.display == after.address.shown:
            return splices + self._without_display(link)
        return splices

    def display(self, link: Reference, text: str) -> list[Splice]:
        """Give a display text to a link that has none."""
        end = link.end - len("]]")
        pipe = "\\|" if self._is_in_table(link) else "|"
        return self._rewriter.replace(link, end, end, pipe + text)

    def _before_and_after(self, link: Reference, splices: list[Splice]) -> tuple[_Wikilink, _Wikilink]:
        written = self._data[link.start : link.end]
        inside = (each for each in splices if link.start <= each.start and each.end <= link.end)
        changed = spliced(written, (Splice(start - link.start, end - link.start, text) for start, end, text in inside))
        return _read_wikilink(written, link), _read_wikilink(changed, link)

    def _without_display(self, link: Reference) -> list[Splice]:
        pipe = self._data.find(b"|", link.target_end, link.end)
        if pipe < 0:  # It is written as an escape.
            return []
        start = link.start + len(self._data[link.start : pipe].rstrip(b"\\"))
        return self._rewriter.replace(link, start, link.end - len("]]"), "")

    def _is_in_table(self, link: Reference) -> bool:
        if link.in_properties:
            return False
        if link.wrappers != ("json",):
            return self._rewriter.is_in_table(link.start)
        # A canvas card is Markdown inside a JSON string.
        card = self._cards[bisect_right(self._cards, link.start, key=lambda card: card.string.offset(0)) - 1]
        inner = bisect_right(range(len(card.string.text)), link.start, key=card.string.offset) - 1
        return card.rewriter.is_in_table(inner)

    @cached_property
    def _cards(self) -> list["_Card"]:
        return [_Card(string, Rewriter(string.text)) for string, is_key in json_strings(self._data) if not is_key]


class _Card(NamedTuple):
    string: Wrapped
    rewriter: Rewriter


def _can_have_display_text(link: Reference) -> bool:
    """An embed shows the file itself, code shows what is typed, and a query reads the address."""
    return link.form == "wikilink" and link.kind != "mention" and not link.language
