"""List only the files and folders that may have changed, where a scan would list the whole vault."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from vaulttui.common.paths import ancestors, folder_of, is_hidden, is_under
from vaulttui.syntax.file_kinds import HIDDEN_SOURCES
from vaulttui.vault.scan.disk_case import DiskSpellings
from vaulttui.vault.scan.listing import Listing, list_path


def rescan(root: Path, changed: Iterable[str], known_spelling: Callable[[str], str | None]) -> tuple[Listing, set[str]]:
    """List what is at these paths now. Give the listing, and the files and folders that it covers.

    Those are more than were asked for: the settings files in a hidden folder, and both spellings of a name whose letter
    case has changed. `known_spelling` gives the path under which the caller holds a file, in whatever case.
    """
    paths = set(changed)
    hidden = list(filter(is_hidden, paths))
    paths.update(file for file in HIDDEN_SOURCES for folder in hidden if is_under(file, folder))
    spellings = DiskSpellings(root)
    paths.update(filter(None, [_respelled_part(known_spelling(path) or path, spellings) for path in paths]))
    paths.update([spellings.of(path) for path in paths])
    listing = Listing()
    for path in paths:
        if spellings.of(path) == path and not _is_behind_a_symlink(root, path):
            list_path(root, path, listing)
    return listing, paths


def _respelled_part(path: str, spellings: DiskSpellings) -> str | None:
    """Find the highest folder of a path, or else the path itself, that the disk now spells differently."""
    for part in reversed([path, *ancestors(path)]):
        if spellings.of(part) != part:
            return part
    return None


def _is_behind_a_symlink(root: Path, path: str) -> bool:
    """Tell whether any folder on the way to the path is a symlink, which a full scan would not enter."""
    folder = os.path.join(root, folder_of(path))
    return os.path.normcase(os.path.realpath(folder)) != os.path.normcase(os.path.normpath(folder))
