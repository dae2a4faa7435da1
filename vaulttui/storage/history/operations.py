"""The closed journals: listing them, their kept copies, and pruning."""

import os
import shutil
import time
from io import BytesIO
from typing import BinaryIO, Literal

import msgspec

from vaulttui.common.errors import Conflict, Exists, NotFound
from vaulttui.common.translation import phrase, tr
from vaulttui.storage import disk
from vaulttui.storage.clock import DAY_NS, believed_dates, believed_now
from vaulttui.storage.diff import is_binary
from vaulttui.storage.disk import PART
from vaulttui.storage.disk_errors import explain_disk_errors
from vaulttui.storage.history.records import Record, Records
from vaulttui.storage.journal.apply import discard_staging
from vaulttui.storage.journal.closing import remove_private_salvage
from vaulttui.storage.journal.format import Journal, Unreadable, read_journal
from vaulttui.storage.journal.loose_files import DELETED, LINK, ORIGINAL, PARKED, SALVAGE, Slots
from vaulttui.storage.journal.state_folder import FILES, State, check_operation_id, private_folder
from vaulttui.storage.paths import in_state_folder
from vaulttui.storage.recovery.pending import find_pending, open_journals
from vaulttui.storage.seal import digest


class Operation(msgspec.Struct, kw_only=True, rename="camel"):
    operation_id: str
    title: str
    started_at: str
    outcome: str  # applied, rolled-back or dismissed
    files: int
    deleted: int
    salvage: int
    undoes: str | None
    undone_by: str | None = None

    @property
    def can_undo(self) -> bool:
        return self.outcome == "applied" and not self.undone_by

    @property
    def keeps_copies(self) -> bool:
        return bool(self.deleted or self.salvage) or self.outcome == "dismissed"

    def reply(self) -> dict[str, object]:
        reply: dict[str, object] = msgspec.to_builtins(self)
        return reply


class Copy(msgspec.Struct, kw_only=True):
    """Bytes that would be gone if the history did not keep them. `file` holds them, unless the journal does."""

    path: str
    reason: Literal["salvage", "deleted"]
    size: int
    file: str | None = None
    image: bytes | None = None

    @property
    def is_big(self) -> bool:
        """Too big to show."""
        return self.size > 8 << 20

    def save_as(self, name: str) -> None:
        with explain_disk_errors(phrase("Cannot save {name}: {cause}."), name=name):
            try:
                with open(name, "xb") as goal, self._open() as source:
                    shutil.copyfileobj(source, goal)
            except FileExistsError:
                raise Exists(tr("{path} already exists.", path=name), tr("Choose a new name.")) from None

    def _open(self) -> BinaryIO:
        if self.is_big and self.file:
            return open(self.file, "rb")
        return BytesIO(self.read())

    def read(self) -> bytes:
        if not self.file:
            return self.image or b""
        if os.path.islink(self.file):
            return os.fsencode(os.readlink(self.file))
        return disk.read(self.file) or b""

    def reply(self) -> dict[str, object]:
        reply: dict[str, object] = {"path": self.path, "reason": self.reason, "size": self.size, "file": self.file}
        if not self.is_big:
            data = self.read()
            reply |= {"contentSha256": digest(data), "content": data.decode("utf-8", "surrogateescape")}
        return reply

    @property
    def is_text(self) -> bool:
        """Tell whether it can be printed: it is neither big nor binary."""
        return not self.is_big and not is_binary(self.read())


class History:
    def __init__(self, state: State) -> None:
        self.state, self.base = state, state.base

    def loose_files(self, operation_id: str) -> list[str]:
        return disk.names_in(f"{self.base}{FILES}/{operation_id}")

    def operations(self) -> list[Operation]:
        """Newest first."""
        return self._operations(Records(self.state).oldest_first())

    def _operations(self, oldest_first: list[Record]) -> list[Operation]:
        """Newest first."""
        with_files = set(disk.names_in(self.base + FILES))
        with_private_files = set(disk.names_in(private_folder()))
        undone: dict[str, str] = {}
        operations = []
        for record in reversed(oldest_first):
            name, header = record.operation_id, record.header
            loose = self.loose_files(name) if name in with_files else []
            if name in with_private_files:
                loose += disk.names_in(private_folder(name))
            operation = Operation(
                operation_id=name,
                title=header.title,
                started_at=header.started_at,
                outcome=record.ending,
                files=header.files,
                deleted=header.deleted,
                salvage=len([entry for entry in loose if SALVAGE in entry or PARKED in entry]),
                undoes=header.undoes,
                undone_by=undone.get(name),
            )
            if operation.undoes and operation.can_undo:
                undone.setdefault(operation.undoes, name)
            operations.append(operation)
        return operations

    def journal(self, operation_id: str) -> Journal:
        """Read a closed journal or a pending one, as it is stored."""
        check_operation_id(operation_id)
        if file := Records(self.state).files.get(operation_id):
            try:
                return read_journal(file, operation_id)
            except Unreadable as error:
                raise Conflict(
                    tr("The journal {path} cannot be used: {cause}.", path=file, cause=error), tr("Look at it by hand.")
                ) from None
        if operation_id not in open_journals(self.state):
            raise NotFound(tr("There is no operation {id}.", id=operation_id), tr("`vaulttui history` lists them."))
        pending = find_pending(self.state, operation_id)
        if pending.journal is None:
            raise Conflict(pending.problem, tr("Look at it by hand."))
        return pending.journal

    def copies(self, operation_id: str) -> list[Copy]:
        journal = self.journal(operation_id)
        copies = self._loose_copies(journal)
        records = Records(self.state)
        ending = records.read(operation_id).ending if operation_id in records.files else "pending"
        if ending != "rolled-back":
            copies += _image_copies(journal, is_dismissed=ending == "dismissed")
        return sorted(copies, key=lambda copy: copy.path)

    def _loose_copies(self, journal: Journal) -> list[Copy]:
        slots = Slots(self.state, journal)
        copies = []
        for file, path, suffix in slots.listing() + slots.listing(private_folder(slots.id)):
            if file.endswith(PART) or suffix == LINK or (path and in_state_folder(path)):
                continue
            if file.endswith(ORIGINAL) and journal.images and b'"salvage"' not in (disk.read(file) or b""):
                continue
            if suffix.startswith(SALVAGE) or not slots.is_copy(file, path or ""):
                reason: Literal["salvage", "deleted"] = "deleted" if suffix == DELETED else "salvage"
                name = path or os.path.basename(file)
                copies.append(Copy(path=name, reason=reason, size=os.lstat(file).st_size, file=file))
        return copies

    def expired(self, days: int, megabytes: int, *, on_request: bool) -> list[str]:
        """The operations past either limit, newest first.

        Unless it is `on_request`, the newest is spared, as are those that keep deleted files or salvage, and a leap of
        the clock does not count at once.
        """
        records = Records(self.state).oldest_first()
        statuses = {record.operation_id: os.lstat(record.file) for record in records}
        now = time.time_ns()
        clocks = [record.header.started_ns for record in records]
        dates = believed_dates(clocks, [status.st_mtime_ns for status in statuses.values()], now)
        if not on_request:
            now = believed_now(clocks, now, days)
        too_old = {name for name, date in zip(statuses, dates, strict=True) if date <= now - days * DAY_NS}
        expired, room = [], megabytes << 20
        for at, operation in enumerate(self._operations(records)):
            name = operation.operation_id
            loose = self.loose_files(name)
            # Loose files that are not sorted yet may turn out to be salvage.
            if not on_request and (operation.keeps_copies or loose):
                continue
            room -= statuses[name].st_size
            room -= sum(os.lstat(f"{self.base}{FILES}/{name}/{entry}").st_size for entry in loose)
            is_spared = at == 0 and not on_request
            if (room < 0 or name in too_old) and not is_spared:
                expired.append(name)
        return expired

    def remove(self, operation_ids: list[str]) -> None:
        if not operation_ids:
            return
        records = Records(self.state).files
        for name in operation_ids:
            if name not in records:
                continue
            folder = f"{FILES}/{name}"
            self.state.check_folder(folder)
            if os.path.isdir(self.base + folder):
                discard_staging(self.base + folder, "")
            remove_private_salvage(name)
            os.unlink(records[name])


def _image_copies(journal: Journal, *, is_dismissed: bool) -> list[Copy]:
    copies = []
    for file in journal.body.files:
        if not file.old or file.before is None or file.reduction:
            continue
        if file.new is None:
            copies.append(Copy(path=file.old, reason="deleted", size=len(file.before), image=file.before))
        elif is_dismissed:  # It cannot be undone, so this is the way to any of its before images.
            copies.append(Copy(path=file.old, reason="salvage", size=len(file.before), image=file.before))
    return copies
