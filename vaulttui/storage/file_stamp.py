"""Recognise a file without reading all of it: by its inode, size and time, or by the hash of its first bytes."""

import hashlib
import os
from typing import NamedTuple

HEAD_BYTES = 64 << 10


class FileStamp(NamedTuple):
    """Identify a file without reading it. A rename does not change its stamp."""

    inode: int
    size: int
    mtime_ns: int

    def has_same_size_and_time(self, other: "FileStamp") -> bool:
        return (self.size, self.mtime_ns) == (other.size, other.mtime_ns)


def file_stamp(status: os.stat_result) -> FileStamp:
    """Take the inode, size and modified time from a `stat` result, to recognise the file by later."""
    return FileStamp(status.st_ino, status.st_size, status.st_mtime_ns)


def head_digest(file: str) -> str | None:
    """Give the SHA-256 of a regular file's first `HEAD_BYTES`, or None if they cannot be read."""
    try:
        with open(file, "rb") as stream:
            return hashlib.sha256(stream.read(HEAD_BYTES)).hexdigest()
    except OSError:
        return None
