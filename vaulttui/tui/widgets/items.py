"""List ready-made rows under headings."""

from collections.abc import Hashable
from typing import NamedTuple

from textual.content import Content

from vaulttui.tui.display import MUTED, NOTHING
from vaulttui.tui.widgets.rows import RowList


class Item(NamedTuple):
    """Hold a row's text and the value that it stands for. One with no key is a heading."""

    key: Hashable
    left: Content
    right: Content = NOTHING
    value: object = None


class ItemList(RowList[Item]):
    """List items. The cursor skips the headings."""

    def cells(self, row: Item) -> tuple[Content, Content]:
        """Return the item's ready-made left and right texts."""
        return row.left, row.right

    def key_of(self, row: Item) -> Hashable:
        """Identify an item by its `key`, which is None for a heading."""
        return row.key

    def is_choosable(self, row: Item) -> bool:
        """Let the cursor rest on any item but a heading, which has no key."""
        return row.key is not None

    @property
    def value(self) -> object:
        """Return the value of the item under the cursor, if any."""
        return self.current.value if self.current else None


def heading(text: str, count: int | str | None = None) -> Item:
    """Make a heading. Give the count with its unit, as text, unless the heading itself names what is counted."""
    label = Content(text).stylize(f"bold {MUTED}")
    if count is None:
        return Item(None, label)
    return Item(None, label, Content(count if isinstance(count, str) else f"{count:,}").stylize(MUTED))


def section(title: str, items: list[Item], count: int | str | None = None) -> list[Item]:
    """Put the items under a heading. With no items, return nothing."""
    if not items:
        return []
    return [heading(title, count), *items]
