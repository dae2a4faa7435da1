"""Suggest patterns for moving many files, and work out where one would put each file."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from vaulttui.common.paths import fold, stem_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.bulk import NewPlace, destinations
from vaulttui.refactorings.move import Move
from vaulttui.requests.request import Request
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.values import parse_date
from vaulttui.vault.index.catalogue import is_drawing_file
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace

_SAMPLE = 200
_AT_ONCE = 200
_LEADING_NUMBER = r"^\d[\d.-]*[ _-]+(.+)"


class MovePattern(NamedTuple):
    """Hold a template for the new path, and an optional regular expression that fills its `{1}`, `{2}` and so on."""

    label: str
    new: str
    match: str = ""

    def is_same_as(self, other: "MovePattern") -> bool:
        """Tell whether the two would move files alike, whatever their labels."""
        return (self.new, self.match) == (other.new, other.match)


class PreviewedMove(NamedTuple):
    """Say where one file would go. If it would stay, `new` is `old`."""

    old: str
    new: str
    trouble: str = ""  # Why it stays, or what it clashes with.
    clashes: bool = False


def patterns_for(workspace: Workspace, paths: Sequence[str]) -> list[MovePattern]:
    """List the patterns that suit these files, the likeliest first."""
    sample = paths[:: max(1, len(paths) // _SAMPLE)]
    notes = [
        path
        for path in sample
        if is_note(path) and not is_drawing_file(path, live_vault(workspace).model.document(path))
    ]
    patterns = []
    if len(notes) < len(sample):
        patterns += [
            MovePattern(tr("Beside their notes"), "{note.folder}/"),
            MovePattern(tr("Where Obsidian puts attachments"), "{attachments}/"),
            MovePattern(tr("Named after their notes"), "{note} {n}"),
        ]
    if any(stem_of(path)[:1].isdigit() for path in sample):
        patterns.append(MovePattern(tr("Without the leading number"), "{1}", _LEADING_NUMBER))
    patterns.append(MovePattern(tr("Into folders by year"), f"{{folder}}/{{{_date_field(workspace, notes)}:%Y}}/"))
    if notes:
        patterns.append(MovePattern(tr("Named by their titles"), "{title}"))
    return patterns


def _date_field(workspace: Workspace, notes: list[str]) -> str:
    """Choose the template field for a date: a property that at least half of the notes have, or else `modified`."""
    properties = [live_vault(workspace).model.document(path).properties for path in notes]
    keys = [key for each in properties for key, value in each.items() if parse_date(value) and key.isidentifier()]
    best = max(sorted(set(keys)), key=keys.count, default="")
    if best and 2 * keys.count(best) >= len(notes):
        return f".{best}"
    return "modified"


class MovePreview:
    """Work out the files' new paths a few at a time, so that the next key can cancel it."""

    def __init__(self, workspace: Workspace, paths: Sequence[str], new: str, match: str) -> None:
        self._workspace, self._paths = workspace, paths
        draft = Draft(workspace.root, lambda: live_vault(workspace).model)
        self._waiting: Iterator[NewPlace] = destinations(draft, paths, new, match)
        self.moves: list[PreviewedMove] = []

    def advance(self) -> bool:
        """Work out where the next few files would go, add them to `moves`, and return whether there are more.

        Raise `VaultError` if the pattern is wrong.
        """
        self.moves += (
            PreviewedMove(old, new, obstacle.message if obstacle else "")
            for old, new, obstacle in islice(self._waiting, _AT_ONCE)
        )
        if len(self.moves) < len(self._paths):
            return True
        self._note_clashes()
        return False

    def _note_clashes(self) -> None:
        """Flag the moves whose new path is taken. Sort them first, and then the files that cannot move."""
        leaving = {move.old for move in self.moves if move.old != move.new}
        holders: dict[str, str] = {}
        for index, move in enumerate(self.moves):
            if move.old not in leaving:
                continue
            taken = live_vault(self._workspace).model.resolver.find_ignoring_case(move.new)
            rival = holders.setdefault(fold(move.new), move.old)
            if taken and taken not in leaving:
                self.moves[index] = move._replace(trouble=tr("exists already"), clashes=True)
            elif rival != move.old:
                self.moves[index] = move._replace(trouble=tr("so would {name}", name=stem_of(rival)), clashes=True)
        self.moves = sorted(self.moves, key=lambda move: (not move.clashes, not move.trouble))


def move_by_pattern(paths: Sequence[str], new: str, match: str) -> Request:
    """Build the request that moves these files by a pattern."""
    return Move(new=new, where=tuple(paths), match=match)
