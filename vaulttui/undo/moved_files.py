"""Find where the files that a change left are now, after later moves by this program or another."""

import hashlib
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from vaulttui.common.paths import name_of
from vaulttui.storage import disk
from vaulttui.storage.file_stamp import HEAD_BYTES, file_stamp
from vaulttui.storage.past_change import PresentPaths
from vaulttui.storage.paths import in_state_folder
from vaulttui.syntax.file_kinds import MAX_FILE_BYTES, is_parsed
from vaulttui.undo.changed_files import ChangedFile
from vaulttui.vault.disk import DiskView
from vaulttui.vault.scan.file_status import changed_ns, is_dataless

_MIN_SHARED_WORDS = 0.7  # The share of its text that a file must still have, to be known under another name.
_MOST_COMPARISONS = 100_000  # Of one text with another. Many files that are missing were deleted, as a rule.
_MIN_DISTINCT_BYTES = 40  # Bytes. Many files hold the same few words.


def is_stamp_unchanged(base: str, path: str, file: ChangedFile) -> bool:
    """Tell whether the file at `path` has the size and the modified time that `file` had."""
    return file.stamp is not None and file_stamp(os.lstat(base + path)).has_same_size_and_time(file.stamp)


def find_moved_files(
    base: str, files: list[ChangedFile], altered: set[str], known_moves: PresentPaths, since_ns: int
) -> dict[str, str | None]:
    """Find the present path of each `altered` file, by the path at which the change left it. None if it has gone.

    `known_moves` is tried first. What is not there is searched for among the files written or renamed from `since_ns`.
    """
    places = {path: known_moves.get(path, path) for path in altered}
    missing = {path for path, place in places.items() if place and not disk.is_file(base + place)}
    if missing:
        by_path = {file.new: file for file in files if file.new}
        known = {*(by_path.keys() - altered), *filter(None, places.values())}
        search = _MovedFileSearch(base, since_ns, known)
        for path in sorted(missing):
            places[path] = search.find(by_path[path], places[path] or path)
    return places


class _MovedFileSearch:
    """Look for missing files among those written or renamed since `started_ns`, leaving out the `known` ones."""

    def __init__(self, base: str, started_ns: int, known: set[str]) -> None:
        self._base, self._comparisons = base, 0
        self._words = lru_cache(maxsize=1 << 14)(lambda text: set(text.split()))
        self._statuses: dict[str, os.stat_result] = {}
        self._texts: dict[str, bytes] = {}
        self._by_name: dict[str, list[str]] = {}
        self._by_size: dict[int, list[str]] = {}
        self._by_inode: dict[int, list[str]] = {}
        for path in DiskView(Path(base)).visible_files():
            status = disk.status_of(base + path)
            if status and path not in known and max(status.st_mtime_ns, changed_ns(base + path, status)) >= started_ns:
                self._statuses[path] = status
                self._by_name.setdefault(name_of(path), []).append(path)
                self._by_size.setdefault(status.st_size, []).append(path)
                self._by_inode.setdefault(status.st_ino, []).append(path)

    def find(self, file: ChangedFile, last_seen: str) -> str | None:
        """Find the path of a file that is no longer at `last_seen`. A match counts only if no other fits as well."""
        if in_state_folder(last_seen):
            return None
        for fitting in self._candidates(file, last_seen):
            fitting = [path for path in fitting if path in self._statuses]
            if len(fitting) == 1:
                del self._statuses[fitting[0]]
                return fitting[0]
        return None

    def _candidates(self, file: ChangedFile, last_seen: str) -> Iterator[list[str]]:
        """Yield a list of the paths that could be the file for each way of recognising it, the surest way first."""
        size = len(file.after or b"")
        if file.is_only_renamed and file.stamp:
            size = file.stamp.size
        same_size = [path for path in self._by_size.get(size, ()) if path in self._statuses]
        namesakes = self._by_name.get(name_of(last_seen), [])
        if file.is_only_renamed:
            yield [path for path in same_size if file_stamp(self._statuses[path]) == file.stamp]
        yield [path for path in namesakes if self._starts_alike(path, file)]
        yield [path for path in same_size if size and self._starts_alike(path, file)]
        if file.stamp:  # It was moved and added to. The inode alone says nothing, since disks reuse them.
            same_inode = self._by_inode.get(file.stamp.inode, [])
            yield [path for path in same_inode if path in self._statuses and self._starts_alike(path, file)]
        if file.old and file.old != file.new:  # It was moved back by hand.
            yield [file.old]
        if is_parsed(last_seen):
            yield [path for path in namesakes if self._is_alike(path, file, is_namesake=True)]
        if is_parsed(last_seen) and self._comparisons < _MOST_COMPARISONS:
            self._comparisons += len(self._statuses)
            _, suffix = posixpath.splitext(last_seen)
            yield [path for path in self._statuses if path.endswith(suffix) and self._is_alike(path, file)]

    def _text(self, path: str) -> bytes:
        """Read and cache a file to compare: all of a note, the start of any other, and nothing of a cloud-only one."""
        if path not in self._texts:
            self._texts[path] = b""
            if not is_dataless(self._statuses[path]):
                with suppress(OSError), open(self._base + path, "rb") as stream:
                    self._texts[path] = stream.read(MAX_FILE_BYTES if is_parsed(path) else HEAD_BYTES)
        return self._texts[path]

    def _starts_alike(self, path: str, file: ChangedFile) -> bool:
        """Tell whether a candidate starts with all that is known of the file: its text, or the hash of its head."""
        if file.after:
            return self._text(path).startswith(file.after)
        if not (file.stamp and file.stamp.size and file.head_sha256):
            return False
        return hashlib.sha256(self._text(path)[: min(file.stamp.size, HEAD_BYTES)]).hexdigest() == file.head_sha256

    def _is_alike(self, path: str, file: ChangedFile, *, is_namesake: bool = False) -> bool:
        """Tell whether a candidate has most of the file's words. Less is asked of one with the same name."""
        if not file.after:  # It was only renamed, so its text is not known.
            if file.stamp and is_namesake:
                return file.stamp.inode == self._statuses[path].st_ino
            return file.stamp is not None and file.stamp.size >= _MIN_DISTINCT_BYTES and self._starts_alike(path, file)
        if len(file.after) < _MIN_DISTINCT_BYTES and not is_namesake:
            return False
        ours, theirs = self._words(file.after), self._words(self._text(path))
        if is_namesake:
            return len(ours & theirs) >= _MIN_SHARED_WORDS * len(ours)
        return len(ours & theirs) >= _MIN_SHARED_WORDS * max(len(ours), len(theirs))
