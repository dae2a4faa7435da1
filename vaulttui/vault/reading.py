"""From a listed file to its entry in the model, on every core when there are many."""

import contextlib
import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from vaulttui.syntax.document import MAX_FILE_BYTES, is_parsed, parse
from vaulttui.syntax.facts import Document
from vaulttui.vault.scan import OFFLOADED, Stamp

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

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
        digest = digest_of(data)
        return Entry(stamp, digest, None if digest == known_digest else parse(path, data))
    except (FileNotFoundError, NotADirectoryError):
        if not os.path.islink(f"{root}/{path}"):
            return None
        reason = "it is a symbolic link to nothing"
    except OSError as error:
        reason = error.strerror or ""
    except MemoryError:
        reason = "not enough memory"
    return Entry(stamp, b"", Document(problem="unreadable", problem_detail=reason))


def _read_batch(root: str, jobs: list[Job]) -> list[Entry | None]:
    return [read_entry(root, *job) for job in jobs]


def _work(root: str, batches: list[list[Job]], outlet: "Connection", inlets: "list[Connection]") -> None:
    for inlet in inlets:
        inlet.close()  # So that a worker whose parent is killed fails to send, and ends.
    with contextlib.suppress(BaseException):  # The parent reads what is not sent, and reports any error.
        for batch in batches:
            outlet.send_bytes(msgspec.msgpack.encode(_read_batch(root, batch)))


def _batches_in_parallel(root: str, batches: list[list[Job]], cores: int) -> Iterator[list[Entry | None]]:
    """A pool would need semaphores and threads, which a sandbox or a memory limit can deny. Pipes need neither."""
    from multiprocessing import get_context

    context, decoder = get_context("fork"), msgspec.msgpack.Decoder(list[Entry | None])
    inlets: list[Connection] = []
    workers = []
    try:
        with contextlib.suppress(OSError):
            for core in range(cores):
                inlet, outlet = context.Pipe()
                inlets.append(inlet)
                with outlet:
                    worker = context.Process(target=_work, args=(root, batches[core::cores], outlet, inlets))
                    worker.start()
                workers.append(worker)
        for number, batch in enumerate(batches):
            try:
                packed = inlets[number % cores].recv_bytes()
            except (IndexError, EOFError, OSError):  # Its worker never started, or died.
                yield _read_batch(root, batch)
            else:
                yield decoder.decode(packed)
    finally:
        for worker in workers:
            worker.kill()
            worker.join()
        for inlet in inlets:
            inlet.close()


def _cores() -> int:
    # Only a fork starts fast enough to pay, and it is safe only on Linux and with no other thread.
    return min(len(os.sched_getaffinity(0)), 8) if sys.platform == "linux" and threading.active_count() == 1 else 1


def read_entries(root: Path, jobs: list[Job], progress: Progress | None) -> Iterator[tuple[str, Entry | None]]:
    batches = [jobs[at : at + _BATCH] for at in range(0, len(jobs), _BATCH)]
    if len(jobs) >= _WORTH_PROCESSES and (cores := _cores()) > 1:
        results = _batches_in_parallel(str(root), batches, cores)
    else:
        results = (_read_batch(str(root), batch) for batch in batches)
    done = 0
    for batch, entries in zip(batches, results, strict=True):
        yield from zip((job[0] for job in batch), entries, strict=True)
        done += len(batch)
        if progress:
            progress(done, len(jobs))
