"""Find the files that an interrupted operation only renames. Its journal has no image of them."""

import os
import stat
from collections.abc import Callable, Iterator

from vaulttui.storage import disk
from vaulttui.storage.file_stamp import HEAD_BYTES, file_stamp, head_digest
from vaulttui.storage.journal.format import Journal, RenamedFile


def _is_wholly_hashed(renamed: RenamedFile) -> bool:
    """Tell whether the file is so small that the hash of its head covers all of it."""
    return renamed.head_sha256 is not None and renamed.stamp.size <= HEAD_BYTES


def _rings(renamed_files: list[RenamedFile]) -> dict[RenamedFile, tuple[str, ...]]:
    """Map each file that is in a cycle of renames, such as a swap of two names, to all the paths of that cycle."""
    rings: dict[RenamedFile, tuple[str, ...]] = {}
    waiting = {renamed.old: renamed for renamed in renamed_files}
    for first in list(waiting):
        chain, place = [], first
        while place in waiting:
            chain.append(waiting.pop(place))
            place = chain[-1].new
        if place == first:
            rings |= dict.fromkeys(chain, tuple(renamed.old for renamed in chain))
    return rings


class RenamedFileSearch:
    """Find where each renamed file is now: by the surest sign first, and by weaker ones if it is still missing.

    Neither an inode nor a modified time outlasts a copy of the vault, so a file needs neither to count as unedited.
    """

    def __init__(
        self, base: str, journal: Journal, statuses: dict[str, os.stat_result], parking_paths: dict[RenamedFile, str]
    ):
        """Run the search, and leave each renamed file's present path in `places`.

        `statuses` has the paths at which a file exists, and `parking_paths` where each file may wait in mid-rename.
        """
        self._base, self._journal, self._statuses, self._parking_paths = base, journal, statuses, parking_paths
        self._stamps = {path: file_stamp(status) for path, status in statuses.items()}
        self._rings = _rings(journal.renamed_files)
        self._heads: dict[str, str | None] = {}
        self.places: dict[RenamedFile, str] = {}  # A file that is nowhere to be found has none.
        self.renamed_at: dict[str, RenamedFile] = {}  # The inverse of `places`.

        self._find_by_stamp()
        self._find(self._same_size_and_time, any_will_do=lambda renamed: renamed not in self._rings)
        by_size = self._find(self._same_size, any_will_do=_is_wholly_hashed)
        # An edit could hide in these.
        self.uncompared = {renamed for renamed in by_size if not _is_wholly_hashed(renamed)}
        self.edited = self._find(self._edited_in_place) | self._find(self._saved_over)

    def _find_by_stamp(self) -> None:
        """Place each file whose inode, size and modified time are all as they were."""
        anywhere = {stamp: path for path, stamp in self._stamps.items()}
        for renamed in self._journal.renamed_files:
            near = [path for path in self._candidates(renamed) if self._stamps[path] == renamed.stamp]
            far = anywhere.get(renamed.stamp)
            if near:
                self._take(renamed, near[0])
            elif far and far not in self.renamed_at:  # Part of the way round a ring.
                self._take(renamed, far)

    def _find(
        self,
        matches: Callable[[RenamedFile], list[str]],
        any_will_do: Callable[[RenamedFile], bool] = lambda renamed: False,
    ) -> set[RenamedFile]:
        """Locate the files that are still missing by one test, `matches`, and return those that it found.

        A file with several matching paths takes one only if `any_will_do` says so.
        """
        found_before = set(self.places)
        self._take_sole_matches(matches)
        for renamed in filter(any_will_do, self._missing()):
            if paths := matches(renamed):
                self._take(renamed, min(paths, key=lambda path: path in self._journal.images))
        self._take_sole_matches(matches)
        return self.places.keys() - found_before

    def _take_sole_matches(self, matches: Callable[[RenamedFile], list[str]]) -> None:
        """Place each file that has just one match. Repeat, since each path that is taken may leave another with one."""
        count = None
        while count != len(self.places):
            count = len(self.places)
            for renamed in self._missing():
                if len(paths := matches(renamed)) == 1:
                    self._take(renamed, paths[0])

    def _missing(self) -> Iterator[RenamedFile]:
        """Yield the journal's renamed files that have not been located yet."""
        return (renamed for renamed in self._journal.renamed_files if renamed not in self.places)

    def _take(self, renamed: RenamedFile, path: str) -> None:
        """Record that the renamed file is now at `path`, which no other file may then claim."""
        self.places[renamed], self.renamed_at[path] = path, renamed

    def _candidates(self, renamed: RenamedFile, *others: str) -> list[str]:
        """List those of the file's own paths, and of the `others`, that hold a file which is not identified yet."""
        paths = dict.fromkeys((self._parking_paths[renamed], renamed.old, renamed.new, *others))
        return [path for path in paths if path in self._stamps and path not in self.renamed_at]

    def _same_size_and_time(self, renamed: RenamedFile) -> list[str]:
        """List the unclaimed paths that could hold the file, and match its size, time and first bytes."""
        paths = self._candidates(renamed, *self._rings.get(renamed, ()))
        return [
            path
            for path in paths
            if self._stamps[path].has_same_size_and_time(renamed.stamp) and self._head_fits(renamed, path)
        ]

    def _same_size(self, renamed: RenamedFile) -> list[str]:
        """List the unclaimed paths that could hold the file, and match its size and first bytes.

        With no hash of those bytes, any will do that is not another file of the journal.
        """
        paths = self._candidates(renamed, *self._rings.get(renamed, ()))
        paths = [path for path in paths if self._stamps[path].size == renamed.stamp.size]
        if renamed.head_sha256:
            return [path for path in paths if self._head_fits(renamed, path)]
        return [path for path in paths if not self._holds_an_image(path)]

    def _edited_in_place(self, renamed: RenamedFile) -> list[str]:
        """List the file's unclaimed paths that have its inode, and hold no other file of the journal."""
        paths = [path for path in self._candidates(renamed) if self._stamps[path].inode == renamed.stamp.inode]
        return [path for path in paths if not self._holds_an_image(path)]

    def _saved_over(self, renamed: RenamedFile) -> list[str]:
        """List the file's unclaimed paths at which the journal expects no other file, whatever they hold."""
        return [path for path in self._candidates(renamed) if path not in self._journal.images]

    def _is_regular(self, path: str) -> bool:
        """Tell whether the path holds a regular file, and not a symlink or a pipe."""
        return stat.S_ISREG(self._statuses[path].st_mode)

    def _head_fits(self, renamed: RenamedFile, path: str) -> bool:
        """Tell whether the path's first bytes have the file's hash. Any will do if no hash was taken."""
        if renamed.head_sha256 is None:
            return True
        if path not in self._heads and self._is_regular(path):
            self._heads[path] = head_digest(self._base + path)
        return self._heads.get(path) == renamed.head_sha256

    def _holds_an_image(self, path: str) -> bool:
        """Tell whether the path holds the bytes that the journal has for it, before or after."""
        image = self._journal.images.get(path)
        if image is None or not self._is_regular(path):
            return False
        sizes = [len(data) for data in (image.before, image.after) if data is not None]
        return self._stamps[path].size in sizes and disk.read(self._base + path) in (image.before, image.after)
