"""Show the pane beside the findings: the text in context, why it matters, and the fixes."""

from collections.abc import Callable, Iterator

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.style import Style

from vaulttui.common.text import one_line
from vaulttui.common.translation import tr
from vaulttui.tui.display import ACCENT, MUTED, PRIORITY_STYLES, counted_findings, file_label, line, prose, remark
from vaulttui.tui.widgets.paragraphs import HangingText, Paragraph
from vaulttui.tui.widgets.scrolling import TextPane
from vaulttui.views.findings.details import FindingDetails
from vaulttui.views.findings.excerpt import ExcerptLine


def _excerpt_row(shown: ExcerptLine, style: str) -> tuple[Content, Content]:
    """Format a line of the excerpt: its number, and its text with the finding's place marked."""

    def text(start: int, end: int | None) -> str:
        return one_line(shown.text[start:end].replace("\t", "    "))

    if shown.mark is None:
        return line(f"{shown.number:>4} ", MUTED), line(text(0, None), MUTED)
    start, end = shown.mark
    marked = line(text(0, start)) + line(text(start, end), f"bold underline {style}") + line(text(end, None))
    return line(f"{shown.number:>4} ", f"bold {style}"), marked


def _heading(shown: FindingDetails, marked: bool, is_unwritten: bool) -> Content:
    """Word the pane's heading: the rule, and how many findings are marked."""
    first = shown.findings[0]
    if shown.is_mixed:
        heading = line(tr("Several rules"), "bold")
    elif is_unwritten:
        heading = line(tr("Not written yet"), "bold") + remark(first.code)
    else:
        heading = line(tr(first.rule.title), "bold") + remark(first.code)
    if marked:
        return heading + remark(tr("{findings} marked", findings=_how_many(shown)), ACCENT)
    return heading


def _how_many(shown: FindingDetails) -> str:
    """Word the number of chosen findings, as "3 findings" or "5 links to 2 targets"."""
    rule = shown.findings[0].rule
    findings = counted_findings(len(shown.findings), are_links=rule.counts_links and not shown.is_mixed)
    if shown.targets > 1:
        return tr("{links} to {count:,} targets", links=findings, count=shown.targets)
    return findings


def _explanation(shown: FindingDetails, is_unwritten: bool) -> Iterator[Paragraph]:
    """Yield what the first finding says, its text in context, why it matters, and any related files."""
    first, blank = shown.findings[0], Content()
    style, importance = PRIORITY_STYLES[first.priority], tr(first.rule.importance)
    if is_unwritten:
        style = ACCENT
        importance = tr("Nothing in the vault is like it, so it is likely a note that is still to come.")
    yield line(first.detail.sentence(), style)
    yield blank
    if first.path:
        yield file_label(first.path, first.line, "bold")
        yield from (_excerpt_row(each, style) for each in shown.lines)
        yield blank
    yield prose(importance, f"italic {MUTED}")
    if shown.related and shown.related.files:
        yield blank
        yield line(shown.related.heading, MUTED)
        for path, reason in shown.related.files:
            yield line("  "), file_label(path) + remark(reason)


class DetailPane(Vertical):
    """Explain the chosen findings, and list the keys that fix them."""

    def __init__(self, key_for: Callable[[str], str]) -> None:
        super().__init__()
        self._key_for = key_for

    def compose(self) -> ComposeResult:
        """Yield the scrolling explanation of a finding, and under it the list of keys that fix it."""
        with TextPane():
            yield HangingText(id="context")
        yield HangingText(id="offers")

    def show(self, shown: FindingDetails | None, *, marked: bool = False, is_unwritten: bool = False) -> None:
        """Explain the chosen findings and list their fixes, or with None empty the pane.

        `marked` means that they were chosen by marks, and `is_unwritten` that they are links to notes still to come.
        """
        context, offers = self.query_one("#context", HangingText), self.query_one("#offers", HangingText)
        offers.display = shown is not None
        if shown is None:
            context.show([])
            return
        heading = [_heading(shown, marked, is_unwritten)]
        if len(shown.findings) > 1 and not marked:
            heading.append(line(tr("{findings}. The first:", findings=_how_many(shown)), MUTED))
        context.show([*heading, *_explanation(shown, is_unwritten)])
        offers.show(list(self._offer_rows(shown)))

    def _offer_rows(self, shown: FindingDetails) -> Iterator[Paragraph]:
        """Yield a row for each key that applies to the findings."""
        if shown.is_early:
            yield line(tr("Looking for suggestions…"), MUTED)
            return
        first = shown.findings[0]
        has_fix = any(offer.verb == "fix" for offer in shown.offers)
        if first.path and len(shown.findings) == 1 and shown.lines and not has_fix:
            yield self._offer_row("edit", tr("Edit at the line") if first.line else tr("Edit it"))
        if shown.pair:
            yield self._offer_row("compare", tr("Compare the two"))
        for offer in shown.offers:
            yield self._offer_row(offer.verb, offer.label, offer.note)

    def _offer_row(self, name: str, label: str, note: str = "") -> tuple[Content, Content]:
        """Format a key and its label, which can be clicked too."""
        text = line(label, "bold" if name == "fix" else "") + remark(note)
        clickable = Style.from_meta({"@click": f"screen.press('{name}')"})
        return line(f"{self._key_for(name):<2} ", f"bold {ACCENT}"), text.stylize(clickable)
