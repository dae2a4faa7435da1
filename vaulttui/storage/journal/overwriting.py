"""Give a displaced file other bytes in place, without writing over what another program puts there."""

import os
import signal
import sys
import time
from io import FileIO

if sys.platform == "linux":
    import fcntl

_PAUSES = (0.01, 0.05, 0.1)  # Seconds to wait for a program that is in the middle of a save.


def overwrite(path: str, expected: bytes, data: bytes) -> bool:
    """Replace a file's `expected` bytes with `data` in place, unsynced. Return False if another program interferes."""
    for pause in _PAUSES:
        with open(path, "r+b", buffering=0) as stream:
            if _keep_others_out(stream):
                return _replace_bytes(stream, expected, data)
        if not _is_open_for_writing(path):
            break
        time.sleep(pause)
    else:
        if len(data) < len(expected):  # No call shortens a file only if nothing was appended to it.
            return False
    with open(path, "r+b", buffering=0) as stream:
        return _replace_bytes(stream, expected, data, is_shared=True)


def _replace_bytes(stream: FileIO, expected: bytes, data: bytes, *, is_shared: bool = False) -> bool:
    """Write `data` over an open file if it holds `expected`. `is_shared` says that others may be appending to it."""
    if stream.readall() != expected:
        return False
    if is_shared and len(data) > len(expected):
        # Appending cannot land on what someone else appends, and the place where it lands tells whether they did.
        with open(stream.name, "ab", buffering=0) as end:
            _write_all(end, data[len(expected) :])
            if end.tell() != len(data):
                return False
        data = data[: len(expected)]
    elif len(data) < len(expected):
        os.ftruncate(stream.fileno(), len(data))
    stream.seek(0)
    _write_all(stream, data)
    return True


def _write_all(stream: FileIO, data: bytes) -> None:
    """Write all of `data` at the stream's position, repeating after a short write."""
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(stream.fileno(), rest) :]


if sys.platform == "linux":

    def _is_lease_refused(stream: FileIO, kind: int) -> bool:
        """Ask Linux for a lease on the file until the stream closes. Return True only if another opener prevents it."""
        try:
            # The kernel signals a lease's holder when someone waits. SIGIO would kill us; SIGURG is ignored.
            fcntl.fcntl(stream, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(stream, fcntl.F_SETLEASE, kind)
        except OSError as error:  # Another user's file, and some disks, take no lease.
            return isinstance(error, BlockingIOError)
        return False

    def _keep_others_out(stream: FileIO) -> bool:
        """Make whoever opens the file wait until the stream is closed. Return False if it is open elsewhere."""
        return not _is_lease_refused(stream, fcntl.F_WRLCK)

    def _is_open_for_writing(path: str) -> bool:
        with open(path, "rb", buffering=0) as stream:
            return _is_lease_refused(stream, fcntl.F_RDLCK)

else:  # Other systems do not tell who has a file open.

    def _keep_others_out(stream: FileIO) -> bool:
        return False

    def _is_open_for_writing(path: str) -> bool:
        return False
