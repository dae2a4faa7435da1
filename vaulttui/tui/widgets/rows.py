"""Define the base of every list. It paints only the rows in view, so that 100,000 cost what 100 do."""

import asyncio
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, Generic, TypeVar

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual

from vaulttui.tui.display import ACCENT, MUTED, NOTHING
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.widgets.scrolling import Scroller

Row = TypeVar("Row")

_MARGIN = 2  # Rows kept in view beyond the cursor.
_STUMP = 10  # Cells. A remark that is cut to fewer says nothing.


class RowList(Scroller, Generic[Row]):
    """Show rows with a cursor. A subclass defines `cells` and `key_of`."""

    BINDINGS = [bind("open")]
    COMPONENT_CLASSES = {"rows--cursor"}

    class Event(Message):
        def __init__(self, rows: "RowList[Any]") -> None:
            super().__init__()
            self.rows = rows

        @property
        def control(self) -> "RowList[Any]":
            """Return the list that sent the event, for Textual's `@on` selectors to match."""
            return self.rows

    class Highlighted(Event):
        """Report that the cursor has moved, or that the rows have changed."""

    class Opened(Event):
        """Report Enter, or a second click, on the row under the cursor."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.rows: Sequence[Row] = []
        self.cursor = 0
        self.empty_text = NOTHING

    def cells(self, row: Row) -> tuple[Content, Content]:
        """Return the text at a row's left, and the text at its right."""
        raise NotImplementedError

    def key_of(self, row: Row) -> Hashable:
        """Identify a row, so that the cursor can find it again after the list has changed."""
        raise NotImplementedError

    def is_choosable(self, row: Row) -> bool:
        """Tell whether the cursor may rest on a row."""
        return True

    def tint(self, row: Row) -> Style:
        """Return a row's background style."""
        return Style()

    def fitted(self, text: Content, width: int) -> Content:
        """Cut or pad a text to a width. A remark after two spaces is dropped whole if little of it would fit."""
        main, _, _ = text.plain.rpartition("  ")
        if text.cell_length > width >= cell_len(main) > max(_STUMP, width - _STUMP):
            text = text[: len(main)]
        return text.truncate(width, ellipsis=True, pad=True)

    @property
    def current(self) -> Row | None:
        """Return the row under the cursor, if any."""
        if self.rows and self.is_choosable(self.rows[self.cursor]):
            return self.rows[self.cursor]
        return None

    def set_rows(self, rows: Sequence[Row], *, cursor: int | None = None) -> None:
        """Replace the rows.

        With no `cursor`, it stays on its row and at its height, or goes to the next that is left.
        """
        height = None
        if cursor is None:
            height = self.cursor - self.scroll_offset.y
            cursor = self._cursor_among(rows)
        self.rows = rows
        self.virtual_size = Size(0, len(rows))
        if height is not None and 0 <= height < self.size.height:
            self.scroll_to(y=max(0, cursor - height), animate=False, immediate=True, force=True)
        self.move_to(cursor)

    async def painted(self) -> None:
        """Wait for the next frame, if one comes."""
        is_painted = asyncio.Event()
        self.call_after_refresh(is_painted.set)
        with suppress(TimeoutError):
            async with asyncio.timeout(0.1):
                await is_painted.wait()

    def _cursor_among(self, rows: Sequence[Row]) -> int:
        """Find the cursor's row among the new rows, or else the nearest old row that is still there."""
        old, cursor = self.rows, self.cursor
        if not old or (cursor < len(rows) and self.key_of(rows[cursor]) == self.key_of(old[cursor])):
            return cursor
        places = {self.key_of(row): index for index, row in enumerate(rows)}
        keys = (self.key_of(old[index]) for index in chain(range(cursor, len(old)), reversed(range(cursor))))
        return next((places[key] for key in keys if key in places), 0)

    def move_to(self, index: int, step: int = 1) -> None:
        """Move the cursor to a row or, if that cannot be chosen, to the nearest that can, first in the direction of
        `step`.
        """
        indexes = range(len(self.rows))
        index = max(0, min(index, len(indexes) - 1))
        ahead, behind = indexes[index:], reversed(indexes[: index + 1])
        nearest = chain(ahead, behind) if step > 0 else chain(behind, ahead)
        self.cursor = next((at for at in nearest if self.is_choosable(self.rows[at])), 0)
        self._keep_in_view()
        self.refresh()
        self.post_message(self.Highlighted(self))

    def _keep_in_view(self) -> None:
        """Scroll just enough to show the cursor's row, with a small margin above and below."""
        height, top = self.size.height, self.scroll_offset.y
        margin = min(_MARGIN, max(0, height - 1) // 2)
        wanted = max(0, min(max(top, self.cursor + margin + 1 - height), self.cursor - margin))
        if height and wanted != top:
            self.scroll_to(y=wanted, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        """Keep the cursor's row in view at the new size."""
        self._keep_in_view()

    def action_scroll_up(self) -> None:
        """Move the cursor up to the previous row that can be chosen."""
        self.move_to(self.cursor - 1, -1)

    def action_scroll_down(self) -> None:
        """Move the cursor down to the next row that can be chosen."""
        self.move_to(self.cursor + 1)

    def action_scroll_home(self) -> None:
        """Move the cursor to the first row that can be chosen."""
        self.move_to(0)

    def action_scroll_end(self) -> None:
        """Move the cursor to the last row that can be chosen."""
        self.move_to(len(self.rows), -1)

    def action_page_up(self) -> None:
        """Move the cursor up by one line less than the list's height."""
        self.move_to(self.cursor - self.size.height + 1, -1)

    def action_page_down(self) -> None:
        """Move the cursor down by one line less than the list's height."""
        self.move_to(self.cursor + self.size.height - 1)

    def action_open(self) -> None:
        """Post `Opened` for the row under the cursor, if there is one."""
        if self.current is not None:
            self.post_message(self.Opened(self))

    def on_click(self, event: events.Click) -> None:
        """Move the cursor to the clicked row, and open it if the cursor was there already."""
        offset = event.get_content_offset(self)
        if offset is None:
            return
        index = self.scroll_offset.y + offset.y
        if index < len(self.rows) and self.is_choosable(self.rows[index]):
            is_again = index == self.cursor
            self.move_to(index)
            if is_again:
                self.action_open()

    def render_line(self, y: int) -> Strip:
        """Paint the row at height `y` of the view, with the cursor's bar. With no rows, paint `empty_text`."""
        index, width, style = self.scroll_offset.y + y, self.scrollable_content_region.width, self.visual_style
        if not self.rows and self.empty_text:
            lines = Visual.to_strips(self, self.empty_text, max(1, width - 4), None, style, apply_selection=False)
            if 0 < y <= len(lines):
                return Strip.join([Strip.blank(2, style.rich_style), lines[y - 1]]).adjust_cell_length(
                    width, style.rich_style
                )
        if index >= len(self.rows) or width < 4:
            return Strip.blank(width, style.rich_style)
        row = self.rows[index]
        is_cursor = index == self.cursor and self.is_choosable(row)
        left, right = self.cells(row)
        if right:
            right = right.truncate(width // 2, ellipsis=True).pad(1, 1)
        left = self.fitted(left, width - 1 - right.cell_length)
        if is_cursor:  # The bar shows the cursor where there is no colour.
            bar = Content.styled("▌", ACCENT if self.has_focus else MUTED)
            style = self.get_visual_style("rows--cursor")
        else:
            bar = Content(" ")
            style += self.tint(row)
        strip, *_ = Visual.to_strips(self, bar + left + right, width, 1, style, apply_selection=False, pad=True)
        return strip
