"""Word a row of the findings, at its left and at its right."""

from rich.cells import cell_len
from textual.content import Content

from vaulttui.common.paths import name_of
from vaulttui.common.translation import tr
from vaulttui.tui.display import (
    GOOD,
    MUTED,
    NOTHING,
    WARNING,
    counted_findings,
    file_label,
    line,
    line_number,
    priority_badge,
)
from vaulttui.tui.widgets.truncate import cut_in_the_middle, share_width
from vaulttui.views.findings.tree import FindingRow

_PADDING = 2  # Around the right cell.


def row_cells(row: FindingRow, width: int, *, is_by_file: bool) -> tuple[Content, Content]:
    """Word the left and right text of a row of the findings tree, to fit a width.

    A count drops its unit rather than cut a name: the pane's title still gives one.
    """
    right = _right_cell(row, is_by_file=is_by_file)
    if _shows_a_count(row, is_by_file=is_by_file) and wanted_width(row, is_by_file=is_by_file) > width:
        right = line(f"{row.count:,}", _count_style(row))
    if _shows_its_hint(row):
        return _label_with_hint(row, width - _padded_width(right)), right
    return _label(row, is_by_file=is_by_file), right


def wanted_width(row: FindingRow, *, is_by_file: bool) -> int:
    """Measure a row with its names whole. A folder and a finding's sentence may be cut, so they are left out."""
    right = _padded_width(_right_cell(row, is_by_file=is_by_file))
    if _shows_its_hint(row):
        assert row.hint
        return cell_len(_hinted_name(row) + _arrow(row) + row.hint.text) + right
    if is_by_file and row.depth:
        return 0
    name, _, _ = _label(row, is_by_file=is_by_file).plain.partition("  ")
    return cell_len(name) + right


def _padded_width(right: Content) -> int:
    """Measure a row's right-hand text with its padding. An empty one takes no room."""
    return right.cell_length + _PADDING if right else 0


def _shows_a_count(row: FindingRow, *, is_by_file: bool) -> bool:
    """Tell whether a row has a count at its right."""
    if row.is_group:
        return True
    return not is_by_file and not row.finding and row.first.rule.counts_links and not _shows_its_hint(row)


def _count_style(row: FindingRow) -> str:
    """Choose the style of a row's count: bold at the top level, but muted below it and for "Not written yet"."""
    return MUTED if row.depth or row.holds_unwritten else "bold"


def _right_cell(row: FindingRow, *, is_by_file: bool) -> Content:
    """Word a row's right side: a count, a line number, or nothing."""
    first = row.first
    if _shows_a_count(row, is_by_file=is_by_file):
        are_links = first.rule.counts_links and not is_by_file
        return line(counted_findings(row.count, are_links=are_links), _count_style(row))
    if is_by_file or (row.finding and row.depth == 1 and _shows_its_hint(row)):
        return line_number(first.line)
    return NOTHING


def _label(row: FindingRow, *, is_by_file: bool) -> Content:
    """Word a row's left side, without its suggestion."""
    first = row.first
    if is_by_file and row.depth:
        return priority_badge(first.priority) + line(first.detail.sentence())
    if is_by_file:
        return file_label(first.path) if first.path else line(tr("Vault-wide"))
    if row.holds_unwritten:
        return line(tr("Not written yet"))
    if not row.depth:
        return priority_badge(first.priority) + line(tr(first.rule.title), "bold")
    if row.is_group or (first.rule.counts_links and not row.finding):
        return line(first.detail.label() or first.cause or "/")
    if not first.path:
        return line(first.detail.label() or first.detail.sentence())
    return file_label(first.path, first.line)


def _shows_its_hint(row: FindingRow) -> bool:
    """Tell whether a row shows its suggestion. A finding does not repeat the one on the row above it."""
    if not row.hint or not row.hint.text:
        return False
    return not (row.finding and row.parent and row.parent.hint == row.hint)


def _hinted_name(row: FindingRow) -> str:
    """Return the name that a row shows before its suggested fix: the file's if nested, or else the finding's label."""
    if row.finding and row.depth > 1:
        return name_of(row.first.path)
    return row.first.detail.label()


def _is_sure(row: FindingRow) -> bool:
    """Tell whether a row has a suggested fix that is rated as sure."""
    return row.hint is not None and row.hint.trust == "sure"


def _arrow(row: FindingRow) -> str:
    """Return the arrow before a row's suggested fix. It has a question mark unless the suggestion is sure."""
    return " → " if _is_sure(row) else " →? "


def _label_with_hint(row: FindingRow, width: int) -> Content:
    """Word `Kiln shedule → Kiln schedule`. A name that does not fit keeps its start and its end."""
    assert row.hint
    name, arrow = _hinted_name(row), _arrow(row)
    name_width, hint_width = share_width(cell_len(name), cell_len(row.hint.text), width - len(arrow))
    hint = line(arrow + cut_in_the_middle(row.hint.text, hint_width), GOOD if _is_sure(row) else WARNING)
    return line(cut_in_the_middle(name, name_width)) + hint
