"""From a listed file to its entry in the model, on every core when there are many."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from io import FileIO
from itertools import repeat
from pathlib import Path

import msgspec

from vaulttui.common.translation import phrase
from vaulttui.syntax.document import Document
from vaulttui.syntax.file_kinds import MAX_FILE_BYTES, is_parsed
from vaulttui.vault.scan.forks import can_fork, in_forks
from vaulttui.vault.scan.interning import WORTH_SHARING, Repeats
from vaulttui.vault.scan.listing import OFFLOADED, Stamp
from vaulttui.vault.scan.pipes import Failure, usable_cores

Progress = Callable[[int, int], None]
Job = tuple[str, Stamp, bytes]  # A path, its stamp, and the digest that it had before.

_BATCH = 128
WORTH_FORKS, _WORTH_READERS = 600, 1200  # Files to parse.
RISKY_BYTES = 1 << 20


class Entry(msgspec.Struct, array_like=True, gc=False):
    stamp: Stamp
    digest: bytes = b""  # Empty if the bytes were not read.
    document: Document | None = None  # None for an attachment.

    @property
    def size(self) -> int:
        """Give the size in bytes. It is negative for a file that is offloaded or cannot be looked at."""
        size, _, _, _ = self.stamp
        return size

    @property
    def modified_ns(self) -> int:
        _, modified_ns, _, _ = self.stamp
        return modified_ns

    @property
    def changed_ns(self) -> int:
        """Give the time of the last change to the file or its name, which a program cannot put back."""
        _, _, changed_ns, _ = self.stamp
        return changed_ns


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


@cache
def load_parser() -> Callable[[str, bytes], Document]:
    """An audit that finds every note in the cache never loads the parsers."""
    from vaulttui.syntax.parser import parse

    return parse


def parse(path: str, data: bytes) -> Document:
    return load_parser()(path, data)


def _parse(path: str, data: bytes) -> Document:
    """The Markdown parser aborts the process when memory runs out, so a large file gets a process of its own."""
    if len(data) > RISKY_BYTES and can_fork():
        with in_forks(lambda data: msgspec.msgpack.encode(parse(path, data)), [data], 1) as results:
            (packed,) = results
        if packed == "died":
            raise MemoryError
        if isinstance(packed, bytes):
            return msgspec.msgpack.decode(packed, type=Document)
    return parse(path, data)


def read_entry(root: str, path: str, stamp: Stamp, known_digest: bytes) -> Entry | None:
    """None if the file has gone. Bytes that have the known digest are not parsed, and give no document."""
    if not is_parsed(path):
        return Entry(stamp)
    if stamp == OFFLOADED:
        return Entry(stamp, b"", Document(problem="offloaded"))
    if stamp[0] > MAX_FILE_BYTES:
        return Entry(stamp, b"", Document(problem="too_large"))
    try:
        with FileIO(f"{root}/{path}") as file:
            data = file.readall()
        digest = digest_of(data)
        if digest == known_digest:
            return Entry(stamp, digest)
        return Entry(stamp, digest, _parse(path, data))
    except (FileNotFoundError, NotADirectoryError):
        if not os.path.islink(f"{root}/{path}"):
            return None
        reason = phrase("it is a symbolic link to nothing")
    except OSError as error:
        reason = error.strerror or ""
    except MemoryError:
        reason = phrase("not enough memory")
    return Entry(stamp, b"", Document(problem="unreadable", problem_detail=reason))


def _read_batch(root: str, jobs: list[Job]) -> list[Entry | None]:
    return [read_entry(root, *job) for job in jobs]


def packed_batch(root: str, jobs: list[Job]) -> bytes:
    return msgspec.msgpack.encode(_read_batch(root, jobs))


def _workers_for(root: str, batches: list[list[Job]]) -> AbstractContextManager[Iterator[bytes | Failure]]:
    files = sum(is_parsed(path) for batch in batches for path, _, _ in batch)
    cores = usable_cores()
    if cores > 1 and files >= WORTH_FORKS and can_fork():
        load_parser()  # Once, for all of them.
        return in_forks(partial(packed_batch, root), batches, cores)
    if cores > 1 and files >= _WORTH_READERS:
        from vaulttui.vault.scan.readers import in_readers  # Most runs need no `subprocess`.

        return in_readers(root, batches, cores)
    return nullcontext(repeat("not started", len(batches)))


def read_entries(root: Path, jobs: list[Job], progress: Progress | None) -> dict[str, Entry | None]:
    """What a worker does not deliver is read here."""
    batches = [jobs[at : at + _BATCH] for at in range(0, len(jobs), _BATCH)]
    entries: dict[str, Entry | None] = {}
    repeats = Repeats()
    with _workers_for(str(root), batches) as results:
        if progress and len(batches) > 1:
            progress(0, len(jobs))
        for batch, packed in zip(batches, results, strict=True):
            if isinstance(packed, bytes):
                read = msgspec.msgpack.decode(packed, type=list[Entry | None])
            else:
                read = _read_batch(str(root), batch)
            if len(jobs) >= WORTH_SHARING:
                repeats.share_in(entry.document for entry in read if entry and entry.document)
            for (path, stamp, _), entry in zip(batch, read, strict=True):
                if entry:
                    entry.stamp = stamp  # The listing's own, so that the copy is freed.
                entries[path] = entry
            if progress:
                progress(len(entries), len(jobs))
    return entries
