"""What the panes that choose a note have in common."""

from collections.abc import Sequence
from typing import Any, Protocol

from textual import on
from textual.containers import Vertical

from vaulttui.tui.input_guard import Surprises
from vaulttui.tui.session import Session
from vaulttui.tui.widgets.items import Item, ItemList
from vaulttui.tui.widgets.picker import LIST_KEYS
from vaulttui.tui.widgets.rows import RowList


class NoteReader(Protocol):
    """It is called, and sent no message, so that the next key finds the note that was chosen."""

    surprises: Surprises

    def choose(self, path: str | None, *, is_opened: bool = False) -> None: ...

    def find(self, query: str) -> None: ...

    def follow_set(self) -> None:
        """The results or the marks have changed."""


class SourcePane(Vertical):
    BINDINGS = list(LIST_KEYS)
    results: RowList[Any]

    def __init__(self, session: Session, reader: NoteReader, *, id: str) -> None:
        super().__init__(id=id)
        self.session, self.reader = session, reader

    def enter(self) -> None:
        """The pane has come to the front."""
        self.results.focus()

    def reload(self, shown: str | None) -> None:
        """The vault may have changed. `shown` is the note that is being read."""

    def back(self) -> bool:
        """Take back one step of its own, such as the marks. False if there is none."""
        return False

    def path_of(self, row: Any) -> str | None:
        return None

    def refill(self, rows: Sequence[Any], shown: str | None) -> None:
        """A list that changes by itself never changes the note that is being read."""
        if not shown:
            self.results.set_rows(rows)
            return
        with self.results.prevent(RowList.Highlighted):
            self.results.set_rows(rows)
            if self.path_of(self.results.current) != shown:
                index = next((index for index, row in enumerate(rows) if self.path_of(row) == shown), None)
                if index is not None:
                    self.results.move_to(index)

    async def action_in_list(self, action: str) -> None:
        await self.results.run_action(action)

    @on(RowList.Highlighted)
    @on(RowList.Opened)
    def _highlighted(self, event: RowList.Event) -> None:
        event.stop()
        self.row_chosen(is_opened=isinstance(event, RowList.Opened))

    def row_chosen(self, *, is_opened: bool) -> None:
        path = self.path_of(self.results.current)
        if path and (is_opened or self.has_focus_within):
            self.reader.choose(path, is_opened=is_opened)


class NoteChooser(SourcePane):
    """Its list's values are paths."""

    results: ItemList

    def __init__(self, session: Session, reader: NoteReader, *, id: str) -> None:
        super().__init__(session, reader, id=id)
        self.results = ItemList()

    def path_of(self, row: Item | None) -> str | None:
        return row.value if row and isinstance(row.value, str) else None
