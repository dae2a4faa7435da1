"""Parsing files while they are being written, on the cores that the writing leaves idle."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import msgspec

from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.vault.scan.forks import can_fork, in_forks
from vaulttui.vault.scan.listing import Stamp
from vaulttui.vault.scan.loader import RISKY_BYTES, WORTH_FORKS, Entry, digest_of, load_parser
from vaulttui.vault.scan.pipes import usable_cores

_NO_STAMP: Stamp = (-3, 0, 0, 0)  # No file has it, so each is still read, and must have the digest.


@contextmanager
def parsing_ahead(contents: Mapping[str, bytes]) -> Iterator[Callable[[], dict[str, Entry]]]:
    """Gives a function that waits for the entries. Any may be missing, and all are where it would not pay."""
    paths = [path for path, data in contents.items() if is_parsed(path) and len(data) <= RISKY_BYTES]
    cores = usable_cores()
    if cores == 1 or len(paths) < WORTH_FORKS or not can_fork():
        yield dict
        return
    parse = load_parser()

    def packed(share: list[str]) -> bytes:
        """One message for a whole share, since nobody empties the pipe until the writing has ended."""
        entries = {path: Entry(_NO_STAMP, digest_of(contents[path]), parse(path, contents[path])) for path in share}
        return msgspec.msgpack.encode(entries)

    def collect() -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for message in messages:
            if isinstance(message, bytes):
                entries |= msgspec.msgpack.decode(message, type=dict[str, Entry])
        return entries

    with in_forks(packed, [paths[number::cores] for number in range(cores)], cores) as messages:
        yield collect
