"""Turn text into what widgets show. All text from a vault passes through here, and is never read as markup."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from textual.content import Content

from vaulttui.common.paths import folder_of, name_of
from vaulttui.common.text import one_line, printable
from vaulttui.common.translation import tr

MUTED = "$foreground 60%"
GOOD, WARNING, BAD, ACCENT = "$text-success", "$text-warning", "$text-error", "$text-primary"
PRIORITY_STYLES = {"P0": BAD, "P1": WARNING, "P2": ACCENT}
NOTHING = Content()


class FileLine(NamedTuple):
    """Point to a line of a file in the vault."""

    path: str
    line: int


def line(text: str, style: str = "") -> Content:
    """Make one styled line of any text. Line breaks and control characters are replaced."""
    return _styled(one_line(text), style)


def prose(text: str, style: str = "") -> Content:
    """Make styled text that keeps its line breaks. Control characters are replaced."""
    return _styled(printable(text.replace("\r\n", "\n")).expandtabs(4), style)


def without_emoji_selector(text: str) -> str:
    """Remove the emoji selector, after which terminals disagree on a symbol's width and columns stop lining up."""
    return text.replace("\ufe0f", "")


def _styled(text: str, style: str) -> Content:
    """Wrap plain text for Textual in one style, without reading it as markup. Emoji selectors are removed."""
    content = Content(without_emoji_selector(text))
    return content.stylize(style) if style else content


def stack(*parts: Content | None, gap: int = 0) -> Content:
    """Join the parts that are not empty, one under another, with `gap` blank lines between them."""
    return Content("\n" * (gap + 1)).join(part for part in parts if part)


def line_number(number: int | None) -> Content:
    """Format a line number as `:12`, or nothing if there is none."""
    return line(f":{number}", MUTED) if number else NOTHING


def remark(text: str, style: str = MUTED) -> Content:
    """Format a side note to follow a label, after two spaces. Empty text gives nothing."""
    return line(f"  {text}", style) if text else NOTHING


def priority_badge(priority: str) -> Content:
    """Format a finding's priority, such as "P0", in bold and in its colour, with a space after it."""
    return line(f"{priority} ", f"bold {PRIORITY_STYLES[priority]}")


def counted_findings(count: int, *, are_links: bool = False) -> str:
    """Word a number of findings, as "3 links" for a rule about links."""
    if are_links:
        return tr("{count:,} link|{count:,} links", count=count)
    return tr("{count:,} finding|{count:,} findings", count=count)


def files_done(done: int, total: int) -> str:
    """Word progress, as "3 of 10 files"."""
    return tr("{done:,} of {total:,} files", done=done, total=total)


def file_label(path: str, at_line: int | None = None, style: str = "") -> Content:
    """Format a file as its name, line and folder. The name is first, since the end of a long row is cut."""
    return line(name_of(path), style) + line_number(at_line) + remark(folder_of(path))


def short_path(folder: Path) -> str:
    """Write a folder's path with `~` for the home folder."""
    if folder.is_relative_to(Path.home()):
        return f"~/{folder.relative_to(Path.home()).as_posix()}"
    return str(folder)


def ago(timestamp: str | None) -> str:
    """Word an ISO timestamp as "5 minutes ago", or after a day as a date. Return "" if it is not one."""
    try:
        then = datetime.fromisoformat(timestamp or "").astimezone()
    except (ValueError, OverflowError):
        return ""
    minutes = int((datetime.now(UTC) - then).total_seconds() // 60)
    if minutes < 1:
        return tr("just now")
    if minutes < 60:
        return tr("{count} minute ago|{count} minutes ago", count=minutes)
    if minutes < 24 * 60:
        return tr("{count} hour ago|{count} hours ago", count=minutes // 60)
    return then.strftime("%Y-%m-%d %H:%M")
