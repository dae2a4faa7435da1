"""Sum up the files that were found or marked."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence

from rich.cells import cell_len
from textual import work
from textual.content import Content
from textual.widgets import Static

from vaulttui.common.paths import name_of
from vaulttui.common.text import byte_size
from vaulttui.common.translation import phrase, tr
from vaulttui.tui.display import ACCENT, MUTED, WARNING, line, priority_badge, stack
from vaulttui.tui.state.session import Session
from vaulttui.views.notes.set_summary import SetSummary
from vaulttui.views.notes.trees import TreeRow, files_of

_AT_ONCE = 500
_WORDS_SHOWN = 8
_WIDEST_LABEL = 12
_ON_MARKS = {
    "move": phrase("Move"),
    "delete": phrase("Delete"),
    "tag": phrase("Tag"),
    "property": phrase("Property"),
    "tools": phrase("More"),
}
KeyHints = Sequence[tuple[str, str]]  # Each key, and what it does.


def _counts(counter: Counter[str], label: Callable[[str], str] = str) -> Content:
    """Format the commonest words, each with its count."""
    commonest = counter.most_common(_WORDS_SHOWN)
    return line(" · ", MUTED).join(line(label(word)) + line(f" ×{count:,}", MUTED) for word, count in commonest)


def _table(summary: SetSummary, most_rows: int) -> list[Content]:
    """Lay out the commonest property values, tags and folders, and the findings, as labelled rows."""
    rows = [(key, _counts(values)) for key, values in summary.repeated_values()[: max(1, most_rows - 3)]]
    if summary.tags:
        rows.append((tr("tags"), _counts(summary.tags)))
    if summary.folders:
        rows.append((tr("folders"), _counts(summary.folders, lambda folder: name_of(folder) + "/")))
    if summary.others:
        rows.append((tr("size"), line(byte_size(summary.size))))
    badges = [priority_badge(priority) + line(f"{count:,}") for priority, count in sorted(summary.findings.items())]
    if summary.unwritten:
        badges.append(line(tr("{count:,} not written yet", count=summary.unwritten), MUTED))
    if badges:
        rows.append((tr("findings"), Content("  ").join(badges)))
    width = min(_WIDEST_LABEL, max((cell_len(label) for label, _ in rows), default=0))
    return [line(label, MUTED).truncate(width, ellipsis=True, pad=True) + Content("  ") + text for label, text in rows]


def _how_many(summary: SetSummary) -> str:
    """Word how many notes and other files there are."""
    notes = tr("{count:,} note|{count:,} notes", count=summary.notes)
    if not summary.others:
        return notes
    if not summary.notes:
        return tr("{count:,} file|{count:,} files", count=summary.others)
    return notes + " · " + tr("{count:,} other file|{count:,} other files", count=summary.others)


def _key_lines(keys: KeyHints, width: int) -> list[Content]:
    """Wrap the keys and their labels into lines of a width."""
    lines: list[Content] = []
    for key, label in keys:
        entry = line(f"{key} ", f"bold {ACCENT}") + line(label)
        if lines and lines[-1].cell_length + 2 + entry.cell_length <= width:
            lines[-1] += Content("  ") + entry
        else:
            lines.append(entry)
    return lines


class SummaryPane(Static):
    """Show what a set of files has in common, and the keys that act on it."""

    def __init__(self, session: Session) -> None:
        super().__init__(classes="pane")
        self._session = session

    def show_found(
        self, found: list[str], marked: set[str], warnings: list[str], key_for: Callable[[str], str]
    ) -> None:
        """Sum up the marked files or, with none, all that were found."""
        paths = sorted(marked) if marked else found

        async def files() -> list[str]:
            return paths

        if marked:
            keys = [(key_for(name), tr(label)) for name, label in _ON_MARKS.items()]
            self._show(files, tr("marked, of {count:,} found", count=len(found)), keys, warnings)
        else:
            self._show(files, "", [(key_for("mark_all"), tr("Mark all")), (key_for("mark"), tr("Mark"))], warnings)

    def show_rows(self, rows: list[TreeRow], key_for: Callable[[str], str]) -> None:
        """Sum up the files of these folders, tags or properties."""
        session = self._session
        keys = [(key_for("open"), tr("Its notes")), (key_for("move"), tr("Rename")), (key_for("merge"), tr("Merge"))]
        remark = ""
        if len(rows) > 1:
            keys[:2] = [(key_for("open"), tr("Their notes")), (key_for("move"), tr("Make them one"))]
            remark = tr("{count:,} rows marked", count=len(rows))
        self._show(lambda: session.call(files_of, session.workspace, rows), remark, keys)

    @work(exclusive=True, group="summary")
    async def _show(
        self, files: Callable[[], Awaitable[Sequence[str]]], remark: str, keys: KeyHints, warnings: Sequence[str] = ()
    ) -> None:
        """Count the files a batch at a time, and show the summary. A later call cancels it."""
        session, summary = self._session, SetSummary(self._session.hints)
        paths = await files()
        if len(paths) > _AT_ONCE:  # The next key may come first.
            how_many = tr("{count:,} file|{count:,} files", count=len(paths))
            self.border_title = line(" · ".join(filter(None, [how_many, remark])))
            self.update(stack(*_key_lines(keys, self._width)))
            await asyncio.sleep(0.15)
        for start in range(0, len(paths), _AT_ONCE):
            await session.call(summary.add, session.workspace, paths[start : start + _AT_ONCE])
        self.border_title = line(" · ".join(filter(None, [_how_many(summary), remark])))
        table = _table(summary, self.screen.size.height // (2 if self.has_class("-alone") else 4))
        self.update(stack(*table, *(line(text, WARNING) for text in warnings), *_key_lines(keys, self._width)))

    @property
    def _width(self) -> int:
        """Return the pane's width or, before it is laid out, an estimate from the screen's."""
        return self.size.width or self.screen.size.width // 2 - 4
