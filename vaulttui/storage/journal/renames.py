"""Order and run the renames that take a vault forward or back through a journal.

Applying and restoring both use them.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from vaulttui.common.paths import ancestors, folder_of
from vaulttui.storage import disk
from vaulttui.storage.journal.format import RenamedFile
from vaulttui.storage.journal.loose_files import PARKED, LooseFiles, loose_path
from vaulttui.vault.scan.file_status import is_link


class Step(NamedTuple):
    """Hold one rename or swap, ready to run.

    `is_image` says that it gives `path` the journal's bytes, or removes it.
    """

    path: str
    run: Callable[[], None]
    is_image: bool = False


class FileMover:
    """Swap, create, remove and rename a journal's files, in an order in which none overwrites another."""

    def __init__(self, loose_files: LooseFiles, places: dict[RenamedFile, str]) -> None:
        """Start with the renamed files at `places`, which is kept up to date as they move."""
        self.loose_files, self.places = loose_files, places
        self.journal, self.base = loose_files.journal, loose_files.state.base
        self._modes = self.journal.body.made_folders | self.journal.body.old_folders
        self._known_folders: set[str] = {""}
        self._colliding = self._find_colliding()

    def _find_colliding(self) -> set[str]:
        """Find the paths that cannot exist beside another of the journal's: `a` and `a/b`, or `a` and `A` on some
        disks.
        """
        key = self.loose_files.state.name_key
        paths = self.journal.images.keys() | self.journal.renamed_paths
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

    def steps(self, to_write: dict[str, bool], renamed_files: list[RenamedFile], forward: bool) -> Iterator[Step]:
        """Yield the swaps and renames that apply the journal (`forward`) or roll it back, in a safe order.

        `to_write` has the paths that get the journal's bytes, each with whether a file is there. Those bytes must be
        staged.
        """
        images = self.journal.images
        removed = [path for path in to_write if images[path].data(forward) is None]
        late = self._colliding | self.journal.renamed_paths
        created = [path for path, there in to_write.items() if not there]
        for path, there in to_write.items():
            if there and images[path].data(forward) is not None:
                yield Step(path, partial(disk.swap, self.loose_files.file_for(path), self.base + path), is_image=True)
        # A note that is rewritten and moved gets its new name before it loses the old one.
        yield from (Step(path, partial(self._create, path), is_image=True) for path in created if path not in late)
        for path in removed:
            yield Step(path, partial(disk.rename, self.base + path, self.loose_files.file_for(path)), is_image=True)
        parked = {
            renamed: None
            for renamed in renamed_files
            if renamed.old in self._colliding or renamed.new in self._colliding
        }
        yield from (Step(renamed.goal(forward), partial(self._park, renamed)) for renamed in parked)
        yield from self._chains([renamed for renamed in renamed_files if renamed not in parked], forward)
        if self._colliding:
            yield Step("", partial(self.remove_folders, forward))
        for renamed in parked:
            yield Step(renamed.goal(forward), partial(self._move, renamed, renamed.goal(forward)))
        yield from (Step(path, partial(self._create, path), is_image=True) for path in created if path in late)

    def _chains(self, renamed_files: list[RenamedFile], forward: bool) -> Iterator[Step]:
        """Yield steps that move each file once its goal is free. A cycle of them is one step."""
        waiting = {self.places[renamed]: renamed for renamed in renamed_files}
        for first in list(waiting):
            chain, place = [], first
            while place in waiting:
                chain.append(waiting.pop(place))
                place = chain[-1].goal(forward)
            if chain and place == first:
                yield Step(first, partial(self._turn_ring, chain, forward))
                continue
            for renamed in reversed(chain):
                yield Step(renamed.goal(forward), partial(self._move, renamed, renamed.goal(forward)))

    def _turn_ring(self, ring: list[RenamedFile], forward: bool) -> None:
        """Move each file of a cycle to the next one's path: by exchanges, or where the disk has none by parking one."""
        for at, (renamed, ahead) in enumerate(pairwise(ring)):
            here, there = self.places[renamed], self.places[ahead]
            if not disk.atomic_rename(self.base + here, self.base + there, exchange=True):
                self._park(renamed)
                for other in reversed(ring[at:]):
                    self._move(other, other.goal(forward))
                return
            self.places[renamed], self.places[ahead] = there, here

    def _park(self, renamed: RenamedFile) -> None:
        """Move a file into the operation's folder, until its goal is free."""
        if self.places[renamed] != (parking_path := loose_path(self.loose_files.id, renamed.old, PARKED)):
            self._move(renamed, parking_path)

    def _move(self, renamed: RenamedFile, goal: str) -> None:
        """Rename a file from where it is now to `goal`, making the folders that it needs. Never overwrite another."""
        self._make_folder(folder_of(goal))
        disk.rename(self.base + self.places[renamed], self.base + goal)
        self.places[renamed] = goal

    def _create(self, path: str) -> None:
        """Move a staged file to a path that has none."""
        self._make_folder(folder_of(path))
        disk.rename(self.loose_files.file_for(path), self.base + path)

    def _make_folder(self, folder: str) -> None:
        """Make a vault folder and any missing above it, each with the mode that the journal has for it."""
        if folder in self._known_folders:
            return
        for level in reversed(list(ancestors(f"{folder}/"))):
            if level not in self._known_folders and not os.path.isdir(self.base + level):
                os.mkdir(self.base + level, self._modes.get(level, 0o777) | 0o700)
            self._known_folders.add(level)

    def remove_folders(self, forward: bool) -> None:
        """Remove the empty folders that the operation removes or, for a rollback (not `forward`), that it made."""
        for folder in sorted(self._folders_only_on(not forward), reverse=True):
            with suppress(FileNotFoundError, NotADirectoryError):
                if not is_link(self.base + folder) and not os.listdir(self.base + folder):
                    disk.retry_while_held(os.rmdir, self.base + folder)
        self._known_folders = {""}

    def make_folders(self, forward: bool) -> None:
        """Make the folders that the operation makes or, for a rollback (not `forward`), that it removed."""
        for folder in self._folders_only_on(forward):
            self._make_folder(folder)

    def _folders_only_on(self, forward: bool) -> dict[str, int]:
        """Give the folders that exist only after the operation if `forward`, and else only before it."""
        if forward:
            return self.journal.body.made_folders
        return self.journal.body.old_folders

    def sync_folders(self) -> None:
        """Make the renames so far durable."""
        paths = self.journal.images.keys() | self.journal.renamed_paths | self._modes.keys()
        folders = {self.base + folder for folder in set(map(folder_of, paths))} | {self.loose_files.folder}
        disk.sync(sorted(filter(os.path.isdir, folders)))
