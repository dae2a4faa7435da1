"""Read and write a file's extended attributes, such as Finder's tags, on Linux and macOS. Windows has none."""

import os
import sys
from contextlib import suppress

from vaulttui.common.translation import tr

if sys.platform == "linux":
    _names, _get, _set = os.listxattr, os.getxattr, os.setxattr

elif sys.platform == "darwin":  # Python has no calls for them there.
    import ctypes
    from collections.abc import Callable

    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.listxattr.argtypes = [ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]
    _libc.getxattr.argtypes = _libc.setxattr.argtypes = [
        ctypes.c_char_p,  # path
        ctypes.c_char_p,  # name
        ctypes.c_void_p,  # value
        ctypes.c_size_t,  # size
        ctypes.c_uint32,  # position
        ctypes.c_int,  # options
    ]
    _libc.listxattr.restype = _libc.getxattr.restype = ctypes.c_ssize_t

    def _checked(result: int) -> int:
        """Pass on the result of a C call, or raise its error."""
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

    def _fetch(call: Callable[[object, int], int]) -> bytes:
        """Make a C call that fills a buffer. It is first made with none, to learn the size that it needs."""
        buffer = ctypes.create_string_buffer(_checked(call(None, 0)) + 1)
        size = _checked(call(buffer, len(buffer)))
        return buffer.raw[:size]

    def _names(path: str) -> list[str]:
        listing = _fetch(lambda buffer, size: _libc.listxattr(os.fsencode(path), buffer, size, 0))
        return [os.fsdecode(name) for name in listing.split(b"\0") if name]

    def _get(path: str, name: str) -> bytes:
        return _fetch(lambda buffer, size: _libc.getxattr(os.fsencode(path), os.fsencode(name), buffer, size, 0, 0))

    def _set(path: str, name: str, value: bytes) -> None:
        _checked(_libc.setxattr(os.fsencode(path), os.fsencode(name), value, len(value), 0, 0))

else:

    def _names(path: str) -> list[str]:
        return []

    def _get(path: str, name: str) -> bytes:
        raise OSError(tr("this system has no extended attributes"))

    def _set(path: str, name: str, value: bytes) -> None:
        raise OSError(tr("this system has no extended attributes"))


def read_attributes(path: str) -> dict[str, bytes]:
    """Read a file's extended attributes by name, less any that are denied. A disk without them gives none."""
    try:
        names = _names(path)
    except OSError:
        return {}
    attributes = {}
    for name in names:
        with suppress(OSError):
            attributes[name] = _get(path, name)
    return attributes


def write_attributes(path: str, attributes: dict[str, bytes]) -> None:
    """Set extended attributes on a file, silently skipping each one that the disk refuses."""
    for name, value in attributes.items():
        with suppress(OSError):
            _set(path, name, value)
