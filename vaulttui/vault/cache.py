"""Parsed files, kept between runs in the user's cache folder. Losing it costs only time."""

import contextlib
import hashlib
import os
import zlib
from pathlib import Path

import msgspec
import platformdirs

from vaulttui import syntax
from vaulttui.vault.reading import Entry

_FORMAT = 1


class Snapshot(msgspec.Struct, array_like=True):
    taken_ns: int = 0  # When the scan began.
    paths: bytes = b""  # Joined by NUL, since a name need not be UTF-8.
    entries: list[Entry] = []


def cache_folder(root: Path) -> Path:
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:24]
    return platformdirs.user_cache_path("vaulttui", appauthor=False) / name


def _header(payload: bytes | memoryview) -> bytes:
    # An install from git changes the parsers without changing the version, so their source stands for it.
    parsers = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(syntax.__path__[0]).glob("*.py")))))
    return f"vaulttui {_FORMAT} {parsers} {zlib.crc32(payload)}\n".encode()


def load_cache(root: Path) -> tuple[int, dict[str, Entry]]:
    try:
        data = (cache_folder(root) / "notes").read_bytes()
        start = data.index(b"\n") + 1
        payload = memoryview(data)[start:]
        if data[:start] == _header(payload):
            snapshot = msgspec.msgpack.decode(payload, type=Snapshot)
            return snapshot.taken_ns, dict(zip(os.fsdecode(snapshot.paths).split("\0"), snapshot.entries, strict=True))
    except (OSError, ValueError, msgspec.DecodeError):
        pass
    return 0, {}


def save_cache(root: Path, taken_ns: int, entries: dict[str, Entry]) -> None:
    snapshot = Snapshot(taken_ns, os.fsencode("\0".join(entries)), list(entries.values()))
    folder = cache_folder(root)
    partial = folder / f"notes.{os.getpid()}"
    try:
        payload = msgspec.msgpack.encode(snapshot)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds text from private notes.
        with partial.open("wb") as file:
            file.writelines((_header(payload), payload))
        partial.replace(folder / "notes")
    except (OSError, MemoryError, OverflowError):  # A file's time can be past what 64 bits hold.
        with contextlib.suppress(OSError):
            partial.unlink()
