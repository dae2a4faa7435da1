"""From a listed file to its entry in the model, on every core when there are many."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from vaulttui.syntax.document import MAX_FILE_BYTES, is_parsed, parse
from vaulttui.syntax.facts import Document
from vaulttui.vault.scan import OFFLOADED, Stamp

Progress = Callable[[int, int], None]
Job = tuple[str, Stamp, bytes]  # A path, its stamp, and the digest that it had before.

_BATCH = 128
_WORTH_PROCESSES = 600


class Entry(msgspec.Struct, array_like=True, gc=False):
    stamp: Stamp
    digest: bytes = b""  # Empty if the bytes were not read.
    document: Document | None = None  # None for an attachment.


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]


def read_entry(root: str, path: str, stamp: Stamp, known_digest: bytes) -> Entry | None:
    """None if the file has gone. Bytes that have the known digest are not parsed, and give no document."""
    if not is_parsed(path):
        return Entry(stamp)
    if stamp == OFFLOADED or stamp[0] > MAX_FILE_BYTES:
        return Entry(stamp, b"", Document(problem="offloaded" if stamp == OFFLOADED else "too_large"))
    try:
        with open(f"{root}/{path}", "rb", buffering=0) as file:
            data = file.readall()
    except OSError as error:
        if not os.path.lexists(f"{root}/{path}"):
            return None
        return Entry(stamp, b"", Document(problem="unreadable", problem_detail=error.strerror or ""))
    digest = digest_of(data)
    return Entry(stamp, digest, None if digest == known_digest else parse(path, data))


def _read_batch(root: str, jobs: list[Job]) -> list[Entry | None]:
    return [read_entry(root, *job) for job in jobs]


def _packed_batch(root: str, jobs: list[Job]) -> bytes:
    return msgspec.msgpack.encode(_read_batch(root, jobs))


def _ignore_interrupts() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _batches_in_parallel(root: str, batches: list[list[Job]], cores: int) -> Iterator[list[Entry | None]]:
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial
    from multiprocessing import get_context

    decoder = msgspec.msgpack.Decoder(list[Entry | None])
    pool = ProcessPoolExecutor(cores, get_context("fork"), _ignore_interrupts)
    try:
        yield from map(decoder.decode, pool.map(partial(_packed_batch, root), batches))
    finally:
        pool.shutdown(cancel_futures=True)


def read_entries(root: Path, jobs: list[Job], progress: Progress | None) -> Iterator[tuple[str, Entry | None]]:
    batches = [jobs[at : at + _BATCH] for at in range(0, len(jobs), _BATCH)]
    cores = min(os.cpu_count() or 1, 8)
    # Only a fork starts fast enough to pay, and it is safe only on Linux and with no other thread.
    if len(jobs) >= _WORTH_PROCESSES and cores > 1 and sys.platform == "linux" and threading.active_count() == 1:
        results = _batches_in_parallel(str(root), batches, cores)
    else:
        results = (_read_batch(str(root), batch) for batch in batches)
    done = 0
    for batch, entries in zip(batches, results, strict=True):
        yield from zip((job[0] for job in batch), entries, strict=True)
        done += len(batch)
        if progress:
            progress(done, len(jobs))
