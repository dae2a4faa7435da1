"""List a vault's visible files, with the stamps that tell when one has changed."""

import os
import stat
import time
from pathlib import Path

import msgspec

from vaulttui.common.paths import folder_of, is_hidden, join, name_of
from vaulttui.syntax.file_kinds import HIDDEN_SOURCES, is_parsed
from vaulttui.vault.scan.file_status import changed_ns, is_dataless, is_junction, is_link

# Size, modified and changed times in nanoseconds, and inode. An edit cannot put the changed time back.
Stamp = tuple[int, int, int, int]
OFFLOADED: Stamp = (-1, 0, 0, 0)
UNREADABLE: Stamp = (-2, 0, 0, 0)


class Listing(msgspec.Struct):
    """Hold the files and folders that a scan found, and when it began."""

    files: dict[str, Stamp] = {}
    closed_folders: dict[str, str] = {}  # Those that cannot be listed, and why.
    folders: list[str] = []
    taken_ns: int = msgspec.field(default_factory=time.time_ns)


def stamp_of(file: str, status: os.stat_result) -> Stamp:
    """Give the values by which a change to a file shows: its size, modified time, changed time and inode."""
    return status.st_size, status.st_mtime_ns, changed_ns(file, status), status.st_ino & (1 << 63) - 1


def is_settled(stamp: Stamp, seen_ns: int) -> bool:
    """Tell whether a stamp was old enough, when it was seen, that a later edit must change it.

    File times tick coarsely, by two seconds on some disks.
    """
    _, _, changed, _ = stamp
    is_coarse = changed % 10_000_000 == 0
    tick_ns = 2_000_000_000 if is_coarse else 50_000_000
    return changed + tick_ns < seen_ns


def offloaded_path(path: str) -> str | None:
    """Give the file that a `.Name.md.icloud` placeholder stands for, or None for any other path."""
    name = name_of(path)
    if name.startswith(".") and name.endswith(".icloud"):
        return join(folder_of(path), name.removeprefix(".").removesuffix(".icloud"))
    return None


def scan(root: Path) -> Listing:
    """List the whole vault: its visible files, and the settings files that name others."""
    listing = Listing()
    list_path(root, "", listing)
    for path in sorted(HIDDEN_SOURCES):
        list_path(root, path, listing)
    return listing


def list_path(root: Path, path: str, listing: Listing) -> None:
    """Add what is at `path` now: a file, a folder's files, or nothing."""
    full = os.path.join(root, path)
    if path and is_hidden(path) and path not in HIDDEN_SOURCES:
        return
    if not path or (os.path.isdir(full) and not is_link(full)):
        _walk(full, path, listing)
    elif os.path.lexists(full):
        _add_file(full, path, listing)
    if (
        path
        and path not in listing.files
        and os.path.lexists(os.path.join(root, folder_of(path), f".{name_of(path)}.icloud"))
    ):
        listing.files[path] = OFFLOADED


def _add_file(full: str, path: str, listing: Listing) -> None:
    """Enter the file at `full` in the listing under `path`, with its stamp or as unreadable or offloaded.

    Anything but a regular file, or a symlink to one, is left out.
    """
    try:
        status = os.stat(full)
    except OSError as error:
        # A link to nothing or to itself, or a file in a folder that can be listed but not entered.
        if isinstance(error, PermissionError) or (os.path.lexists(full) and is_parsed(path)):
            listing.files[path] = UNREADABLE
        return
    if not stat.S_ISREG(status.st_mode):
        return
    if is_dataless(status) and is_parsed(path):  # No other file is read, and one can move without its bytes.
        listing.files[path] = OFFLOADED
    else:
        listing.files[path] = stamp_of(full, status)


def _walk(top: str, top_path: str, listing: Listing) -> None:
    """Add a folder's visible files at every depth, without following links to folders."""
    waiting = [(top, top_path)]
    while waiting:
        full, folder = waiting.pop()
        prefix = folder + "/" if folder else ""
        try:
            with os.scandir(full) as found:
                entries = list(found)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            listing.closed_folders[folder] = error.strerror or str(error)
            continue
        for entry in entries:
            path = prefix + entry.name
            if entry.name[0] == ".":
                if (meant := offloaded_path(path)) and not is_hidden(meant):
                    listing.files.setdefault(meant, OFFLOADED)
            elif entry.is_dir(follow_symlinks=False) and not is_junction(entry.path):
                waiting.append((entry.path, path))
                listing.folders.append(path)
            else:
                _add_file(entry.path, path, listing)
