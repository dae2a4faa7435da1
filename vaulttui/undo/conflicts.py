"""Report what stops an undo: a later change that cannot be kept beside it."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from vaulttui.common.errors import Conflict
from vaulttui.common.text import one_line, revealed, shortened
from vaulttui.common.translation import tr

_MOST_SHOWN = 10
_MOST_LINES = 6
_LONGEST_LINE = 200


class Clash(NamedTuple):
    """Name one place where the undo and a later change do not fit together."""

    path: str
    reason: str
    line: int = 0  # None of the three is given if the clash is not in the text.
    before: str = ""  # What the undo would put back.
    now: str = ""

    @property
    def place(self) -> str:
        """Give `path:line`, or the path alone if the clash is not in the text."""
        return f"{self.path}:{self.line}" if self.line else self.path


class Clashes(Conflict):
    """Refuse an undo, showing its clashes and the command that undoes the other files."""

    def __init__(self, operation_id: str, clashes: list[Clash]) -> None:
        self.clashes = clashes
        self.paths = sorted({clash.path for clash in clashes})
        names = ", ".join(self.paths[:_MOST_SHOWN])
        if len(self.paths) > _MOST_SHOWN:
            names = tr("{names} and {count:,} more", names=names, count=len(self.paths) - _MOST_SHOWN)
        lines = [one_line(tr("{id} cannot be undone: {names} changed since.", id=operation_id, names=names))]
        for clash in clashes[:_MOST_SHOWN]:
            lines += _described(clash)
        skips = shlex.join(word for path in self.paths[:_MOST_SHOWN] for word in ("--skip", path))
        super().__init__(
            "\n".join(map(revealed, lines)),
            tr("Nothing was written. To undo the rest: {command}", command=f"vaulttui undo {operation_id} {skips}"),
            paths=self.paths,
            clashes=[clash._asdict() for clash in clashes],
        )


def _described(clash: Clash) -> Iterator[str]:
    """Yield the lines that show one clash: its place and reason, then the text before and now."""
    yield one_line(f"  {clash.place}  {clash.reason}")
    if not clash.line:
        return
    for label, text in ((tr("before"), clash.before), (tr("now"), clash.now)):
        lines = text.splitlines() or [tr("(nothing)")]
        yield from (f"    {label:>6} | {shortened(line, _LONGEST_LINE)}" for line in lines[:_MOST_LINES])
        if len(lines) > _MOST_LINES:
            yield f"    {label:>6} | {tr('…and {count:,} more', count=len(lines) - _MOST_LINES)}"
