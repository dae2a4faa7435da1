"""Find out how a disk that ignores letter case or Unicode form spells the names that it holds."""

import os
import unicodedata
from pathlib import Path

from vaulttui.common.paths import folder_of, join, name_of


def folded(path: str) -> str:
    """Normalise a path, so that all the spellings that a case-insensitive disk takes as one are equal."""
    if path.isascii():
        return path.lower()
    return unicodedata.normalize("NFC", path).casefold()


class DiskSpellings:
    """Look up how the disk spells paths. It lists a folder once at most, so use a new one for each batch of paths."""

    def __init__(self, root: str | Path) -> None:
        self._root = root
        self._known = {"": ""}
        self._listings: dict[str, dict[str, list[str]]] = {}

    def of(self, path: str) -> str:
        """Spell a path as the disk does. A part that names nothing stays as it is."""
        if path not in self._known:
            folder = self.of(folder_of(path))
            self._known[path] = join(folder, self._name_in(os.path.join(self._root, folder, ""), name_of(path)))
        return self._known[path]

    def _name_in(self, folder: str, name: str) -> str:
        """Spell one name as its folder does. The folder is listed only if the disk seems to ignore case."""
        other_case = os.fsdecode(os.fsencode(name).swapcase())  # Only ASCII letters have the same cases on every disk.
        if not (os.path.lexists(folder + other_case) and os.path.lexists(folder + name)):
            return name
        if folder not in self._listings:
            self._listings[folder] = _by_folded_name(folder)
        spellings = self._listings[folder].get(folded(name), [name])
        return name if name in spellings else spellings[0]


def _by_folded_name(folder: str) -> dict[str, list[str]]:
    """Group a folder's names by their case-folded form. A folder that cannot be listed gives none."""
    try:
        names = os.listdir(folder)
    except OSError:
        return {}
    listing: dict[str, list[str]] = {}
    for name in names:
        listing.setdefault(folded(name), []).append(name)
    return listing


def real_folder(folder: Path) -> Path:
    """Resolve a folder's symlinks and correct its letter case, which `Path.resolve` on macOS keeps as typed."""
    real = folder.resolve()
    return Path(real.anchor, DiskSpellings(real.anchor).of("/".join(real.parts[1:])))
