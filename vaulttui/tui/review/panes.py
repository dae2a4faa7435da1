"""Show a plan's files beside its diff."""

from bisect import bisect_right
from collections.abc import Callable

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal

from vaulttui import Choices, Invalid, Option, Plan
from vaulttui.common.paths import folder_of, name_of
from vaulttui.common.translation import tr
from vaulttui.tui.display import FileLine, line
from vaulttui.tui.keyboard.keys import bind
from vaulttui.tui.review.summary import file_item
from vaulttui.tui.widgets.diff_rows import Diff, DiffFile
from vaulttui.tui.widgets.diff_view import DiffView
from vaulttui.tui.widgets.items import ItemList
from vaulttui.tui.widgets.picker import Picker


class PlanPanes(Horizontal):
    """Hold the list of files and the diff, and keep their cursors on the same file."""

    BINDINGS = [
        bind("next_edit", "step(1)", show=True),
        bind("previous_edit", "step(-1)"),
        bind("filter", "find"),
        bind("whole_lines"),
    ]

    def __init__(self, key_for: Callable[[str], str]) -> None:
        super().__init__(classes="body")
        self._key_for = key_for

    def compose(self) -> ComposeResult:
        """Yield the list of the plan's files, and the diff beside it."""
        self._files, self._view = ItemList(id="files", classes="pane"), DiffView().add_class("pane")
        self._files.border_title, self._view.border_title = tr("Files · edits"), tr("Diff")
        yield from (self._files, self._view)

    @property
    def _file(self) -> DiffFile | None:
        """Return the file that the diff's cursor is in, if any."""
        if not self._view.diff.files or not self._view.place():
            return None
        return self._view.diff.files[self._index_of_file()]

    def _index_of_file(self) -> int:
        """Return the index, among the diff's files, of the one that the diff's cursor is in."""
        view = self._view
        return max(0, bisect_right(view.diff.files, view.row_index, key=lambda file: file.row) - 1)

    def show(self, diff: Diff, *, keep_place: bool) -> None:
        """Show a diff and list its files. With `keep_place`, stay on the same edit or file, and not at the top."""
        if keep_place:
            self._show_in_place(diff)
        else:
            self._view.show(diff)
            self.call_after_refresh(self._view.focus)
        self._files.set_rows(list(map(file_item, diff.files)), cursor=self._index_of_file())

    def _show_in_place(self, diff: Diff) -> None:
        """Show a new diff with the cursor on the same edit as before, or else on the same file."""
        edit, file = self._view.edit, self._file
        self._view.show(diff, next((each.row for each in diff.files if file and each.path == file.path), 0))
        if edit and edit.id and not self._files.has_focus:
            for index, stop in enumerate(diff.stops):
                if stop.edit and stop.edit.id == edit.id:
                    self._view.go_to_stop(index)

    def place(self) -> FileLine | None:
        """Return the file and line under the diff's cursor."""
        return self._view.place()

    def toggled(self, plan: Plan, choices: Choices) -> Choices:
        """Return the choices with the edit, or else the file, under the cursor left out or taken in again.

        Raise `Invalid` if the plan cannot do without it.
        """
        file = self._file
        edit = None if self._files.has_focus else self._view.edit
        if file is None or not file.path:
            raise Invalid(tr("Put the cursor on a file or an edit first."))
        if plan.undoes and not (edit and edit.id and file.path not in choices.skipped_files):
            return Choices(choices.skipped_files ^ {file.path}, choices.skipped_edits)
        is_bare_move = file.kind == "move" and not file.edits and not file.left_out
        if plan.recovery or is_bare_move or (edit and not edit.id):
            raise Invalid(tr("The plan needs this change, so it cannot be left out."))
        if edit and file.path not in choices.skipped_files:
            return Choices(choices.skipped_files, choices.skipped_edits ^ {edit.id})
        if file.kind == "left out":
            own = {each.id for each in plan.left_out if each.path == file.path}
            return Choices(choices.skipped_files - {file.path}, choices.skipped_edits - own)
        return Choices(choices.skipped_files ^ {file.path}, choices.skipped_edits)

    def action_step(self, step: int) -> None:
        """Focus the diff, and go to its next edit or, with -1, to the previous one."""
        self._view.focus()
        self._view.action_step(step)

    def action_whole_lines(self) -> None:
        """Switch the diff between showing long lines whole and only around their changed words."""
        self._view.action_whole_lines()

    def action_find(self) -> None:
        """Let the user pick one of the plan's files by name, and scroll the diff to it."""
        rows = {file.path: file.row for file in self._view.diff.files if file.path}
        options = [Option(path, name_of(path), folder_of(path)) for path in rows]

        def go_to(path: str | None) -> None:
            if path in rows:
                self._view.go_to_row(rows[path], on_top=True)

        self.app.push_screen(Picker(tr("Go to which file?"), lambda: options, is_free=False), go_to)

    @on(ItemList.Highlighted, "#files")
    def _follow_files(self) -> None:
        """Scroll the diff to the file that the user highlights in the list."""
        file = self._files.value
        if isinstance(file, DiffFile) and self._files.has_focus and file is not self._file:
            self._view.go_to_row(file.row, on_top=True)

    @on(ItemList.Opened, "#files")
    def _open_file(self) -> None:
        """Move the focus from the list of files to the diff, on Enter."""
        self._view.focus()

    @on(DiffView.Highlighted, "DiffView")
    def _follow_diff(self) -> None:
        """Highlight in the list the file that the diff's cursor is in, and update the diff's border."""
        view = self._view
        if view.diff.files and not self._files.has_focus and self._files.cursor != self._index_of_file():
            self._files.move_to(self._index_of_file())
        view.border_title = line(self._title())
        view.border_subtitle = line(self._position())

    def _title(self) -> str:
        """Word the diff's title. With long lines it names the key that shows them whole, or shortens them.

        The footer seldom has room for that key.
        """
        if not self._view.has_long_lines:
            return tr("Diff")
        key = self._key_for("whole_lines")
        if self._view.shows_whole_lines:
            return tr("Diff · {key} shortens long lines", key=key)
        return tr("Diff · {key} shows whole lines", key=key)

    def _position(self) -> str:
        """Word which of the edits the cursor is on."""
        stop, edit = self._view.stop, self._view.edit
        if stop is None:
            return ""
        position = tr("change {number:,} of {total:,}", number=stop + 1, total=len(self._view.diff.stops))
        if edit:
            position += f" · {edit.line}:{edit.column} {edit.language or edit.form}"
        return position
