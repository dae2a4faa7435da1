"""Keep a rewritten note the same file, with its inode, birth time, hard links and attributes.

A swap puts a stand-in at the note's path, and the original in the operation's folder. There, where a crash cannot tear
a note, the original is given the same bytes as the stand-in. Then the two trade places again.
"""

import os
import stat
import sys
from collections.abc import Collection
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from vaulttui.storage import disk
from vaulttui.storage.file_stamp import FileStamp, file_stamp
from vaulttui.storage.journal.format import JournalFile
from vaulttui.storage.journal.overwriting import overwrite
from vaulttui.storage.journal.renames import Transfer


class _Note(NamedTuple):
    """A rewritten file, as one side of the journal has it."""

    path: str
    other_path: str  # On the other side.
    data: bytes
    other_data: bytes
    inode: int
    mtime_ns: int | None  # The modified time that it must have, if any.


class _Return(NamedTuple):
    """An original that is about to take its stand-in's place."""

    note: _Note
    slot: str
    stand_in: FileStamp


def _note_of(file: JournalFile, forward: bool) -> _Note | None:
    if not (file.old and file.new and file.stamp) or file.before is None or file.after is None:
        return None
    if not forward:
        return _Note(file.old, file.new, file.before, file.after, file.stamp.inode, file.stamp.mtime_ns)
    mtime_ns = file.stamp.mtime_ns if file.keep_mtime else None
    return _Note(file.new, file.old, file.after, file.before, file.stamp.inode, mtime_ns)


def _is_our_writing(data: bytes, note: _Note) -> bool:
    """Tell whether the bytes are one of the note's images, or what a crash leaves on the way from one to the other."""
    if data in (note.data, note.other_data):
        return True
    shortest, longest = sorted((len(note.data), len(note.other_data)))
    has_lost_whole_lines = len(data) < shortest and data.endswith(b"\n")
    if len(data) > longest or has_lost_whole_lines:
        return False
    return all(byte in (None, 0, one, other) for byte, one, other in zip_longest(data, note.data, note.other_data))


class Originals:
    """The displaced originals of one operation, on the way to one side of its journal."""

    def __init__(self, transfer: Transfer, forward: bool) -> None:
        self._transfer, self._slots, self._base = transfer, transfer.slots, transfer.base
        self._forward = forward
        self.touched: set[str] = set()  # The paths whose slot may no longer hold what the first swap put there.
        self.parted: list[str] = []  # The notes that stay a new file.

    def reinstate(self, taken: Collection[str] = ()) -> None:
        """Give each note its original back. The first swaps must be durable.

        `taken` has the paths whose edits the user has agreed to turn into salvage.
        """
        returns: list[_Return] = []
        for slots in self._find():
            returns += self._prepare(slots, taken)
        if not returns:
            return
        disk.sync([each.slot for each in returns])
        returned = [each for each in returns if self._swap_back(each)]
        self._transfer.sync_folders()
        # A program that opened a stand-in may have written to it since.
        written_to = [each for each in returned if disk.read(each.slot) != each.note.data]
        for each in written_to:
            self._give_way(each)
        if written_to:
            self._transfer.sync_folders()

    def mend(self) -> None:
        """Make whole and durable each original that a crash left half written, for the sake of its other hard links."""
        found = self._find()
        for slots in found:
            self._mend(slots)
        disk.sync([slot for slots in found for slot in slots.values()])

    def _find(self) -> list[dict[_Note, str]]:
        """List each displaced original's notes, with its name in the folder. Hard links give it several."""
        loose: dict[str | None, list[str]] = {}
        for file, path, suffix in self._slots.listing():
            if self._slots.may_be_original(suffix):
                loose.setdefault(path, []).append(file)
        by_inode: dict[int, dict[_Note, str]] = {}
        for note in self._notes():
            for file in (*loose.get(note.other_path, ()), *loose.get(note.path, ())):
                status = os.lstat(file)
                if status.st_ino != note.inode or not stat.S_ISREG(status.st_mode):
                    continue
                # ReplaceFileW has passed on all but the hard links.
                if sys.platform != "win32" or status.st_nlink > 1:
                    by_inode.setdefault(note.inode, {})[note] = file
                break
        return list(by_inode.values())

    def _notes(self) -> list[_Note]:
        return [note for file in self._slots.journal.body.files if (note := _note_of(file, self._forward))]

    def _prepare(self, slots: dict[_Note, str], taken: Collection[str]) -> list[_Return]:
        """Give one original the bytes of its stand-ins."""
        first = next(iter(slots))
        names = self._slots.files_by_inode[first.inode]
        if self._forward and any(file.after != first.data for file in names):  # One file cannot hold two texts.
            self.parted += [note.path for note in slots]
            return []
        stand_ins = {note: stamp for note in slots if (stamp := self._stand_in_of(note))}
        if len(stand_ins) < len(slots):
            self.parted += [note.path for note in slots if note not in stand_ins and not self._is_at(note.path, note)]
        if not stand_ins:
            return []
        self.touched.update(path for note in stand_ins for path in (note.path, note.other_path))
        returns = [_Return(note, self._slot_at_path(note, slots[note]), stamp) for note, stamp in stand_ins.items()]
        note, slot, _ = returns[0]
        if self._refill(slot, note, is_taken=note.path in taken or note.other_path in taken):
            return returns
        self.parted += [note.path for note in stand_ins]
        return []

    def _stand_in_of(self, note: _Note) -> FileStamp | None:
        status = disk.status_of(self._base + note.path)
        if status is None or not stat.S_ISREG(status.st_mode) or status.st_ino == note.inode:
            return None
        if disk.read(self._base + note.path) != note.data:
            return None
        return file_stamp(status)

    def _slot_at_path(self, note: _Note, file: str) -> str:
        """File the original under the path that it goes to, by which a recovery knows a swap that stopped half way."""
        if file.startswith(self._slots.file_for(note.path)):
            return file
        return self._slots.set_aside(file, note.path)

    def _is_at(self, path: str | None, note: _Note) -> bool:
        status = disk.status_of(self._base + path) if path else None
        return status is not None and status.st_ino == note.inode

    def _is_in_vault(self, slot: str, note: _Note) -> bool:
        """Tell whether one of the journal's paths still names the original, so that a write could tear a note."""
        if os.lstat(slot).st_nlink == 1:
            return False
        names = self._slots.files_by_inode[note.inode]
        return any(self._is_at(path, note) for file in names for path in (file.old, file.new))

    def _refill(self, slot: str, note: _Note, *, is_taken: bool) -> bool:
        if self._is_in_vault(slot, note):
            return disk.read(slot) == note.data
        try:
            is_filled = overwrite(slot, note.other_data, note.data) or self._refill_changed(slot, note, is_taken)
        except PermissionError:  # It has been made read-only since.
            return False
        if is_filled and note.mtime_ns is not None:
            disk.restore_metadata(slot, note.mtime_ns, None)
        return is_filled

    def _refill_changed(self, slot: str, note: _Note, is_taken: bool) -> bool:
        """Refill an original that a crash or another program has left with other bytes."""
        present = disk.read(slot) or b""
        if present in (note.data, note.other_data):
            return present == note.data
        if not _is_our_writing(present, note):
            if os.lstat(slot).st_nlink > 1 and not is_taken:  # The edit is another hard link's too, and stays there.
                return False
            self._slots.salvage_copy(slot, note.path)
        return overwrite(slot, present, note.data)

    def _mend(self, slots: dict[_Note, str]) -> None:
        note, slot = next(iter(slots.items()))
        present = disk.read(slot) or b""
        is_torn = present not in (note.data, note.other_data) and _is_our_writing(present, note)
        if is_torn and not self._is_in_vault(slot, note):
            with suppress(PermissionError):
                overwrite(slot, present, note.data)

    def _swap_back(self, each: _Return) -> bool:
        path = self._base + each.note.path
        status = disk.status_of(path)
        if status is None or file_stamp(status) != each.stand_in:
            self.parted.append(each.note.path)
            return False
        disk.swap(each.slot, path)
        if disk.read(each.slot) == each.note.data:
            return True
        self._give_way(each)
        return False

    def _give_way(self, each: _Return) -> None:
        """Put back a stand-in that another program has edited. If it has edited both files, one becomes salvage."""
        path, data = each.note.path, each.note.data
        if disk.read(self._base + path) == data:
            disk.swap(each.slot, self._base + path)
            self.parted.append(path)
        if disk.read(each.slot) != data:
            self._slots.salvage(each.slot, path)
