"""Define the journal of one operation, and read and write its file.

A journal is three lines and then the images: `vaulttui-journal VERSION SHA256`, the header as JSON, the body as JSON.
An image is a file's bytes before the operation, or after it. Going `forward` leads to the after images.
"""

import hashlib
import json
import time
from base64 import b64decode, b64encode
from typing import Any, NamedTuple

import msgspec

from vaulttui.common.translation import tr
from vaulttui.storage.change_set import Change
from vaulttui.storage.clock import Moment
from vaulttui.storage.file_stamp import FileStamp
from vaulttui.storage.paths import in_state_folder
from vaulttui.storage.plan import Plan
from vaulttui.storage.undo_hints import UndoHints

VERSION = 2
WHOLE_VERSION = 1  # The format of a journal with no reduced file, and so of every pending one.
_MAGIC = b"vaulttui-journal"


def timestamp(nanoseconds: int) -> str:
    """Write a time in ISO 8601, in UTC, to the millisecond."""
    seconds, rest = divmod(nanoseconds, 10**9)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{rest // 10**6:03}Z"


class Header(msgspec.Struct, kw_only=True, rename="camel"):
    """Hold what a listing needs of a journal. `files` and `deleted` are counts."""

    operation_id: str
    title: str
    started_at: str
    started_ns: int
    machine: str = ""
    files: int = 0
    deleted: int = 0
    undoes: str | None = None
    foreign: bool = False  # Written by obsidian-mcp-router, so the after images are not known.
    order_ns: int | None = None  # Its place in the history. Without one, `started_ns` stands for it.

    @property
    def moment(self) -> Moment:
        """Give the operation's place in time, by which the history is ordered."""
        return Moment(self.order_ns or self.started_ns, self.started_ns)


class ChangedValue(msgspec.Struct, omit_defaults=True):
    """Hold one changed stretch of a JSON file, as it is spelled there.

    Only a string has the fields that find it again.
    """

    start: int  # In the after image.
    before: str
    after: str
    setting: str = ""  # A hash of the keys that lead to it.
    indexes: list[int] = []  # Its place in each list on the way.
    equals: int = 1  # How many strings of that setting have its value.
    rank: int = 0  # Which of them it is.


class Reduction(msgspec.Struct, rename="camel"):
    """Hold all that a closed journal keeps of a file that may hold secrets."""

    after_sha256: str
    values: list[ChangedValue]


class JournalFile(msgspec.Struct, omit_defaults=True, rename="camel"):
    """Say what an operation does to one file.

    No `old` path creates it, and no `new` path deletes it. One with no images is only renamed.
    """

    old: str | None = None
    new: str | None = None
    before: bytes | None = None
    after: bytes | None = None
    mode: int | None = None
    stamp: FileStamp | None = None
    keep_mtime: bool = False
    head_sha256: str | None = None  # Of the first bytes of a file that is only renamed, if they were read.
    mtime_ns: int | None = None  # For a created file that is a deleted one coming back.
    attributes: dict[str, bytes] | None = None  # The extended ones of a deleted file, or of one coming back.
    reduction: Reduction | None = None  # With one, the stored images have the changed values alone.
    private_name: str | None = None  # Of a plugin's settings behind a symlink: the path that the plugin reads.

    @property
    def is_only_renamed(self) -> bool:
        """Tell whether the file is only moved, so that the journal has none of its bytes."""
        return self.before is None and self.after is None and self.old is not None and self.new is not None

    def under_private_name(self) -> "JournalFile":
        """Give the entry under the path that a plugin reads, if it is a plugin's settings behind a symlink.

        By that path, all who show or undo it know to keep its secrets. Any other entry is given as it is.
        """
        if self.private_name and self.old == self.new:
            return msgspec.structs.replace(self, old=self.private_name, new=self.private_name)
        return self

    def reversed(self) -> "JournalFile":
        """Give the entry for the opposite change, with old and new paths and bytes exchanged."""
        file = JournalFile(self.new, self.old, self.after, self.before, self.mode)
        if self.new is None and self.stamp:  # A deleted file comes back as it was.
            file.mtime_ns, file.attributes = self.stamp.mtime_ns, self.attributes
        return file


class RenamedFile(NamedTuple):
    """Identify a file that is only renamed, and so has no images in the journal."""

    old: str
    new: str
    stamp: FileStamp
    head_sha256: str | None

    def goal(self, forward: bool) -> str:
        """Give the path that the file is to end at: the new one if `forward`, and the old one for a rollback."""
        return self.new if forward else self.old


class PathImages(msgspec.Struct):
    """Hold the file that leaves one path and the file that comes to it, where the journal has their bytes."""

    leaving: JournalFile | None = None
    coming: JournalFile | None = None

    @property
    def before(self) -> bytes | None:
        """Give the bytes at this path before the operation, or None for no file."""
        if self.leaving is None:
            return None
        return self.leaving.before

    @property
    def after(self) -> bytes | None:
        """Give the bytes at this path after the operation, or None for no file."""
        if self.coming is None:
            return None
        return self.coming.after

    def arriving(self, forward: bool) -> JournalFile | None:
        """Give the entry of the file that this path gets when the operation is applied (`forward`) or rolled back."""
        if forward:
            return self.coming
        return self.leaving and self.leaving.reversed()

    def data(self, forward: bool) -> bytes | None:
        """Give this path's bytes after the operation if `forward`, and else before it. None is no file."""
        return self.after if forward else self.before


class Body(msgspec.Struct, rename="camel"):
    """Hold the files and the folders that an operation changes."""

    files: list[JournalFile]
    made_folders: dict[str, int] = {}  # Each with its mode.
    old_folders: dict[str, int] = {}
    undo_hints: UndoHints | None = None


class Journal:
    """Hold one operation, with its files indexed: `images` by path, and the `renamed_files`, which have none."""

    def __init__(self, header: Header, body: Body) -> None:
        self.header, self.body = header, body
        self.images: dict[str, PathImages] = {}
        self.renamed_files: list[RenamedFile] = []
        for file in body.files:
            if file.is_only_renamed and file.old and file.new and file.stamp:
                self.renamed_files.append(RenamedFile(file.old, file.new, file.stamp, file.head_sha256))
                continue
            if file.old:
                self.images.setdefault(file.old, PathImages()).leaving = file
            if file.new:
                self.images.setdefault(file.new, PathImages()).coming = file
        self.renamed_paths = {path for renamed in self.renamed_files for path in (renamed.old, renamed.new)}

    @property
    def paths(self) -> list[str]:
        """List the vault paths that the operation touches, sorted, less those in `.vaulttui/`."""
        return sorted(path for path in self.images.keys() | self.renamed_paths if not in_state_folder(path))

    @property
    def is_reduced(self) -> bool:
        """Tell whether any file is stored as its changed values alone, since it may hold secrets."""
        return any(file.reduction for file in self.body.files)

    def plan(self) -> Plan:
        """Give what the operation did, as a plan to show."""
        return _plan_of(self.header.title, self.body)


def _plan_of(title: str, body: Body) -> Plan:
    """Turn a journal's files and folders into a plan, so that its diff can be shown."""
    plan = Plan(title=title, new_folders=list(body.made_folders), old_folders=list(body.old_folders))
    for file in map(JournalFile.under_private_name, body.files):
        if file.old and file.new and file.old != file.new:
            plan.moves.append((file.old, file.new))
        if file.before != file.after:
            path = file.old or file.new or ""
            plan.changes.append(
                Change(
                    path, file.before, file.after, mode=file.mode, mtime_ns=file.mtime_ns, attributes=file.attributes
                )
            )
    return plan


class Unreadable(Exception):
    """Signal a journal that cannot be used. `state` says why: damaged, newer or closed."""

    def __init__(self, state: str, cause: str) -> None:
        super().__init__(cause)
        self.state = state


def json_line(value: object) -> bytes:
    """Encode a value as one line. It uses `json`, whose escapes can hold file names that are not UTF-8."""
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def encode_journal(journal: Journal) -> bytes:
    """Give the bytes of a journal's file, in the oldest format that can hold it."""
    images: list[bytes] = []
    body = msgspec.to_builtins(journal.body, builtin_types=[bytes])
    for file in body["files"]:
        for side in ("before", "after"):
            if side in file:
                images.append(file[side])
                file[side] = len(file[side])
        if "attributes" in file:
            file["attributes"] = {name: b64encode(value).decode() for name, value in file["attributes"].items()}
    parts = [json_line(msgspec.to_builtins(journal.header)), json_line(body), *images]
    checksum = hashlib.sha256()
    for part in parts:
        checksum.update(part)
    version = VERSION if journal.is_reduced else WHOLE_VERSION
    return b"".join([b"%s %d %s\n" % (_MAGIC, version, checksum.hexdigest().encode()), *parts])


def _checksum_in(line: bytes, version: int = VERSION) -> str:
    """Read the checksum from a journal's first line. Refuse a format that is newer than `version`."""
    words = line.split()
    magic, found, *_ = *words, b"", b""
    if magic != _MAGIC or not found.isdigit():
        raise ValueError(tr("it does not start as a journal does"))
    if int(found) > version:
        raise Unreadable(
            "newer",
            tr("it has format {found}, and this vaulttui reads format {version}", found=int(found), version=version),
        )
    return words[-1].decode()


def read_header(file: str) -> Header:
    """Read only a journal's header. That is quick, since the images are neither read nor checked."""
    try:
        with open(file, "rb") as stream:
            _checksum_in(stream.readline(200))
            return msgspec.convert(json.loads(stream.readline()), Header)
    except (OSError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise Unreadable("damaged", str(error)) from None


def may_have_whole_settings(file: str) -> bool:
    """Tell whether a journal may hold whole copies of a plugin's settings, by its first three lines alone."""
    with open(file, "rb") as stream:
        first, _, body = (stream.readline() for _ in range(3))
    return first.startswith(b"%s %d " % (_MAGIC, WHOLE_VERSION)) and b".obsidian/" in body.lower()


def read_journal(file: str, operation_id: str, newest_version: int = VERSION) -> Journal:
    """Read a whole journal. Raise `Unreadable` if its checksum, its format or its id is wrong."""
    try:
        with open(file, "rb") as stream:
            checksum = _checksum_in(stream.readline(200), newest_version)
            start = stream.tell()
            if hashlib.file_digest(stream, "sha256").hexdigest() != checksum:
                raise ValueError(tr("its checksum does not match"))
            stream.seek(start)
            header = msgspec.convert(json.loads(stream.readline()), Header)
            body: Any = json.loads(stream.readline())
            for entry in body["files"]:
                entry |= {side: stream.read(entry[side]) for side in ("before", "after") if side in entry}
                if "attributes" in entry:
                    encoded = msgspec.convert(entry["attributes"], dict[str, str])
                    entry["attributes"] = {name: b64decode(value) for name, value in encoded.items()}
        if header.operation_id != operation_id:
            raise ValueError(tr("it is filed as {id}, but is {other}", id=operation_id, other=header.operation_id))
        return Journal(header, msgspec.convert(body, Body, builtin_types=[bytes]))
    except (OSError, ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        raise Unreadable("damaged", str(error)) from None
