"""Records the file calls made in a folder, and builds the states that a power cut could leave of it.

The disk promises little more than POSIX does:
- A file's bytes are safe once the file is synced. Until then they may be whole, torn, zeroed or lost.
- A call that changes names happens whole or not at all, and is safe once each folder that it changes is synced.
- Unsafe calls reach the disk in any order, unless one needs another: see `_needs`.
"""

import os
import random
import shutil
from contextlib import contextmanager
from itertools import combinations
from typing import NamedTuple

import pytest

from vaulttui.common.paths import ancestors, folder_of, is_under
from vaulttui.storage import disk
from vaulttui.storage.journal import overwriting

FOLDER = "folder"  # Any other thing with a name is a file, known by its inode.
_FEW_CALLS = 5  # Of this many unsafe calls, every subset is tried.
_RANDOM_SUBSETS = 6
_DAMAGES = [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: bytes(len(data))]


class Named(NamedTuple):
    """One call's new meaning of each path that it changes. None is for nothing."""

    paths: dict
    source: str | None = None  # Where the file was, if it had a name before.


class Written(NamedTuple):
    inode: int
    data: bytes  # All that the file then holds.


class Synced(NamedTuple):
    what: int | str | None  # A file, a folder's path, or None for the whole disk.


class DiskState(NamedTuple):
    folders: frozenset
    files: frozenset  # Of (path, inode, bytes).


class Recording:
    """Everything in `top` counts as safe at the start. `pool` keeps a link to each file, so that inodes last."""

    def __init__(self, top, pool):
        self.top, self.pool = top, pool
        self.calls = []
        self._open_paths = {}
        pool.mkdir()
        self._names = {self._path(full): self._identity(full) for full in top.rglob("*")}
        self._data = {inode: self._bytes_of(inode) for inode in self._names.values() if inode != FOLDER}

    def _path(self, full):
        path = os.path.relpath(full, self.top)
        return "" if path == "." else path

    def _identity(self, full):
        if not os.path.lexists(full):
            return None
        if os.path.isdir(full):
            return FOLDER
        inode = os.lstat(full).st_ino
        if not (self.pool / str(inode)).exists():
            _link(full, self.pool / str(inode))
        return inode

    def _bytes_of(self, inode):
        return (self.pool / str(inode)).read_bytes()

    @contextmanager
    def running(self):
        def watch(module, name, note):
            real = getattr(module, name)

            def call(*arguments, **options):
                result = real(*arguments, **options)
                note(result, *arguments)
                return result

            patch.setattr(module, name, call)

        with pytest.MonkeyPatch.context() as patch:
            # A lease would keep this recording, too, from reading the file.
            patch.setattr(overwriting, "_keep_others_out", lambda stream: True)
            watch(os, "open", self._opened)
            watch(os, "write", self._written)
            watch(os, "ftruncate", self._written)
            watch(os, "fsync", self._synced)
            for name in ("mkdir", "rmdir", "unlink"):
                watch(os, name, lambda _, full, *mode: self._named([full]))
            for name in ("rename", "replace"):
                watch(os, name, lambda _, old, new: self._named([old, new], old))
            watch(os, "link", lambda _, old, new: self._named([new], old))
            watch(disk, "atomic_rename", lambda is_done, old, new: is_done and self._named([old, new], old))
            watch(disk, "_sync_file_system", lambda _, file: self.calls.append(Synced(None)))
            yield

    def _named(self, fulls, source=None):
        paths = {self._path(full): self._identity(full) for full in fulls}
        self.calls.append(Named(paths, source and self._path(source)))

    def _opened(self, file, full, flags, *mode):
        self._open_paths[file] = full
        if flags & os.O_CREAT and os.path.basename(full) != "lock":
            self._named([full])

    def _written(self, _, file, data):
        inode = os.fstat(file).st_ino
        self.calls.append(Written(inode, self._bytes_of(inode)))

    def _synced(self, _, file):
        full = self._open_paths[file]
        self.calls.append(Synced(self._path(full) if os.path.isdir(full) else os.fstat(file).st_ino))

    def states(self, cut):
        """What the disk may hold if the power fails after that many calls."""
        calls = self.calls[:cut]
        named = [call for call in calls if isinstance(call, Named)]
        needed = _all_needed(named)
        safe = _with_needed(_synced_names(calls), needed)
        contents = self._contents(calls)
        for chosen in _subsets([at for at in range(len(named)) if at not in safe], needed, seed=cut):
            names = dict(self._names)
            for at in sorted(safe | _with_needed(chosen, needed)):
                names |= named[at].paths
            for data in contents:
                yield _state_of(names, data)

    def _contents(self, calls):
        """The files' bytes: all whole, and then with each kind of damage to those that are not synced."""
        data, unsynced = dict(self._data), set()
        for call in calls:
            if isinstance(call, Written):
                data[call.inode] = call.data
                unsynced.add(call.inode)
            elif call == Synced(None):
                unsynced.clear()
            elif isinstance(call, Synced):
                unsynced.discard(call.what)
        if not unsynced:
            return [data]
        return [data, *(data | {inode: damage(data[inode]) for inode in unsynced} for damage in _DAMAGES)]

    def build(self, state):
        """Make `top` hold this state."""
        shutil.rmtree(self.top)
        for folder in sorted({"", *state.folders}):
            (self.top / folder).mkdir()
        for path, inode, data in state.files:
            if data != self._bytes_of(inode):
                (self.pool / str(inode)).write_bytes(data)
            _link(self.pool / str(inode), self.top / path)


_link = getattr(os, "link", None)  # The real one, whatever a test puts in its place.


def _synced_names(calls):
    """The numbers, among the calls that change names, of those whose folders have all been synced since."""
    unsynced_folders = []
    for call in calls:
        if isinstance(call, Named):
            unsynced_folders.append(set(map(folder_of, call.paths)))
        elif isinstance(call, Synced):
            for folders in unsynced_folders:
                if call.what is None:
                    folders.clear()
                else:
                    folders.discard(call.what)
    return {at for at, folders in enumerate(unsynced_folders) if not folders}


def _needs(later, earlier):
    """A name changes in order, a folder goes only once it is empty, and no rename takes a file out of reach."""
    if not earlier.paths.keys().isdisjoint({*later.paths, later.source}):
        return True
    removed = [path for path, meaning in later.paths.items() if meaning is None]
    if any(is_under(path, folder) for path in earlier.paths for folder in removed):
        return True
    if later.source is None:
        return False
    way_to_old = set(ancestors(later.source))
    way_to_new = {folder for path in later.paths if path != later.source for folder in ancestors(path)}
    return not earlier.paths.keys().isdisjoint(way_to_old ^ way_to_new)


def _all_needed(named):
    """For each call, itself and all that must have reached the disk if it has."""
    needed = []
    for at, call in enumerate(named):
        direct = [before for before in range(at) if _needs(call, named[before])]
        needed.append({at} | _with_needed(direct, needed))
    return needed


def _with_needed(chosen, needed):
    return set().union(*(needed[at] for at in chosen))


def _subsets(unsafe, needed, seed):
    if len(unsafe) <= _FEW_CALLS:
        return [set(chosen) for size in range(len(unsafe) + 1) for chosen in combinations(unsafe, size)]
    dice = random.Random(seed)
    one_alone = [{at} for at in unsafe]
    one_missing = [{at for at in unsafe if missing not in needed[at]} for missing in unsafe]
    by_chance = [{at for at in unsafe if dice.random() < 0.5} for _ in range(_RANDOM_SUBSETS)]
    return [set(), set(unsafe), *one_alone, *one_missing, *by_chance]


def _state_of(names, data):
    def is_in_reach(path):
        return all(names.get(folder) == FOLDER for folder in ancestors(path))

    found = {path: meaning for path, meaning in names.items() if meaning and is_in_reach(path)}
    folders = frozenset(path for path, meaning in found.items() if meaning == FOLDER)
    files = frozenset((path, inode, data.get(inode, b"")) for path, inode in found.items() if inode != FOLDER)
    return DiskState(folders, files)
