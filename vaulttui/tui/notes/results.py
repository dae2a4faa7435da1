"""List the files that a search found, with their marks and columns."""

from collections.abc import Hashable, Sequence

from rich.cells import cell_len
from textual.content import Content

from vaulttui.common.paths import folder_of, stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.tui.display import ACCENT, MUTED, NOTHING, line, remark
from vaulttui.tui.widgets.items import Item
from vaulttui.tui.widgets.rows import RowList
from vaulttui.views.notes.search_results import ColumnValues

ResultRow = str | Item  # A file's path, or a line that cannot be chosen.
_WIDEST_COLUMN = 14
_ROWS_MEASURED = 100
_OWN_COLUMNS = {"": phrase("path"), "name": phrase("name"), "modified": phrase("modified"), "size": phrase("size")}


def column_label(column: str) -> str:
    """Word a column's name. A property's column is its key after a dot."""
    if column in _OWN_COLUMNS:
        return tr(_OWN_COLUMNS[column])
    return column.removeprefix(".")


def mark_sign(is_marked: bool) -> Content:
    """Return the dot that stands before a marked row, or nothing."""
    return line("● ", f"bold {ACCENT}") if is_marked else NOTHING


class ResultList(RowList[ResultRow]):
    """List files, which can be marked, with a column for each chosen property."""

    def __init__(self) -> None:
        super().__init__()
        self.marked: set[str] = set()
        self._cells: ColumnValues | None = None
        self._widths: dict[str, int] = {}
        self._shared_folder = ""  # It is not repeated on every row.

    @property
    def path(self) -> str | None:
        """Return the path under the cursor, if there is one."""
        return self.current if isinstance(self.current, str) else None

    @property
    def column_labels(self) -> list[str]:
        """List the names of the columns on show, worded for the user."""
        return list(map(column_label, self._widths))

    def show_columns(self, cells: ColumnValues, columns: Sequence[str], rows: Sequence[ResultRow]) -> None:
        """Set the columns, and size them by the first rows."""
        paths = [row for row in rows[:_ROWS_MEASURED] if isinstance(row, str)]
        folders = set(map(folder_of, paths))
        self._shared_folder = folders.pop() if len(folders) == 1 and len(paths) == len(rows) > 1 else ""
        self._cells = cells
        self._widths = {
            column: min(_WIDEST_COLUMN, max([4, *(cell_len(cells.text(path, column)) for path in paths)]))
            for column in columns
        }

    def cells(self, row: ResultRow) -> tuple[Content, Content]:
        """Show a file's mark, name and folder at the left, and its columns at the right. Other rows are ready-made."""
        if isinstance(row, Item):
            return row.left, row.right
        left = mark_sign(row in self.marked) + line(stem_of(row))
        if folder_of(row) != self._shared_folder:
            left += remark(folder_of(row))
        if not self._cells or not self._widths:
            return left, NOTHING
        texts = (
            line(self._cells.text(row, column), MUTED).truncate(width, ellipsis=True, pad=True)
            for column, width in self._widths.items()
        )
        return left, Content("  ").join(texts)

    def key_of(self, row: ResultRow) -> Hashable:
        """Identify a file's row by its path. A heading or a snippet gives None."""
        return row if isinstance(row, str) else None

    def is_choosable(self, row: ResultRow) -> bool:
        """Let the cursor rest on files, but not on headings or snippets."""
        return isinstance(row, str)
