"""Find what an interrupted operation left on the disk, file by file. Nothing is written."""

import hashlib
import os
import stat
from codecs import BOM_UTF8
from collections import Counter
from typing import Literal

import msgspec

from vaulttui.storage import disk
from vaulttui.storage.file_stamp import file_stamp
from vaulttui.storage.journal.format import Journal, PathImages, RenamedFile
from vaulttui.storage.journal.loose_files import PARKED, LooseFiles, loose_path
from vaulttui.storage.journal.renamed_files import RenamedFileSearch
from vaulttui.storage.journal.state_folder import StateFolder
from vaulttui.storage.seal import digest
from vaulttui.vault.scan.disk_case import DiskSpellings

Verdict = Literal["untouched", "written", "edited", "unknown"]
_MAX_HASHED = 8 << 20  # A bigger file that was only renamed is listed without a hash.


class FileState(msgspec.Struct, kw_only=True):
    """Describe one path of a journal. A file that is only renamed has no bytes here, but `moved_to` or `moved_from`."""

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
    private_name: str | None = None  # Of a plugin's settings behind a symlink. A diff by this name hides their tokens.

    def reply(self) -> dict[str, object]:
        """Describe for JSON output the state in which an interrupted operation left this path. No bytes are in it."""
        moved = {"movedTo": self.moved_to, "movedFrom": self.moved_from}
        return {
            "path": self.path,
            "verdict": self.verdict,
            "wouldChange": self.would_change,
            "currentSha256": self.current_sha256,
            "beforeSha256": self.before_sha256,
        } | {name: path for name, path in moved.items() if path}


class Inspection:
    """Compare a pending journal with the disk: what each path holds, and where each renamed file is."""

    def __init__(self, state: StateFolder, journal: Journal) -> None:
        self.base, self.journal = state.base, journal
        self._parking_paths = {
            renamed: loose_path(journal.header.operation_id, renamed.old, PARKED) for renamed in journal.renamed_files
        }
        self.statuses = self._find_files(state)
        found = RenamedFileSearch(self.base, journal, self.statuses, self._parking_paths)
        self.places, self.renamed_at = found.places, found.renamed_at
        self.edited, self.uncompared = found.edited, found.uncompared
        self.duplicate_names: list[
            str
        ] = []  # Second names that a crash left, on a disk where a rename is a link and an unlink.
        self._find_duplicate_names()
        self.half_swapped = {
            path: file for path, file in LooseFiles(state, journal).half_swapped().items() if path not in self.statuses
        }
        self.contents = {path: self._content(path) for path in journal.images}

    def _find_files(self, state: StateFolder) -> dict[str, os.stat_result]:
        """Give the status of each of the journal's paths that has a file, under exactly that spelling."""
        paths = self.journal.images.keys() | self.journal.renamed_paths
        uses, spellings = Counter(map(state.name_key, paths)), DiskSpellings(state.root)
        statuses = {}
        for path in (*paths, *self._parking_paths.values()):
            status = disk.status_of(self.base + path)
            if status is None or stat.S_ISDIR(status.st_mode):
                continue
            if uses[state.name_key(path)] < 2 or spellings.of(path) == path:
                statuses[path] = status
        return statuses

    def _find_duplicate_names(self) -> None:
        """Note each second name that a crash left on a renamed file, and from then on count that path as empty."""
        for renamed, parking_path in self._parking_paths.items():
            if renamed not in self.places:
                continue
            stamp = file_stamp(self.statuses[self.places[renamed]])
            for path in (parking_path, renamed.old, renamed.new):
                if path in self.statuses and path not in self.renamed_at and file_stamp(self.statuses[path]) == stamp:
                    self.duplicate_names.append(path)
                    del self.statuses[path]

    def _content(self, path: str) -> bytes | None:
        """Read what is now at a path whose bytes the journal has. Give None for no file, or for a renamed one."""
        if path not in self.statuses or path in self.renamed_at:
            return None
        if (stand_in := self._special_file_bytes(path)) is not None:
            return stand_in
        data, before = disk.read(self.base + path), self.journal.images[path].before
        if self.journal.header.foreign and before is not None and data == BOM_UTF8 + before:
            return before  # The other tool reads a note without its BOM.
        return data

    def _special_file_bytes(self, path: str) -> bytes | None:
        """Give bytes that stand for a symlink or a pipe, which is never opened. Give None for a regular file."""
        mode = self.statuses[path].st_mode
        if stat.S_ISREG(mode):
            return None
        if stat.S_ISLNK(mode):
            return os.fsencode(os.readlink(self.base + path))
        return b""

    def is_edited(self, path: str) -> bool:
        """Tell whether another program changed the path: it is neither as before the operation nor as after."""
        if path in self.renamed_at:
            return self.renamed_at[path] in self.edited
        if path in self.half_swapped:
            return False
        if image := self.journal.images.get(path):
            return self.contents[path] not in (image.before, image.after)
        return path in self.statuses

    def digest(self, path: str) -> str | None:
        """Give the SHA-256 of what the path holds now, or None if it has no file."""
        if path not in self.statuses:
            return None
        if (stand_in := self._special_file_bytes(path)) is not None:
            return digest(stand_in)
        with open(self.base + path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def files(self) -> list[FileState]:
        """Describe each path of the interrupted operation, sorted: untouched, written, or edited by someone else."""
        leaving = {renamed.old: renamed for renamed in self.journal.renamed_files}
        coming = {renamed.new: renamed for renamed in self.journal.renamed_files}
        hashes = {
            path: self.digest(path)
            for path, status in self.statuses.items()
            if status.st_size <= _MAX_HASHED or path not in self.renamed_at or self.is_edited(path)
        }
        files = []
        for path in self.journal.paths:
            file = FileState(path=path, verdict="untouched", would_change=False, exists=path in self.statuses)
            file.current_sha256 = hashes.get(path)
            if image := self.journal.images.get(path):
                self._describe_image(file, image)
            if renamed := leaving.get(path):
                file.moved_to, file.before_sha256 = renamed.new, None
                if renamed in self.places and renamed not in self.edited and renamed not in self.uncompared:
                    file.before_sha256 = hashes.get(self.places[renamed])
            if path in coming:
                file.moved_from = coming[path].old
            file.verdict = self._verdict(file, renamed)
            file.would_change = file.verdict != "untouched"
            if self.journal.header.foreign and file.would_change:
                file.verdict = "unknown"
            files.append(file)
        return files

    def _describe_image(self, file: FileState, image: PathImages) -> None:
        """Fill in `file` with its path's old, intended and present bytes, and with any move to or from it."""
        file.before, file.intended, file.present = image.before, image.after, self.contents[file.path]
        file.before_sha256 = digest(file.before)
        file.private_name = image.leaving.private_name if image.leaving else None
        if image.leaving and image.leaving.new != file.path:
            file.moved_to = image.leaving.new
        if image.coming and image.coming.old != file.path:
            file.moved_from = image.coming.old

    def _verdict(self, file: FileState, leaving: RenamedFile | None) -> Verdict:
        """Say whether a path is as it was, as the operation wrote it, or edited by someone else."""
        is_lost = leaving is not None and leaving not in self.places
        if self.is_edited(file.path) or is_lost:
            return "edited"
        if self.renamed_at.get(file.path) != leaving or file.present != file.before:
            return "written"
        return "untouched"
