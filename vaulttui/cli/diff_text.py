"""Print a unified diff for the commands."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import groupby

from vaulttui.cli.output import print_result
from vaulttui.common.text import revealed
from vaulttui.common.translation import tr
from vaulttui.views.plans.changed_words import (
    compare_lines,
    context_for,
    plain_spaces,
    plain_unchanged_spaces,
    shorten_line,
)

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


class DiffFormatter:
    """Mark the invisible characters in a diff's lines and, given a width, shorten the long lines."""

    def __init__(self, width: int | None) -> None:
        self.has_shortened = False
        self._width = width

    def format(self, diff: Iterable[str]) -> Iterator[str]:
        """Yield the diff's lines as they are to be printed."""
        changed: list[str] = []
        is_in_hunk = False  # Outside one, `---` and `+++` name the file.
        for line in diff:
            if is_in_hunk and line.startswith(("-", "+", "\\")):
                changed.append(line)
                continue
            yield from self._format_changed(changed)
            changed = []
            is_in_hunk = line.startswith(("@", " "))
            yield self._format_unchanged(line) if line.startswith(" ") else revealed(line)
        yield from self._format_changed(changed)

    def _format_unchanged(self, line: str) -> str:
        """Format a context line of the diff: mark its invisible characters, and cut it to the width."""
        line = revealed(plain_spaces(line))
        if self._width and len(line.rstrip("\n")) > self._width:
            self.has_shortened = True
            return line[: self._width - 1] + "…\n"
        return line

    def _format_changed(self, lines: list[str]) -> list[str]:
        """Format a run of removed and added lines. The nth added line is compared with the nth removed one."""
        shown = list(map(revealed, lines))
        removed = [index for index, line in enumerate(lines) if line.startswith("-")]
        added = [index for index, line in enumerate(lines) if line.startswith("+")]
        for old_at, new_at in zip(removed, added, strict=False):
            old, new = self._format_pair(lines[old_at][1:-1], lines[new_at][1:-1])
            shown[old_at], shown[new_at] = f"-{old}\n", f"+{new}\n"
        return shown

    def _format_pair(self, old: str, new: str) -> tuple[str, str]:
        """Format a removed line and the one that replaces it, cut down to their changes if they are long."""
        old, new = map(revealed, plain_unchanged_spaces(old, new))
        if not self._width or max(len(old), len(new)) < self._width:
            return old, new
        lines = compare_lines(old, new)
        context = context_for(self._width, *lines)
        short_old, short_new = (shorten_line(line, context).text for line in lines)
        self.has_shortened |= (short_old, short_new) != (old, new)
        return short_old, short_new


def print_diff_lines(diff: Iterable[str]) -> None:
    """Print a diff, each of whose lines ends in a line feed. Only a terminal gets colours and shortened lines."""
    is_terminal = sys.stdout.isatty()
    colours = _COLOURS if is_terminal else {}
    formatter = DiffFormatter(shutil.get_terminal_size().columns if is_terminal else None)
    for colour, lines in groupby(formatter.format(diff), lambda line: colours.get(line[0])):
        print_result("".join(lines), colour=colour, end="")
    if formatter.has_shortened:
        print_result(tr("… stands for unchanged text. Piped or sent to a file, the diff has whole lines."))
