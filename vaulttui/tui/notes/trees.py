"""Show folders, tags and properties as trees with counts."""

from collections.abc import Hashable

from textual import on, work
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from vaulttui.common.translation import tr
from vaulttui.tui.display import MUTED, line
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.notes.results import mark_sign
from vaulttui.tui.notes.sources import NoteReader, SourcePane
from vaulttui.tui.state.session import Session
from vaulttui.tui.widgets.rows import RowList
from vaulttui.views.notes.trees import TreeKey, TreeName, TreeRow, counted, query_of, tree_rows


class TreeRowList(RowList[TreeRow]):
    """List a tree's rows, which can be marked."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: dict[TreeKey, TreeRow] = {}

    def key_of(self, row: TreeRow) -> Hashable:
        """Identify a row by the folder, tag, property or value that it stands for."""
        return row.named

    def cells(self, row: TreeRow) -> tuple[Content, Content]:
        """Show a row's indent, fold arrow, mark and label at the left, and its count at the right."""
        arrow = "  "
        if row.has_children:
            arrow = "▾ " if row.is_open else "▸ "
        label = line(row.label, "" if row.fits_filter else MUTED) or line(tr("no value"), f"italic {MUTED}")
        left = line("  " * row.depth + arrow, MUTED) + mark_sign(row.named in self.marked) + label
        return left, line(counted(row.named, row.notes), MUTED)


class TreePane(SourcePane):
    """Show the tab of the folders, the tags or the properties, with a box that narrows it."""

    BINDINGS = [bind("collapse"), bind("expand")]
    results: TreeRowList

    def __init__(self, session: Session, reader: NoteReader, name: TreeName) -> None:
        super().__init__(session, reader, id=name)
        self.tree_name = name
        self.box, self.results = Input(placeholder=tr("Type to narrow"), compact=True), TreeRowList()
        self.is_loading = False  # The rows are not yet those of what is typed.
        self._opened: set[TreeKey] = set()

    def compose(self) -> ComposeResult:
        """Yield the filter box, and the tree under it."""
        yield from (self.box, self.results)

    def chosen(self) -> list[TreeRow]:
        """Return the marked rows, or else the one under the cursor."""
        return list(self.results.marked.values()) or list(filter(None, [self.results.current]))

    def reload(self, shown: str | None) -> None:
        """Rebuild the tree and its counts in the background. `shown` is ignored, since no row is a note."""
        self._load()

    @on(Input.Changed)
    def _follow_typing(self) -> None:
        """Clear the marks, and narrow the tree to what is typed in the filter box."""
        self.is_loading = True
        self.results.marked.clear()
        self._load()

    @on(Input.Submitted)
    def _submitted(self) -> None:
        """Move the focus from the filter box to the tree, on Enter."""
        self.results.focus()

    @work(exclusive=True, group="load")
    async def _load(self) -> None:
        """Work out the tree's rows off the UI thread, and show them. A new filter selects its first match."""
        session, results = self.session, self.results
        if session.grouped is None:
            results.empty_text = line(tr("Reading the vault…"), MUTED)
            return
        rows = await session.call(tree_rows, session.workspace, self.tree_name, set(self._opened), self.box.value)
        results.empty_text = line(tr("Nothing fits.") if self.box.value else tr("The vault has none."), MUTED)
        results.marked = {row.named: row for row in rows if row.named in results.marked}
        if self.is_loading:
            results.set_rows(rows, cursor=next((at for at, row in enumerate(rows) if row.fits_filter), 0))
        else:
            results.set_rows(rows)
        self.is_loading = False

    def row_chosen(self, *, is_opened: bool) -> None:
        """Search for the chosen rows' files in the Find tab on Enter. Otherwise just update the summary."""
        if is_opened and not self.is_loading:
            self.reader.find(query_of(self.chosen()))
        else:
            self.reader.selection_changed()

    def toggle_mark(self) -> None:
        """Mark or unmark the row under the cursor, and move down."""
        if (row := self.results.current) and not self.results.marked.pop(row.named, None):
            self.results.marked[row.named] = row
        self.results.action_scroll_down()

    def toggle_all(self) -> None:
        """Clear the marks if there are any.

        Else mark the rows that fit the filter or, with none, the cursor's siblings.
        """
        results = self.results
        rows = [row for row in results.rows if row.fits_filter]
        if not self.box.value.strip() and (current := results.current):
            rows = [row for row in rows if row.depth == current.depth and row.named.parent == current.named.parent]
        results.marked = {} if results.marked else {row.named: row for row in rows}
        results.move_to(results.cursor)

    def back(self) -> bool:
        """Go back one step: clear the marks, or else clear and leave the filter box.

        Return False if neither applies.
        """
        if self.results.marked and not self.box.has_focus:
            self.results.marked.clear()
            self.results.move_to(self.results.cursor)
        elif self.box.value or self.box.has_focus:
            self.box.value = ""
            self.results.focus()
        else:
            return False
        return True

    def action_expand(self) -> None:
        """Show the children of the row under the cursor, if it has any."""
        if (row := self.results.current) and row.has_children:
            self._opened.add(row.named)
            self._load()

    def action_collapse(self) -> None:
        """Close the row or, if it is closed, go to its parent."""
        results, row = self.results, self.results.current
        if row and row.named in self._opened:
            self._opened.remove(row.named)
            self._load()
        elif row and row.depth:
            results.move_to(next(at for at in reversed(range(results.cursor)) if results.rows[at].depth < row.depth))
