"""Follow files through the moves and deletes of a run of operations."""

from collections.abc import Iterator

from vaulttui.common.errors import Conflict
from vaulttui.storage.history.operations import History, Operation
from vaulttui.storage.journal.format import JournalFile
from vaulttui.storage.past_change import PresentPaths


def follow_moves(history: History, newest_first: list[Operation]) -> PresentPaths:
    """Map each path that the operations moved a file from, or deleted, to where that file is now."""
    places: dict[str, str | None] = {}
    last_moved: dict[str, tuple[str, str]] = {}  # By which operation, and from which path.
    seen: set[str] = set()  # A file that comes to one of these paths later is not the one that was there.
    for operation, files in _applied_oldest_first(history, newest_first):
        goals = {file.old: file.new for file in files if file.old and file.old != file.new}
        restored = {(operation.undoes, file.new) for file in files if not file.old}
        places |= {path: path for path in goals if path not in seen}
        seen.update(goals, filter(None, goals.values()))
        for path, place in places.items():
            if place is None and last_moved[path] in restored:
                _, places[path] = last_moved[path]
            elif place is not None and place in goals:
                places[path], last_moved[path] = goals[place], (operation.operation_id, place)
    return places


def _applied_oldest_first(
    history: History, newest_first: list[Operation]
) -> Iterator[tuple[Operation, list[JournalFile]]]:
    """Yield each applied operation with the files of its journal, oldest first. Skip a damaged journal."""
    for operation in reversed(newest_first):
        if operation.outcome != "applied":
            continue
        try:
            yield operation, history.journal(operation.operation_id).body.files
        except Conflict:  # A damaged journal need not stop an undo.
            continue
