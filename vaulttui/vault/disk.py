"""Tell a plan what it needs to know of the disk beyond the model. Nothing here writes, and paths are the vault's."""

import hashlib
import os
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from pathlib import Path

from vaulttui.common.errors import CannotEdit, Invalid, cause_of
from vaulttui.common.paths import fold, is_hidden, join
from vaulttui.common.translation import tr
from vaulttui.common.typed_paths import with_slashes
from vaulttui.syntax.spans import BOM
from vaulttui.vault import git
from vaulttui.vault.scan.disk_case import DiskSpellings
from vaulttui.vault.scan.file_status import is_junction, is_link


class DiskView:
    """Answer one plan's questions about the disk. Make a new one for each plan, since it keeps what it has listed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.spellings = DiskSpellings(root)
        self._subfolders: dict[str, dict[str, list[str]]] = {}

    def _full(self, path: str) -> str:
        """Turn a vault path into one that the system can open, by joining it to the vault's root."""
        return os.path.join(self.root, path)

    def is_file(self, path: str) -> bool:
        """Tell whether the disk has a regular file at this vault path, or a symlink to one."""
        return os.path.isfile(self._full(path))

    def is_folder(self, path: str) -> bool:
        """Tell whether the disk has a folder at this vault path, or a symlink to one."""
        return os.path.isdir(self._full(path))

    def is_symlink(self, path: str) -> bool:
        """Tell whether this vault path is a symlink. A Windows junction does not count."""
        return os.path.islink(self._full(path))

    def is_link(self, path: str) -> bool:
        """Tell whether the path is a symlink or a Windows junction."""
        return is_link(self._full(path))

    def exists(self, path: str) -> bool:
        """Tell whether the disk has a file or folder at this vault path. A symlink to nothing does not count."""
        return os.path.exists(self._full(path))

    def is_taken(self, path: str) -> bool:
        """Tell whether anything has this name, even a symlink to nothing."""
        return os.path.lexists(self._full(path))

    def real_path(self, path: str) -> str:
        """Follow the path's symlinks. The result starts with `..` if they lead out of the vault."""
        return with_slashes(os.path.relpath(os.path.realpath(self._full(path)), os.path.realpath(self.root)))

    def size(self, path: str) -> int:
        """Give a file's size in bytes, following a symlink. Raise OSError if there is none."""
        return os.path.getsize(self._full(path))

    def own_size_and_time(self, path: str) -> tuple[int, int]:
        """Give the size and the modified time in nanoseconds: of a symlink itself, and not of its file."""
        status = os.lstat(self._full(path))
        return status.st_size, status.st_mtime_ns

    def modified(self, path: str) -> date:
        """Give the day, in local time, on which a file was last modified."""
        return date.fromtimestamp(os.path.getmtime(self._full(path)))

    @cached_property
    def first_commits(self) -> dict[str, date]:
        """Map each file to the day on which git first had it."""
        return git.first_commit_dates(self.root)

    def read(self, path: str) -> bytes | None:
        """Read a file, or give None if there is none. Raise `CannotEdit` if it cannot be read."""
        if not self.is_file(path):
            return None
        try:
            with open(self._full(path), "rb", buffering=0) as file:
                return file.readall()
        except OSError as error:
            raise CannotEdit(tr("{path} cannot be read: {cause}.", path=path, cause=cause_of(error))) from error

    def hashes(self, path: str) -> list[str]:
        """Compute a file's SHA-256 and, if it has a BOM, that of the rest. It is never held in memory whole."""
        hashes = []
        with open(self._full(path), "rb") as stream:
            if stream.read(len(BOM)) == BOM:
                starts = [0, len(BOM)]
            else:
                starts = [0]
            for start in starts:
                stream.seek(start)
                hashes.append(hashlib.file_digest(stream, "sha256").hexdigest())
        return hashes

    def names_in(self, folder: str) -> list[str]:
        """List the names in a vault folder, sorted, hidden ones too. Raise OSError if it cannot be listed."""
        return sorted(os.listdir(self._full(folder)))

    def subfolders(self, folder: str, name: str) -> list[str]:
        """List the folders in `folder` that have this name in any letter case, as the disk spells them."""
        if folder not in self._subfolders:
            _, names, _ = next(os.walk(self._full(folder)), ("", [], []))
            spellings: dict[str, list[str]] = {}
            for found in sorted(names):
                spellings.setdefault(fold(found), []).append(found)
            self._subfolders[folder] = spellings
        return self._subfolders[folder].get(fold(name), [])

    def walk(self, folder: str) -> Iterator[tuple[str, list[str]]]:
        """Yield the folder and each below it, hidden ones too, with the names of their files and symlinks."""
        for place, inner, names in os.walk(self._full(folder)):
            links = [name for name in inner if os.path.islink(os.path.join(place, name))]
            path = with_slashes(os.path.relpath(place, self.root))
            if is_junction(place):
                raise Invalid(
                    tr("{path} is a junction, which cannot go with its folder.", path=path),
                    tr("Move it out of the folder yourself first."),
                )
            yield path, names + links

    def visible_files(self) -> Iterator[str]:
        """Yield the path of every visible file. It is much quicker than a scan, since it takes no stamps."""
        for place, inner, names in os.walk(self.root):
            inner[:] = [name for name in inner if not is_hidden(name) and not is_junction(os.path.join(place, name))]
            folder = with_slashes(place[len(str(self.root)) :]).strip("/")
            yield from (join(folder, name) for name in names if not is_hidden(name))
