"""List where other notes name a note without linking to it, and let the user choose which to link."""

from collections.abc import Hashable
from itertools import groupby
from operator import attrgetter

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from vaulttui import VaultError
from vaulttui.common.paths import name_of
from vaulttui.common.translation import phrase, tr
from vaulttui.tui.base.vault_app import BaseVaultApp
from vaulttui.tui.display import ACCENT, GOOD, MUTED, NOTHING, file_label, line
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.state.review_item import ReviewItem
from vaulttui.tui.widgets.key_bar import KeyBar
from vaulttui.tui.widgets.rows import RowList
from vaulttui.views.notes.outline import UnlinkedOccurrence, unlinked_occurrences

Row = UnlinkedOccurrence | str  # A file's path heads its occurrences.


async def show_occurrences(app: BaseVaultApp, path: str) -> None:
    """List where a note is named without a link, and open the links that the user picks in Review.

    Call it from a worker.
    """
    try:
        unlinked = await app.session.call(unlinked_occurrences, app.session.workspace, path)
    except VaultError as error:
        app.show_notice(error, "warning")
        return
    if not unlinked.occurrences:
        app.show_notice(" ".join(unlinked.warnings))
    elif taken := await app.push_screen_wait(OccurrencesScreen(path, unlinked.occurrences)):
        await app.review(ReviewItem(unlinked.request, choices=unlinked.taking_only(taken)))


class OccurrenceRows(RowList[Row]):
    """List the occurrences under their files, with a tick at those that are taken."""

    def __init__(self, taken: set[str]) -> None:
        super().__init__()
        self._taken = taken

    def cells(self, row: Row) -> tuple[Content, Content]:
        """Show a file's heading, or an unlinked occurrence in its line of text, with a tick if it will be linked."""
        if isinstance(row, str):
            return file_label(row, style="bold"), NOTHING
        mark = line("✓", f"bold {GOOD}") if row.id in self._taken else line("·", MUTED)
        before, room = row.before, self.size.width // 3
        if len(before) > room:
            before = "…" + before[-room:]
        text = line(before) + line(row.written, f"bold underline {ACCENT}") + line(row.after)
        return mark + line(f"{row.line:>5} ", MUTED) + text, NOTHING

    def key_of(self, row: Row) -> Hashable:
        """Use the row itself as its identity."""
        return row

    def is_choosable(self, row: Row) -> bool:
        """Let the cursor rest on occurrences, but not on the files' headings."""
        return not isinstance(row, str)


class OccurrencesScreen(ModalScreen[set[str] | None]):
    """Let the user take or leave each occurrence. It is dismissed with the ids of those taken."""

    BINDINGS = [
        bind("mark", show=True, label=phrase("Take or leave")),
        bind("mark_all", show=True, label=phrase("All")),
        bind("back", "dismiss", show=True),
    ]

    def __init__(self, path: str, occurrences: list[UnlinkedOccurrence]) -> None:
        super().__init__()
        self._path, self._occurrences = path, occurrences
        self._taken = {each.id for each in occurrences if each.is_suggested}
        self._list, self._dialog = OccurrenceRows(self._taken), Vertical(classes="dialog")

    def compose(self) -> ComposeResult:
        """Yield the dialog with the list of unlinked occurrences, and the footer of keys."""
        with self._dialog:
            self._dialog.border_title = line(tr("Unlinked occurrences of {name}", name=name_of(self._path)))
            yield self._list
        yield KeyBar()

    def on_mount(self) -> None:
        """List the occurrences under their files, and show how many are ticked."""
        rows: list[Row] = []
        for path, own in groupby(self._occurrences, attrgetter("path")):
            rows += path, *own
        self._list.styles.height = len(rows)
        self._list.set_rows(rows, cursor=0)
        self._show_count()

    def _show_count(self) -> None:
        """Show in the border how many occurrences are ticked for linking, and repaint the ticks."""
        counts = {"taken": len(self._taken), "total": len(self._occurrences)}
        self._dialog.border_subtitle = tr("{taken:,} of {total:,} places taken · enter reviews them", **counts)
        self._list.refresh()

    def action_mark(self) -> None:
        """Tick or untick the occurrence under the cursor, and move down."""
        if isinstance(row := self._list.current, UnlinkedOccurrence):
            self._taken ^= {row.id}
            self._list.action_scroll_down()
            self._show_count()

    def action_mark_all(self) -> None:
        """Tick every occurrence or, if all are ticked, none."""
        if len(self._taken) == len(self._occurrences):
            self._taken.clear()
        else:
            self._taken.update(each.id for each in self._occurrences)
        self._show_count()

    @on(OccurrenceRows.Opened)
    def _review(self) -> None:
        """Close the dialog on Enter, with the ids of the occurrences to link."""
        self.dismiss(self._taken)
