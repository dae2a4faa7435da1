"""Finds the files that an interrupted operation only renames. Its journal has no image of them."""

import os
import stat
from collections.abc import Callable, Iterator

from vaulttui.storage import disk
from vaulttui.storage.file_stamp import HEAD_BYTES, file_stamp, head_digest
from vaulttui.storage.journal.format import Carry, Journal


def _is_wholly_hashed(carry: Carry) -> bool:
    return carry.head_sha256 is not None and carry.stamp.size <= HEAD_BYTES


def _rings(carries: list[Carry]) -> dict[Carry, tuple[str, ...]]:
    """For each file that is in a ring of renames, all the paths of that ring."""
    rings: dict[Carry, tuple[str, ...]] = {}
    waiting = {carry.old: carry for carry in carries}
    for first in list(waiting):
        chain, place = [], first
        while place in waiting:
            chain.append(waiting.pop(place))
            place = chain[-1].new
        if place == first:
            rings |= dict.fromkeys(chain, tuple(carry.old for carry in chain))
    return rings


class Whereabouts:
    """Tries the surest sign on every file, and then weaker ones on those that are still missing.

    Neither an inode nor a modified time outlasts a copy of the vault, so a file needs neither to count as unedited.
    """

    def __init__(self, base: str, journal: Journal, statuses: dict[str, os.stat_result], spots: dict[Carry, str]):
        """`statuses` holds the journal's paths where a file is, and `spots` says where each file may be parked."""
        self._base, self._journal, self._statuses, self._spots = base, journal, statuses, spots
        self._stamps = {path: file_stamp(status) for path, status in statuses.items()}
        self._rings = _rings(journal.carries)
        self._heads: dict[str, str | None] = {}
        self.places: dict[Carry, str] = {}  # A file that is nowhere to be found has none.
        self.holders: dict[str, Carry] = {}

        self._find_by_stamp()
        self._find(self._copied_with_its_time, any_will_do=lambda carry: carry not in self._rings)
        by_size = self._find(self._of_its_size, any_will_do=_is_wholly_hashed)
        self.uncompared = {carry for carry in by_size if not _is_wholly_hashed(carry)}  # An edit could hide in these.
        self.edited = self._find(self._edited_in_place) | self._find(self._saved_over)

    def _find_by_stamp(self) -> None:
        anywhere = {stamp: path for path, stamp in self._stamps.items()}
        for carry in self._journal.carries:
            near = [path for path in self._near(carry) if self._stamps[path] == carry.stamp]
            far = anywhere.get(carry.stamp)
            if near:
                self._take(carry, near[0])
            elif far and far not in self.holders:  # Part of the way round a ring.
                self._take(carry, far)

    def _find(
        self, matches: Callable[[Carry], list[str]], any_will_do: Callable[[Carry], bool] = lambda carry: False
    ) -> set[Carry]:
        """Gives the files that it found. One with several matches is left unless `any_will_do` for it."""
        found_before = set(self.places)
        self._take_sole_matches(matches)
        for carry in filter(any_will_do, self._missing()):
            if paths := matches(carry):
                self._take(carry, min(paths, key=lambda path: path in self._journal.images))
        self._take_sole_matches(matches)
        return self.places.keys() - found_before

    def _take_sole_matches(self, matches: Callable[[Carry], list[str]]) -> None:
        """Each path that is taken may leave another file with just one."""
        count = None
        while count != len(self.places):
            count = len(self.places)
            for carry in self._missing():
                if len(paths := matches(carry)) == 1:
                    self._take(carry, paths[0])

    def _missing(self) -> Iterator[Carry]:
        return (carry for carry in self._journal.carries if carry not in self.places)

    def _take(self, carry: Carry, path: str) -> None:
        self.places[carry], self.holders[path] = path, carry

    def _near(self, carry: Carry, *others: str) -> list[str]:
        """Of its own paths and these others, those that hold a file which is not known yet."""
        paths = dict.fromkeys((self._spots[carry], carry.old, carry.new, *others))
        return [path for path in paths if path in self._stamps and path not in self.holders]

    def _copied_with_its_time(self, carry: Carry) -> list[str]:
        paths = self._near(carry, *self._rings.get(carry, ()))
        return [
            path
            for path in paths
            if self._stamps[path].has_same_size_and_time(carry.stamp) and self._head_fits(carry, path)
        ]

    def _of_its_size(self, carry: Carry) -> list[str]:
        paths = self._near(carry, *self._rings.get(carry, ()))
        paths = [path for path in paths if self._stamps[path].size == carry.stamp.size]
        if carry.head_sha256:
            return [path for path in paths if self._head_fits(carry, path)]
        return [path for path in paths if not self._holds_an_image(path)]

    def _edited_in_place(self, carry: Carry) -> list[str]:
        paths = [path for path in self._near(carry) if self._stamps[path].inode == carry.stamp.inode]
        return [path for path in paths if not self._holds_an_image(path)]

    def _saved_over(self, carry: Carry) -> list[str]:
        return [path for path in self._near(carry) if path not in self._journal.images]

    def _is_regular(self, path: str) -> bool:
        return stat.S_ISREG(self._statuses[path].st_mode)

    def _head_fits(self, carry: Carry, path: str) -> bool:
        if carry.head_sha256 is None:
            return True
        if path not in self._heads and self._is_regular(path):
            self._heads[path] = head_digest(self._base + path)
        return self._heads.get(path) == carry.head_sha256

    def _holds_an_image(self, path: str) -> bool:
        image = self._journal.images.get(path)
        if image is None or not self._is_regular(path):
            return False
        sizes = [len(data) for data in (image.before, image.after) if data is not None]
        return self._stamps[path].size in sizes and disk.read(self._base + path) in (image.before, image.after)
