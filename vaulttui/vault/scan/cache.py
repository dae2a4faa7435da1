"""Keep parsed files and other results between runs, in the user's cache folder. Losing them costs only time."""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from io import FileIO
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs

from vaulttui.vault.scan.interning import WORTH_INTERNING, Interner
from vaulttui.vault.scan.loader import Entry

SOURCE = Path(__file__).parents[2]
_FORMAT = 2
_LENGTH_BYTES = 8
_PART = 1000  # Files or findings.
_NOTES, _PARSERS = "notes", ("syntax",)

Value = TypeVar("Value")


class Snapshot(msgspec.Struct, array_like=True):
    """Hold one batch of the cached entries."""

    taken_ns: int = 0  # When the scan began.
    paths: bytes = b""  # Joined by NUL, since a name need not be UTF-8.
    entries: list[Entry] = []


def cache_folder(root: Path) -> Path:
    """Give this vault's folder in the user's cache, which is named after a hash of its path. It may not exist."""
    name = hashlib.sha256(os.fsencode(root)).hexdigest()[:24]
    return platformdirs.user_cache_path("vaulttui", appauthor=False) / name


def _source_files(place: str) -> Iterator[str]:
    """Yield the paths of the Python files at or below `place`, in a fixed order."""
    if place.endswith(".py"):
        yield place
    elif os.path.isdir(place) and not place.endswith("__pycache__"):
        for name in sorted(os.listdir(place)):
            yield from _source_files(os.path.join(place, name))


@cache
def _source_sum(package: str) -> int:
    """Compute a checksum of one of this program's packages."""
    # An install from git changes the code without changing the version, so the source stands for it.
    checksum = 0
    for file in _source_files(os.path.join(SOURCE, package)):
        with FileIO(file) as stream:
            checksum = zlib.crc32(stream.readall(), checksum)
    return checksum


def _trailer(checksum: int, made_by: tuple[str, ...]) -> bytes:
    """Make the end of a cache file, which ties it to its bytes and to the code that wrote them."""
    return f"vaulttui {_FORMAT} {list(map(_source_sum, made_by))} {checksum}".encode()


def read_parts(root: Path, name: str, shape: type[Value], made_by: tuple[str, ...]) -> Iterator[Value]:
    """Yield the parts of a cache file.

    Yield none if it is missing or damaged, or if the packages `made_by` have changed.
    """
    try:
        data = memoryview((cache_folder(root) / name).read_bytes())
    except OSError:
        return
    parts, checksum = [], 0
    while length := int.from_bytes(data[:_LENGTH_BYTES]):
        part, data = data[_LENGTH_BYTES : _LENGTH_BYTES + length], data[_LENGTH_BYTES + length :]
        parts.append(part)
        checksum = zlib.crc32(part, checksum)
    if data[_LENGTH_BYTES:] == _trailer(checksum, made_by):
        yield from map(msgspec.msgpack.Decoder(shape).decode, parts)


def write_parts(root: Path, name: str, parts: Iterable[object], made_by: tuple[str, ...]) -> None:
    """Write a cache file a part at a time, so that a large vault is never in memory twice. Ignore a failure.

    Each part has its length first, and a length of 0 ends them.
    """
    folder = cache_folder(root)
    partial = folder / f"{name}.{os.getpid()}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds text from private notes.
        with partial.open("wb") as file:
            checksum = 0
            for packed in map(msgspec.msgpack.encode, parts):
                file.writelines((len(packed).to_bytes(_LENGTH_BYTES), packed))
                checksum = zlib.crc32(packed, checksum)
            file.writelines((bytes(_LENGTH_BYTES), _trailer(checksum, made_by)))
        partial.replace(folder / name)
    except (OSError, MemoryError, OverflowError, UnicodeError):  # A time past 64 bits, or a name that is not UTF-8.
        with contextlib.suppress(OSError):
            partial.unlink()


def split_into_batches(items: list[Value]) -> list[list[Value]]:
    """Split the items into batches. There is always at least one."""
    return [items[at : at + _PART] for at in range(0, len(items), _PART)] or [[]]


def has_cached_notes(root: Path) -> bool:
    """Tell whether the vault has a cache file of parsed notes. It may still be out of date."""
    return os.path.exists(cache_folder(root) / _NOTES)


def load_cache(root: Path) -> tuple[int, dict[str, Entry]]:
    """Give the time at which the cached scan began, and its entries by path."""
    taken_ns, entries, interner = 0, dict[str, Entry](), Interner()
    with contextlib.suppress(msgspec.DecodeError):  # The files that are then missing are parsed.
        for part in read_parts(root, _NOTES, Snapshot, _PARSERS):
            if len(entries) >= WORTH_INTERNING:
                interner.intern_documents(entry.document for entry in part.entries if entry.document)
            taken_ns = part.taken_ns
            entries.update(zip(os.fsdecode(part.paths).split("\0"), part.entries, strict=False))
    return taken_ns, entries


def save_cache(root: Path, taken_ns: int, entries: dict[str, Entry]) -> None:
    """Write the parsed files to the vault's cache, with the time at which their scan began. Ignore a failure."""
    parts = (
        Snapshot(taken_ns, os.fsencode("\0".join(paths)), [entries[path] for path in paths])
        for paths in split_into_batches(list(entries))
    )
    write_parts(root, _NOTES, parts, _PARSERS)


def forget_cache(root: Path) -> None:
    """Remove all that is cached of a vault."""
    import shutil  # Only the demo needs it.

    shutil.rmtree(cache_folder(root), ignore_errors=True)
