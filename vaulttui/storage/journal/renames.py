"""The renames that take a vault to one side of a journal, in a safe order. Applying and restoring both use them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from vaulttui.common.paths import ancestors, folder_of
from vaulttui.storage import disk
from vaulttui.storage.journal.format import Carry
from vaulttui.storage.journal.loose_files import PARKED, Slots, slot_path
from vaulttui.vault.scan.file_status import is_link


class Action(NamedTuple):
    path: str
    run: Callable[[], None]
    is_image: bool = False


class Transfer:
    def __init__(self, slots: Slots, places: dict[Carry, str]) -> None:
        """`places` says where each carried file is, and is kept true."""
        self.slots, self.places = slots, places
        self.journal, self.base = slots.journal, slots.state.base
        self._modes = self.journal.body.made_folders | self.journal.body.old_folders
        self._known_folders: set[str] = {""}
        self._tangled = self._find_tangled()

    def _find_tangled(self) -> set[str]:
        """The paths that cannot exist beside another of the journal's: `a` and `a/b`, or `a` and `A` on some disks."""
        key = self.slots.state.name_key
        paths = self.journal.images.keys() | self.journal.carry_paths
        spellings: dict[str, list[str]] = {}
        for path in paths:
            spellings.setdefault(key(path), []).append(path)
        above = {folder: list(ancestors(f"{folder}/")) for folder in set(map(folder_of, spellings))}
        file_and_folder = spellings.keys() & {folder for folders in above.values() for folder in folders}
        body = self.journal.body
        respelled = set(map(key, body.made_folders)).intersection(map(key, body.old_folders))
        contested = file_and_folder | respelled
        return {
            path
            for name, same in spellings.items()
            if len(same) > 1 or name in contested or not contested.isdisjoint(above[folder_of(name)])
            for path in same
        }

    def actions(self, puts: dict[str, bool], carries: list[Carry], forward: bool) -> Iterator[Action]:
        """`puts` holds the paths to give their image, each with whether a file is there. Their slots are ready."""
        images = self.journal.images
        removed = [path for path in puts if images[path].data(forward) is None]
        late = self._tangled | self.journal.carry_paths
        created = [path for path, there in puts.items() if not there]
        for path, there in puts.items():
            if there and images[path].data(forward) is not None:
                yield Action(path, partial(disk.swap, self.slots.file_for(path), self.base + path), is_image=True)
        # A note that is rewritten and moved gets its new name before it loses the old one.
        yield from (Action(path, partial(self._create, path), is_image=True) for path in created if path not in late)
        for path in removed:
            yield Action(path, partial(disk.rename, self.base + path, self.slots.file_for(path)), is_image=True)
        parked = {carry: None for carry in carries if carry.old in self._tangled or carry.new in self._tangled}
        yield from (Action(carry.goal(forward), partial(self._park, carry)) for carry in parked)
        yield from self._chains([carry for carry in carries if carry not in parked], forward)
        if self._tangled:
            yield Action("", partial(self.remove_folders, forward))
        for carry in parked:
            yield Action(carry.goal(forward), partial(self._move, carry, carry.goal(forward)))
        yield from (Action(path, partial(self._create, path), is_image=True) for path in created if path in late)

    def _chains(self, carries: list[Carry], forward: bool) -> Iterator[Action]:
        """Each file moves once its goal is free. A ring of them is turned by exchanges."""
        waiting = {self.places[carry]: carry for carry in carries}
        for first in list(waiting):
            chain, place = [], first
            while place in waiting:
                chain.append(waiting.pop(place))
                place = chain[-1].goal(forward)
            if chain and place == first:
                yield Action(first, partial(self._turn_ring, chain, forward))
                continue
            for carry in reversed(chain):
                yield Action(carry.goal(forward), partial(self._move, carry, carry.goal(forward)))

    def _turn_ring(self, ring: list[Carry], forward: bool) -> None:
        for at, (carry, ahead) in enumerate(pairwise(ring)):
            here, there = self.places[carry], self.places[ahead]
            if not disk.atomic_rename(self.base + here, self.base + there, exchange=True):
                self._park(carry)
                for other in reversed(ring[at:]):
                    self._move(other, other.goal(forward))
                return
            self.places[carry], self.places[ahead] = there, here

    def _park(self, carry: Carry) -> None:
        if self.places[carry] != (spot := slot_path(self.slots.id, carry.old, PARKED)):
            self._move(carry, spot)

    def _move(self, carry: Carry, goal: str) -> None:
        self._make_folder(folder_of(goal))
        disk.rename(self.base + self.places[carry], self.base + goal)
        self.places[carry] = goal

    def _create(self, path: str) -> None:
        self._make_folder(folder_of(path))
        disk.rename(self.slots.file_for(path), self.base + path)

    def _make_folder(self, folder: str) -> None:
        if folder in self._known_folders:
            return
        for level in reversed(list(ancestors(f"{folder}/"))):
            if level not in self._known_folders and not os.path.isdir(self.base + level):
                os.mkdir(self.base + level, self._modes.get(level, 0o777) | 0o700)
            self._known_folders.add(level)

    def remove_folders(self, forward: bool) -> None:
        """Only empty ones go."""
        for folder in sorted(self._folders_only_on(not forward), reverse=True):
            with suppress(FileNotFoundError, NotADirectoryError):
                if not is_link(self.base + folder) and not os.listdir(self.base + folder):
                    disk.patiently(os.rmdir, self.base + folder)
        self._known_folders = {""}

    def make_folders(self, forward: bool) -> None:
        for folder in self._folders_only_on(forward):
            self._make_folder(folder)

    def _folders_only_on(self, forward: bool) -> dict[str, int]:
        """The folders that this side of the journal has, and the other has not."""
        if forward:
            return self.journal.body.made_folders
        return self.journal.body.old_folders

    def sync_folders(self) -> None:
        paths = self.journal.images.keys() | self.journal.carry_paths | self._modes.keys()
        folders = {self.base + folder for folder in set(map(folder_of, paths))} | {self.slots.folder}
        disk.sync(sorted(filter(os.path.isdir, folders)))
