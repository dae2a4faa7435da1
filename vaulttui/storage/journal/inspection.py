"""What an interrupted operation left on the disk, file by file. Nothing is written."""

import hashlib
import os
import stat
from codecs import BOM_UTF8
from collections import Counter
from typing import Literal

import msgspec

from vaulttui.storage import disk
from vaulttui.storage.file_stamp import file_stamp
from vaulttui.storage.journal.format import Carry, Image, Journal
from vaulttui.storage.journal.loose_files import PARKED, Slots, slot_path
from vaulttui.storage.journal.renamed_files import Whereabouts
from vaulttui.storage.journal.state_folder import State
from vaulttui.storage.seal import digest
from vaulttui.vault.scan.disk_case import DiskSpellings

Verdict = Literal["untouched", "written", "edited", "unknown"]
_MAX_HASHED = 8 << 20  # A bigger file that was only renamed is listed without a hash.


class FileState(msgspec.Struct, kw_only=True):
    """One path of a journal. A file that is only renamed has no bytes here, but `moved_to` or `moved_from`."""

    path: str
    verdict: Verdict
    would_change: bool  # It differs from its before state.
    before: bytes | None = None
    intended: bytes | None = None
    present: bytes | None = None
    exists: bool = False
    current_sha256: str | None = None  # What `Recovery.expect` takes for this path.
    before_sha256: str | None = None
    moved_to: str | None = None
    moved_from: str | None = None

    def reply(self) -> dict[str, object]:
        moved = {"movedTo": self.moved_to, "movedFrom": self.moved_from}
        return {
            "path": self.path,
            "verdict": self.verdict,
            "wouldChange": self.would_change,
            "currentSha256": self.current_sha256,
            "beforeSha256": self.before_sha256,
        } | {name: path for name, path in moved.items() if path}


class Survey:
    def __init__(self, state: State, journal: Journal) -> None:
        self.base, self.journal = state.base, journal
        self._spots = {carry: slot_path(journal.header.operation_id, carry.old, PARKED) for carry in journal.carries}
        self.statuses = self._find_files(state)
        found = Whereabouts(self.base, journal, self.statuses, self._spots)
        self.places, self.holders = found.places, found.holders
        self.edited, self.uncompared = found.edited, found.uncompared
        self.twins: list[str] = []  # Second names that a crash left, on a disk where a rename is a link and an unlink.
        self._drop_twins()
        self.asides = {path: file for path, file in Slots(state, journal).asides().items() if path not in self.statuses}
        self.contents = {path: self._content(path) for path in journal.images}

    def _find_files(self, state: State) -> dict[str, os.stat_result]:
        paths = self.journal.images.keys() | self.journal.carry_paths
        uses, spellings = Counter(map(state.name_key, paths)), DiskSpellings(state.root)
        statuses = {}
        for path in (*paths, *self._spots.values()):
            status = disk.status_of(self.base + path)
            if status is None or stat.S_ISDIR(status.st_mode):
                continue
            if uses[state.name_key(path)] < 2 or spellings.of(path) == path:
                statuses[path] = status
        return statuses

    def _drop_twins(self) -> None:
        for carry, spot in self._spots.items():
            if carry not in self.places:
                continue
            stamp = file_stamp(self.statuses[self.places[carry]])
            for path in (spot, carry.old, carry.new):
                if path in self.statuses and path not in self.holders and file_stamp(self.statuses[path]) == stamp:
                    self.twins.append(path)
                    del self.statuses[path]

    def _content(self, path: str) -> bytes | None:
        if path not in self.statuses or path in self.holders:
            return None
        if (stand_in := self._stand_in(path)) is not None:
            return stand_in
        data, before = disk.read(self.base + path), self.journal.images[path].before
        if self.journal.header.foreign and before is not None and data == BOM_UTF8 + before:
            return before  # The other tool reads a note without its BOM.
        return data

    def _stand_in(self, path: str) -> bytes | None:
        """What stands for a symlink or a pipe, which is never opened."""
        mode = self.statuses[path].st_mode
        if stat.S_ISREG(mode):
            return None
        if stat.S_ISLNK(mode):
            return os.fsencode(os.readlink(self.base + path))
        return b""

    def is_edited(self, path: str) -> bool:
        """Whether the path holds something that is neither the operation's before nor its after."""
        if path in self.holders:
            return self.holders[path] in self.edited
        if path in self.asides:
            return False
        if image := self.journal.images.get(path):
            return self.contents[path] not in (image.before, image.after)
        return path in self.statuses

    def digest(self, path: str) -> str | None:
        if path not in self.statuses:
            return None
        if (stand_in := self._stand_in(path)) is not None:
            return digest(stand_in)
        with open(self.base + path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def files(self) -> list[FileState]:
        leaving = {carry.old: carry for carry in self.journal.carries}
        coming = {carry.new: carry for carry in self.journal.carries}
        hashes = {
            path: self.digest(path)
            for path, status in self.statuses.items()
            if status.st_size <= _MAX_HASHED or path not in self.holders or self.is_edited(path)
        }
        files = []
        for path in self.journal.paths:
            file = FileState(path=path, verdict="untouched", would_change=False, exists=path in self.statuses)
            file.current_sha256 = hashes.get(path)
            if image := self.journal.images.get(path):
                self._describe_image(file, image)
            if carry := leaving.get(path):
                file.moved_to, file.before_sha256 = carry.new, None
                if carry in self.places and carry not in self.edited and carry not in self.uncompared:
                    file.before_sha256 = hashes.get(self.places[carry])
            if path in coming:
                file.moved_from = coming[path].old
            file.verdict = self._verdict(file, carry)
            file.would_change = file.verdict != "untouched"
            if self.journal.header.foreign and file.would_change:
                file.verdict = "unknown"
            files.append(file)
        return files

    def _describe_image(self, file: FileState, image: Image) -> None:
        file.before, file.intended, file.present = image.before, image.after, self.contents[file.path]
        file.before_sha256 = digest(file.before)
        if image.leaving and image.leaving.new != file.path:
            file.moved_to = image.leaving.new
        if image.coming and image.coming.old != file.path:
            file.moved_from = image.coming.old

    def _verdict(self, file: FileState, leaving: Carry | None) -> Verdict:
        is_lost = leaving is not None and leaving not in self.places
        if self.is_edited(file.path) or is_lost:
            return "edited"
        if self.holders.get(file.path) != leaving or file.present != file.before:
            return "written"
        return "untouched"
