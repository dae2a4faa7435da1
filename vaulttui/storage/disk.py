"""Read, write, sync, rename and swap files safely, on Linux, macOS and Windows."""

import ctypes
import errno
import os
import stat
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache

from vaulttui.storage.attributes import read_attributes, write_attributes

if sys.platform == "darwin":
    import fcntl

# Endings of a temporary file's name.
PART = ".part"  # Half written by us.
ASIDE = ".aside-"  # The displaced file, while Windows swaps it.

_MANY_PATHS = 100  # From here on, one sync of the file system is much quicker than one for each file.
_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY}
_NO_LINKS = {*_UNSUPPORTED, errno.EPERM, errno.EMLINK}
_HELD = {5, 32, 33, 1175, 1176, 1177}  # Windows: access denied, a sharing or lock violation, and those of ReplaceFileW.
_WINDOWS_LONGEST_FOLDER = 248  # Characters. A file's path may have 12 more.
_PAUSES = (0.01, 0.05, 0.1, 0.3, 0.5, 1)
_BINARY = getattr(os, "O_BINARY", 0)
_AT_FDCWD = -100
_RENAME_NOREPLACE, _RENAME_EXCHANGE = 1, 2  # Linux
_RENAME_SWAP, _RENAME_EXCL = 2, 4  # macOS


def status_of(path: str) -> os.stat_result | None:
    """Give a path's `lstat` result, which does not follow a symlink, or None if nothing is there."""
    try:
        return os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None


def is_file(path: str) -> bool:
    """Tell whether anything but a folder has this name. A symlink counts, even if it dangles."""
    status = status_of(path)
    return status is not None and not stat.S_ISDIR(status.st_mode)


def read(path: str) -> bytes | None:
    """Read a whole file, or give None if there is none."""
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def names_in(folder: str) -> list[str]:
    """List a folder, sorted. A missing one is empty."""
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def make_staging_folder(folder: str) -> None:
    """Make the folder in which an operation stages files, readable by this user alone except on Windows."""
    if sys.platform == "win32":  # There, a private folder's access list would follow each new note into the vault.
        os.mkdir(folder)
    else:
        os.mkdir(folder, 0o700)


def make_durable_folder(folder: str) -> None:
    """Make a folder and any that are missing above it, so that they outlast a power cut."""
    if os.path.isdir(folder):
        return
    above = os.path.dirname(os.path.abspath(folder))
    if not os.path.isdir(above) and above != folder:
        make_durable_folder(above)
    os.makedirs(folder, exist_ok=True)
    sync([above])


def write(path: str, data: bytes, mode: int | None = None, *, exists: bool = False) -> None:
    """Write `data` to a new file or, with `exists`, to an empty one that is there already. It is not yet synced."""
    flags = os.O_WRONLY | _BINARY
    if not exists:
        flags |= os.O_CREAT | os.O_EXCL
    file = os.open(path, flags, 0o666 if mode is None else mode | 0o600)
    try:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(file, rest) :]
    finally:
        os.close(file)
    if mode is not None and sys.platform != "win32":
        with suppress(PermissionError):  # A disk with no modes, such as FAT.
            os.chmod(path, mode)


def copy_metadata(path: str, original: str, status: os.stat_result) -> None:
    """Give a new file the owner, attributes and birth time of the one it replaces, as far as the system lets."""
    if sys.platform != "win32" and (status.st_uid, status.st_gid) != (os.geteuid(), os.getegid()):
        owner = status.st_uid if os.geteuid() == 0 else -1  # Only root may give a file away.
        with suppress(OSError):
            os.chown(path, owner, status.st_gid)
    if sys.platform == "linux":
        write_attributes(path, read_attributes(original))
    elif sys.platform == "darwin":
        _libc().copyfile(os.fsencode(original), os.fsencode(path), None, 0b101)  # COPYFILE_ACL | COPYFILE_XATTR
        with suppress(OSError):
            os.utime(path, (status.st_birthtime, status.st_birthtime))  # An earlier time takes the birth time with it.
            os.utime(path)


def restore_metadata(path: str, mtime_ns: int | None, attributes: dict[str, bytes] | None) -> None:
    """Give a file the modified time and extended attributes that were recorded for it, as far as the disk lets."""
    if attributes:
        write_attributes(path, attributes)
    if mtime_ns is not None:  # Last, since on macOS a resource fork counts as a write.
        with suppress(OSError):
            os.utime(path, ns=(time.time_ns(), mtime_ns))


def write_atomically(
    path: str,
    data: bytes,
    temporary: str,
    mode: int | None = None,
    *,
    mtime_ns: int | None = None,
    attributes: dict[str, bytes] | None = None,
) -> None:
    """Make `path` appear whole and durable, by writing `temporary` and renaming it."""
    with suppress(FileNotFoundError):
        os.unlink(temporary)
    write(temporary, data, mode)
    restore_metadata(temporary, mtime_ns, attributes)
    sync([temporary])
    retry_while_held(os.replace, temporary, path)
    sync([os.path.dirname(path)])


def sync(paths: Collection[str]) -> None:
    """Flush files and folders to the drive, so that they outlast a power cut. All must be on one file system."""
    if sys.platform == "linux" and len(paths) >= _MANY_PATHS:
        first = next(iter(paths))
        if not _is_fuse(first) and _flush(first, _sync_file_system):
            return
    for at, path in enumerate(paths, 1):
        if at < len(paths):
            _flush(path, os.fsync)
        else:
            _flush(path, _sync_drive)


if sys.platform == "linux":

    def _is_fuse(path: str) -> bool:
        """Tell whether the path is on a FUSE disk. The kernel passes no sync of the whole file system on to those."""
        device = os.stat(path).st_dev
        number = f"{os.major(device)}:{os.minor(device)}".encode()
        mounts = (read("/proc/self/mountinfo") or b"").splitlines()
        fuse_mounts = (line.split() for line in mounts if b" - fuse" in line)
        return any(mounted == number for _, _, mounted, *_ in fuse_mounts)


def _flush(path: str, call: Callable[[int], None]) -> bool:
    """Open a file or a folder, and sync it with `call`. Return False if this system or disk has no such call."""
    flags = os.O_RDONLY
    if sys.platform == "win32":  # It cannot sync a folder, or a file that is open only for reading.
        if os.path.isdir(path):
            return False
        flags = os.O_RDWR
    file = os.open(path, flags)
    try:
        call(file)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:  # Some network disks cannot sync a folder.
            raise
        return False
    finally:
        os.close(file)
    return True


def _sync_drive(file: int) -> None:
    """Sync a file, and have the drive write out its own cache too."""
    os.fsync(file)
    if sys.platform == "darwin":  # There, fsync stops at the drive's cache; this empties it for all files so far.
        fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _sync_file_system(file: int) -> None:
    """Flush the whole file system that holds this open file, by Linux's `syncfs`."""
    if _libc().syncfs(file):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


@cache
def _libc() -> ctypes.CDLL:
    """Load the C library once, for the system calls that Python lacks."""
    return ctypes.CDLL(None, use_errno=True)


def atomic_rename(source: str, goal: str, *, exchange: bool) -> bool:
    """Exchange two names, or rename without clobbering. Return False if this system or disk cannot."""
    old, new = os.fsencode(source), os.fsencode(goal)
    failed: int
    if sys.platform == "darwin":
        failed = _libc().renamex_np(old, new, _RENAME_SWAP if exchange else _RENAME_EXCL)
    elif sys.platform == "linux" and hasattr(_libc(), "renameat2"):
        flag = _RENAME_EXCHANGE if exchange else _RENAME_NOREPLACE
        failed = _libc().renameat2(_AT_FDCWD, old, _AT_FDCWD, new, flag)
    else:
        return False
    code = ctypes.get_errno()
    if failed and code not in _UNSUPPORTED:
        raise OSError(code, os.strerror(code), goal)
    return not failed


def rename(source: str, goal: str) -> None:
    """Rename a file, but never over another: raise `FileExistsError` if the goal is taken."""
    if sys.platform == "win32":
        retry_while_held(os.rename, source, goal)
    elif atomic_rename(source, goal, exchange=False):
        pass
    elif _link(source, goal):
        try:
            _sync_folders_of(goal, source)
            os.unlink(source)
        except OSError:
            os.unlink(goal)
            raise
    elif status_of(goal):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), goal)
    else:
        os.rename(source, goal)


def _sync_folders_of(goal: str, source: str) -> None:
    """Sync the goal's folder and those above it, up to one that holds the source.

    A power cut could otherwise take the new name, or a new folder above it, and leave the old name gone.
    """
    folders = [os.path.dirname(goal)]
    while not source.startswith(os.path.join(folders[-1], "")):
        folders.append(os.path.dirname(folders[-1]))
    sync(folders)


def swap(replacement: str, path: str) -> None:
    """Put the file `replacement` at `path`, and the displaced file where that was.

    Only on Windows is `path` ever absent.
    """
    if not atomic_rename(replacement, path, exchange=True):
        retry_while_held(os.rename, _replace_with_backup(path, replacement), replacement)


def retry_while_held(call: Callable[..., None], *paths: str) -> None:
    """Make a call, and try again for two seconds while Windows says that the file is in use.

    Scanners and sync clients hold a file open for a moment, and Windows then refuses to rename or remove it.
    """
    for pause in _PAUSES:
        try:
            return call(*paths)
        except OSError as error:
            if getattr(error, "winerror", None) not in _HELD:
                raise
            time.sleep(pause)
    return call(*paths)


def is_path_too_long(error: OSError, path: str) -> bool:
    """Tell whether the error is due to the path's length, which Windows reports as a path not found."""
    return getattr(error, "winerror", None) in (3, 206) and len(path) >= _WINDOWS_LONGEST_FOLDER


def _link(source: str, goal: str) -> bool:
    """Make a hard link. Return False if the disk has none."""
    try:
        os.link(source, goal, follow_symlinks=False)
    except OSError as error:
        if error.errno in _NO_LINKS:
            return False
        raise
    return True


if sys.platform != "win32":

    def _replace_with_backup(path: str, replacement: str) -> str:
        """Move `replacement` to `path`, and return the name under which the displaced file is kept."""
        kept = f"{replacement}.second-{os.urandom(4).hex()}"
        if not _link(path, kept):
            write_atomically(kept, read(path) or b"", replacement + PART, stat.S_IMODE(os.stat(path).st_mode))
        elif os.lstat(kept).st_nlink > 2:  # A power cut must not take our only way to the note's other hard links.
            sync([os.path.dirname(kept)])
            if not os.path.samestat(os.lstat(kept), os.lstat(path)):  # Someone saved over it during the sync.
                return _replace_with_backup(path, replacement)
        os.replace(replacement, path)
        return kept

else:

    def _replace_with_backup(path: str, replacement: str) -> str:
        """Move `replacement` to `path`, and return the name under which the displaced file is kept.

        ReplaceFileW keeps a note's birth time and access list, but is two renames with no file between them.
        """
        aside = f"{replacement}{ASIDE}{os.urandom(4).hex()}"
        retry_while_held(_replace_file, path, replacement, aside)
        return aside

    def _replace_file(path: str, replacement: str, backup: str) -> None:
        names = [ctypes.c_wchar_p(os.path.normpath(name)) for name in (path, replacement, backup)]
        if not ctypes.WinDLL("kernel32", use_last_error=True).ReplaceFileW(*names, 0, None, None):
            code = ctypes.get_last_error()
            if code == 1177:  # ERROR_UNABLE_TO_MOVE_REPLACEMENT_2 leaves the note under the backup's name.
                retry_while_held(os.rename, backup, path)
            raise ctypes.WinError(code)
