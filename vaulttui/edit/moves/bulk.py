"""Work out where a pattern sends each file of a set."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaulttui.common.errors import Invalid, VaultError
from vaulttui.common.paths import fold, join
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.moves.new_paths import check_new_path
from vaulttui.edit.moves.typed_moves import typed_destination
from vaulttui.vault.lookup import refuse_offloaded


class NewPlace(NamedTuple):
    """Hold one file's old and new path, or the reason why it cannot move."""

    old: str
    new: str  # The same, if it stays.
    obstacle: VaultError | None = None


def moves_by_pattern(draft: Draft, paths: Iterable[str], new: str, match: str) -> list[tuple[str, str]]:
    """List the old and the new path of each file that a pattern moves. One that cannot move is named in the plan."""
    pairs = []
    for place in destinations(draft, paths, new, match):
        if place.obstacle:
            draft.leave_alone(place.old, place.obstacle)
        elif place.old != place.new:
            pairs.append((place.old, place.new))
    return pairs


def destinations(draft: Draft, paths: Iterable[str], new: str, match: str) -> Iterator[NewPlace]:
    """Yield each file's new place by the pattern `new`. `match` is the expression whose groups it may use."""
    from vaulttui.edit.moves.name_patterns import NamePattern  # Its library is slow to load, and few moves need it.

    if not new.strip():
        raise Invalid(tr("A new name or a folder is needed."))
    pattern, number = NamePattern(draft, new, match), 1
    spellings: dict[str, str] = {}
    for path in paths:
        found = pattern.matched(path)  # Running out of time is no fault of one file.
        try:
            refuse_offloaded(draft, path)
            goal = typed_destination(draft, path, pattern.filled(path, number, found), is_folder=False)
            goal = _in_one_spelling(check_new_path(draft, goal, path), spellings)
        except VaultError as error:
            yield NewPlace(path, path, error)
        else:
            number += 1
            yield NewPlace(path, goal)


def _in_one_spelling(path: str, spellings: dict[str, str]) -> str:
    """Spell each folder as it was first spelled, since `Done/` and `done/` are one folder on most disks."""
    *names, name = path.split("/")
    folder = ""
    for each in names:
        folder = spellings.setdefault(fold(join(folder, each)), join(folder, each))
    return join(folder, name)
