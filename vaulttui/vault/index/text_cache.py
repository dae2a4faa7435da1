"""The texts of a model that lives long, kept in memory so that a search of them all reads no file."""

from collections.abc import Callable

from vaulttui.vault.scan.loader import digest_of

_BUDGET = 128 << 20  # Beyond this many bytes, the rest are read each time.


class Texts:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._kept: dict[str, tuple[bytes, bytes]] = {}  # By path: the digest, and the bytes.
        self._size = 0

    def of(self, path: str, digest: bytes) -> bytes:
        kept = self._kept.get(path)
        if kept and kept[0] == digest:
            return kept[1]
        self.forget(path)
        data = self._read(path)
        if digest and self._size < _BUDGET and digest_of(data) == digest:
            self._kept[path] = digest, data
            self._size += len(data)
        return data

    def forget(self, path: str) -> None:
        if kept := self._kept.pop(path, None):
            self._size -= len(kept[1])

    def read_ahead(self, digests: dict[str, bytes]) -> None:
        """It may run beside any other call: a text is only ever given out for its own digest."""
        for path, digest in digests.items():
            if self._size < _BUDGET:
                self.of(path, digest)
