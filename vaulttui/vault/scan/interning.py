"""Keep one object for each value that a large vault's documents repeat, which nearly halves their memory."""

from collections.abc import Iterable
from typing import Any, TypeVar

from vaulttui.syntax.document import Document

WORTH_INTERNING = 10_000  # Files. For fewer, the time counts for more than the memory.

_NOTHING: list[Any] = []  # The model never changes a document.
_Value = TypeVar("_Value", int, str)


class Interner(dict[Any, Any]):
    """Map each text or number to the first equal one that was looked up."""

    def __missing__(self, value: _Value) -> _Value:
        self[value] = value
        return value

    def intern_documents(self, documents: Iterable[Document]) -> None:
        """Replace the documents' repeated texts, offsets and empty lists by shared ones, in place."""
        for document in documents:
            for link in document.references:
                link.target, link.subpath = self[link.target], self[link.subpath]
                link.start, link.end = self[link.start], self[link.end]
                link.target_start, link.target_end = self[link.target_start], self[link.target_end]
                link.subpath_start, link.subpath_end = self[link.subpath_start], self[link.subpath_end]
            for heading in document.headings:
                heading.text, heading.start, heading.end = self[heading.text], self[heading.start], self[heading.end]
            for value in document.properties.values():
                if isinstance(value, list):
                    self._intern_texts(value)
            document.tags = document.tags or _NOTHING
            document.blocks = document.blocks or _NOTHING
            document.html_ids = document.html_ids or _NOTHING
            document.media_words = document.media_words or _NOTHING
            document.uses = document.uses or _NOTHING

    def _intern_texts(self, items: list[object]) -> None:
        """Replace each string in the list by the shared equal one, in place."""
        for index, item in enumerate(items):
            if isinstance(item, str):
                items[index] = self[item]
