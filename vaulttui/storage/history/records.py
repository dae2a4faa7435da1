"""The files of the closed journals, and their order."""

import os
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from vaulttui.common.translation import tr
from vaulttui.storage import disk
from vaulttui.storage.clock import BEGINNING, Moment
from vaulttui.storage.journal.format import Header, Unreadable, read_header, timestamp
from vaulttui.storage.journal.state_folder import HISTORY, OPERATION_ID, State

_ID_LENGTH = len("op-0123456789abcdef")


class Record(NamedTuple):
    operation_id: str
    file: str
    header: Header

    @property
    def ending(self) -> str:
        return self.file.rpartition(".")[2]


class Records:
    """The history's folder, as it was listed when this was made."""

    def __init__(self, state: State, names: list[str] | None = None) -> None:
        """`names` is that folder's sorted listing, if it is known."""
        self._folder = state.base + HISTORY
        self.names = disk.names_in(self._folder) if names is None else names

    @cached_property
    def files(self) -> dict[str, str]:
        """By id, and sorted by it."""
        return {name[:_ID_LENGTH]: f"{self._folder}/{name}" for name in filter(OPERATION_ID.match, self.names)}

    def file_of(self, operation_id: str) -> str:
        """Empty if there is none. As `files`, without going through all of them."""
        at = bisect_right(self.names, operation_id, key=lambda name: name[:_ID_LENGTH])
        if at and OPERATION_ID.fullmatch(operation_id) and self.names[at - 1].startswith(operation_id):
            return f"{self._folder}/{self.names[at - 1]}"
        return ""

    def status(self, operation_id: str) -> os.stat_result:
        return os.lstat(self.file_of(operation_id))

    def read(self, operation_id: str) -> Record:
        file = self.file_of(operation_id)
        try:
            header = read_header(file)
        except Unreadable:
            status = disk.status_of(file)
            then = status.st_mtime_ns if status else 0
            title = tr("An operation whose journal cannot be read")
            header = Header(operation_id=operation_id, title=title, started_at=timestamp(then), started_ns=then)
        return Record(operation_id, file, header)

    def oldest_first(self) -> list[Record]:
        """An undo comes after what it undoes, even if only a clock that had stepped back gave it its moment."""
        ordered: list[Record] = []
        unplaced = set(self.files)
        waiting: dict[str, list[Record]] = {}  # The undos of each unplaced operation.
        for record in sorted(map(self.read, self.files), key=lambda record: record.header.moment):
            if record.header.undoes in unplaced:
                waiting.setdefault(record.header.undoes, []).append(record)
                continue
            ready = [record]
            while ready:
                placed = ready.pop(0)
                ordered.append(placed)
                unplaced.remove(placed.operation_id)
                ready += waiting.pop(placed.operation_id, [])
        # What still waits says that it undoes itself, or one of its own undos. It is listed all the same.
        return ordered + [record for undos in waiting.values() for record in undos]

    def latest_moment(self) -> Moment:
        return max((self.read(name).header.moment for name in self.files), default=BEGINNING)
