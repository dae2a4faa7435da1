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
from vaulttui.storage.journal.renames import FileMover


class _RewrittenFile(NamedTuple):
    """Describe a rewritten note as it is to end up, going forward or back."""

    path: str
    other_path: str  # On the other side.
    data: bytes
    other_data: bytes
    inode: int
    mtime_ns: int | None  # The modified time that it must have, if any.


class _SwapBack(NamedTuple):
    """Hold an original that is about to take its stand-in's place."""

    note: _RewrittenFile
    loose_file: str
    stand_in: FileStamp


def _rewritten_file(file: JournalFile, forward: bool) -> _RewrittenFile | None:
    """Describe a rewritten file as it ends up when applied (`forward`) or rolled back. Give None for any other."""
    if not (file.old and file.new and file.stamp) or file.before is None or file.after is None:
        return None
    if not forward:
        return _RewrittenFile(file.old, file.new, file.before, file.after, file.stamp.inode, file.stamp.mtime_ns)
    mtime_ns = file.stamp.mtime_ns if file.keep_mtime else None
    return _RewrittenFile(file.new, file.old, file.after, file.before, file.stamp.inode, mtime_ns)


def _is_whole_or_torn_image(data: bytes, note: _RewrittenFile) -> bool:
    """Tell whether `data` is the note's old or new bytes, or a mix that a crash in mid-write could leave."""
    if data in (note.data, note.other_data):
        return True
    shortest, longest = sorted((len(note.data), len(note.other_data)))
    has_lost_whole_lines = len(data) < shortest and data.endswith(b"\n")
    if len(data) > longest or has_lost_whole_lines:
        return False
    return all(byte in (None, 0, one, other) for byte, one, other in zip_longest(data, note.data, note.other_data))


class Originals:
    """Refill one operation's displaced originals and put them back, going forward or back through its journal."""

    def __init__(self, mover: FileMover, forward: bool) -> None:
        self._mover, self._loose_files, self._base = mover, mover.loose_files, mover.base
        self._forward = forward
        self.touched: set[str] = set()  # The paths whose loose file may no longer hold what the first swap put there.
        self.left_as_copies: list[str] = []  # The notes that keep their stand-in, and so have a new inode.

    def swap_back_in(self, taken: Collection[str] = ()) -> None:
        """Put each rewritten note's original file back, with the wanted bytes, so that it keeps its inode.

        The swaps that put temporary files in their places must be durable by now. `taken` has the paths whose edits the
        user has agreed to turn into salvage.
        """
        swaps: list[_SwapBack] = []
        for names in self._find_originals():
            swaps += self._prepare(names, taken)
        if not swaps:
            return
        disk.sync([swap.loose_file for swap in swaps])
        swapped = [swap for swap in swaps if self._swap_back(swap)]
        self._mover.sync_folders()
        # A program that opened a stand-in may have written to it since.
        written_to = [swap for swap in swapped if disk.read(swap.loose_file) != swap.note.data]
        for swap in written_to:
            self._restore_edited_stand_in(swap)
        if written_to:
            self._mover.sync_folders()

    def repair_torn(self) -> None:
        """Finish and sync each swapped-out file that a crash left half written, for its other hard links' sake."""
        found = self._find_originals()
        for names in found:
            self._repair(names)
        disk.sync([loose_file for names in found for loose_file in names.values()])

    def _find_originals(self) -> list[dict[_RewrittenFile, str]]:
        """Find the notes' swapped-out files in the operation's folder, by inode.

        Give a map for each, from its note to its path in that folder. Hard links give one file several notes.
        """
        loose: dict[str | None, list[str]] = {}
        for file, path, suffix in self._loose_files.listing():
            if self._loose_files.may_be_original(suffix):
                loose.setdefault(path, []).append(file)
        by_inode: dict[int, dict[_RewrittenFile, str]] = {}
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

    def _notes(self) -> list[_RewrittenFile]:
        """List the notes that the journal rewrites, each with the path and the bytes that it is to end with."""
        return [note for file in self._loose_files.journal.body.files if (note := _rewritten_file(file, self._forward))]

    def _prepare(self, names: dict[_RewrittenFile, str], taken: Collection[str]) -> list[_SwapBack]:
        """Write the wanted bytes into one swapped-out file, and list the swaps that put it back in the vault.

        The list is empty if it cannot go back.
        """
        first = next(iter(names))
        links = self._loose_files.files_by_inode[first.inode]
        if self._forward and any(file.after != first.data for file in links):  # One file cannot hold two texts.
            self.left_as_copies += [note.path for note in names]
            return []
        stand_ins = {note: stamp for note in names if (stamp := self._stand_in_of(note))}
        if len(stand_ins) < len(names):
            self.left_as_copies += [
                note.path for note in names if note not in stand_ins and not self._is_at(note.path, note)
            ]
        if not stand_ins:
            return []
        self.touched.update(path for note in stand_ins for path in (note.path, note.other_path))
        swaps = [_SwapBack(note, self._file_under_path(note, names[note]), stamp) for note, stamp in stand_ins.items()]
        note, loose_file, _ = swaps[0]
        if self._refill(loose_file, note, is_taken=note.path in taken or note.other_path in taken):
            return swaps
        self.left_as_copies += [note.path for note in stand_ins]
        return []

    def _stand_in_of(self, note: _RewrittenFile) -> FileStamp | None:
        """Give the stamp of the file at the note's path, if that has the wanted bytes and is not the original."""
        status = disk.status_of(self._base + note.path)
        if status is None or not stat.S_ISREG(status.st_mode) or status.st_ino == note.inode:
            return None
        if disk.read(self._base + note.path) != note.data:
            return None
        return file_stamp(status)

    def _file_under_path(self, note: _RewrittenFile, file: str) -> str:
        """Name a swapped-out file after the vault path that it goes to, and return its name.

        By that name, a recovery knows a swap that stopped half way.
        """
        if file.startswith(self._loose_files.file_for(note.path)):
            return file
        return self._loose_files.set_aside(file, note.path)

    def _is_at(self, path: str | None, note: _RewrittenFile) -> bool:
        """Tell whether the file at this vault path has the inode that the note had before the operation."""
        status = disk.status_of(self._base + path) if path else None
        return status is not None and status.st_ino == note.inode

    def _is_in_vault(self, loose_file: str, note: _RewrittenFile) -> bool:
        """Tell whether a swapped-out file is still hard-linked at one of the operation's vault paths.

        Writing to it could then leave a note half written.
        """
        if os.lstat(loose_file).st_nlink == 1:
            return False
        links = self._loose_files.files_by_inode[note.inode]
        return any(self._is_at(path, note) for file in links for path in (file.old, file.new))

    def _refill(self, loose_file: str, note: _RewrittenFile, *, is_taken: bool) -> bool:
        """Write the note's wanted bytes into its swapped-out file. Return False if that cannot be done safely."""
        if self._is_in_vault(loose_file, note):
            return disk.read(loose_file) == note.data
        try:
            is_filled = overwrite(loose_file, note.other_data, note.data) or self._refill_changed(
                loose_file, note, is_taken
            )
        except PermissionError:  # It has been made read-only since.
            return False
        if is_filled and note.mtime_ns is not None:
            disk.restore_metadata(loose_file, note.mtime_ns, None)
        return is_filled

    def _refill_changed(self, loose_file: str, note: _RewrittenFile, is_taken: bool) -> bool:
        """Write the wanted bytes into a swapped-out file that a crash or another program has changed.

        Another program's bytes are first kept as salvage. Return whether the file now has the wanted ones.
        """
        present = disk.read(loose_file) or b""
        if present in (note.data, note.other_data):
            return present == note.data
        if not _is_whole_or_torn_image(present, note):
            if os.lstat(loose_file).st_nlink > 1 and not is_taken:
                return False  # The edit is another hard link's too, and stays there.
            self._loose_files.salvage_copy(loose_file, note.path)
        return overwrite(loose_file, present, note.data)

    def _repair(self, names: dict[_RewrittenFile, str]) -> None:
        """Finish writing one note's swapped-out file, if a crash left it half written."""
        note, loose_file = next(iter(names.items()))
        present = disk.read(loose_file) or b""
        is_torn = present not in (note.data, note.other_data) and _is_whole_or_torn_image(present, note)
        if is_torn and not self._is_in_vault(loose_file, note):
            with suppress(PermissionError):
                overwrite(loose_file, present, note.data)

    def _swap_back(self, swap: _SwapBack) -> bool:
        """Swap a note's original file with the temporary one at its path.

        Return False if another program has changed the temporary one, which then stays.
        """
        path = self._base + swap.note.path
        status = disk.status_of(path)
        if status is None or file_stamp(status) != swap.stand_in:
            self.left_as_copies.append(swap.note.path)
            return False
        disk.swap(swap.loose_file, path)
        if disk.read(swap.loose_file) == swap.note.data:
            return True
        self._restore_edited_stand_in(swap)
        return False

    def _restore_edited_stand_in(self, swap: _SwapBack) -> None:
        """Return a note's temporary file to the vault, since another program has edited it.

        If the original file has been edited too, that stays, and the temporary one is kept as salvage.
        """
        path, data = swap.note.path, swap.note.data
        if disk.read(self._base + path) == data:
            disk.swap(swap.loose_file, self._base + path)
            self.left_as_copies.append(path)
        if disk.read(swap.loose_file) != data:
            self._loose_files.salvage(swap.loose_file, path)
