"""Keep the texts of a long-lived model in memory, so that a search of them all reads no file."""

from collections.abc import Callable

import msgspec

from vaulttui.vault.scan.loader import digest_of

_BUDGET = 128 << 20  # Beyond this many bytes, the rest are read each time.


class _Text(msgspec.Struct, gc=False):
    digest: bytes
    data: bytes


class TextCache:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._kept: dict[str, _Text] = {}
        self._size = 0

    def of(self, path: str, digest: bytes) -> bytes:
        """Give a file's bytes: from memory if those have this digest, or else from the disk."""
        kept = self._kept.get(path)
        if kept and kept.digest == digest:
            return kept.data
        self.forget(path)
        data = self._read(path)
        if digest and self._size < _BUDGET and digest_of(data) == digest:
            self._kept[path] = _Text(digest, data)
            self._size += len(data)
        return data

    def forget(self, path: str) -> None:
        """Drop a file's bytes from memory, if they are kept there."""
        if kept := self._kept.pop(path, None):
            self._size -= len(kept.data)

    def read_ahead(self, digests: dict[str, bytes]) -> None:
        """Read these files, given as path and digest, into memory until the budget is spent.

        This may run beside any other call, since a text is only given out for its own digest.
        """
        for path, digest in digests.items():
            if self._size < _BUDGET:
                self.of(path, digest)
