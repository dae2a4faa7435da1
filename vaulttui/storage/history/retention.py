"""What a write does for the history: it sorts loose files and prunes, without looking at every operation."""

import hashlib
import os
import time
from contextlib import suppress
from typing import Literal

import msgspec

from vaulttui.common.translation import tr
from vaulttui.storage import disk
from vaulttui.storage.clock import DAY_NS, Moment
from vaulttui.storage.history.operations import History
from vaulttui.storage.history.records import Record, Records
from vaulttui.storage.journal.apply import discard_staging, journal_draft_name
from vaulttui.storage.journal.closing import private_paths, reduce_record, unreduced_warning
from vaulttui.storage.journal.format import Unreadable, may_have_whole_settings, read_journal
from vaulttui.storage.journal.loose_files import Slots, is_kept
from vaulttui.storage.journal.state_folder import FILES, HISTORY, OPERATION_ID, State, private_folder
from vaulttui.storage.paths import STATE_FOLDER
from vaulttui.vault.scan.file_status import is_link

SETTLING_SECONDS = 60  # How long displaced files stay, for a program that still had one open.
_MARK = "newest-"


class Summary(msgspec.Struct, kw_only=True, rename="camel"):
    """What one write leaves for the next. It only saves time: without one that fits, everything is looked at."""

    version: Literal[2] = 2  # From 2 on, it also says that no record has a whole copy of a private file.
    newest: str
    size: int  # Of all the records.
    first_to_expire: str
    unswept: list[str]  # The operations whose displaced files are still there, oldest first.


class Housekeeping:
    """For one write, under the lock. It takes the summary away, so that a write which crashes leaves none."""

    def __init__(self, history: History) -> None:
        self._history, self._state, self._base = history, history.state, history.base
        self._records = Records(self._state)
        self._summary = self._take_summary()
        self._unswept: list[str] = []
        self._has_whole_copies = False
        self.warnings: list[str] = []

    def _take_summary(self) -> Summary | None:
        folder, fitting, summary = self._base + STATE_FOLDER, _mark_prefix(self._records.names), None
        for name in disk.names_in(folder):
            if name.startswith(fitting):
                with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
                    summary = msgspec.json.decode(disk.read(f"{folder}/{name}") or b"", type=Summary)
            if name.startswith(_MARK):
                with suppress(OSError):
                    os.unlink(f"{folder}/{name}")
        if summary and self._records.file_of(summary.newest) and self._records.file_of(summary.first_to_expire):
            return summary
        return None

    def latest_moment(self) -> Moment:
        if self._summary:
            return self._records.read(self._summary.newest).header.moment
        return self._records.latest_moment()

    def sweep(self) -> None:
        """Remove settled operations' displaced files, and what was staged for no journal."""
        if not self._summary:
            self._reduce(self._records.files)
        waiting = self._summary.unswept if self._summary else self._list_unswept()
        for at, name in enumerate(waiting):
            if not (record := self._records.file_of(name)):
                continue
            try:
                if not _has_settled(self._folder_of(name)):
                    self._unswept += waiting[at:]
                    return
                self._sweep(name, record)
            except (Unreadable, FileNotFoundError):
                continue
            except OSError:  # The next write tries again.
                self._unswept.append(name)

    def _reduce(self, records: dict[str, str]) -> None:
        failures = reduce_records(self._state, records, self.warnings)
        self._has_whole_copies = self._has_whole_copies or bool(failures)

    def _folder_of(self, name: str) -> str:
        return f"{self._base}{FILES}/{name}"

    def _list_unswept(self) -> list[str]:
        draft_name = journal_draft_name(self._state.machine)
        times = {}
        for name in filter(OPERATION_ID.fullmatch, disk.names_in(self._base + FILES)):
            folder = self._folder_of(name)
            if is_link(folder):
                continue
            with suppress(OSError):
                loose = disk.names_in(folder)
                if not self._records.file_of(name):
                    if draft_name in loose:
                        discard_staging(folder, draft_name)
                elif not all(map(is_kept, loose)):
                    times[name] = os.stat(folder).st_mtime_ns
        return sorted(times, key=times.__getitem__)

    def _sweep(self, name: str, record: str) -> None:
        slots = Slots(self._state, read_journal(record, name))
        if is_link(slots.folder):
            return
        slots.sweep(remove_copies=True)
        self.warnings += [_late_write_warning(path, name) for path in slots.salvaged]
        if not disk.names_in(slots.folder):
            os.rmdir(slots.folder)

    def prune_after(self, operation_id: str, days: int, megabytes: int) -> None:
        """Remove what may go by itself, now that this operation has been tried, and leave a summary."""
        names = [f"{operation_id}.{ending}" for ending in ("applied", "rolled-back")]
        added = [name for name in names if os.path.exists(f"{self._base}{HISTORY}/{name}")]
        records = Records(self._state, sorted(self._records.names + added))
        if os.path.isdir(self._folder_of(operation_id)):
            self._unswept.append(operation_id)
        summary = None
        if added:
            summary = self._summary_within_limits(records, operation_id, days, megabytes)
        if summary is None:
            if _may_have_expired(self._history, records, days, megabytes):
                expired = set(self._history.expired(days, megabytes, on_request=False))
                self._history.remove(sorted(expired))
                records = Records(self._state, [name for name in records.names if name.split(".")[0] not in expired])
            if not added:
                return
            summary = self._new_summary(records, operation_id)
        self._reduce({operation_id: records.file_of(operation_id)})
        if self._has_whole_copies:  # With no summary, the next write looks for them.
            return
        mark = _mark_prefix(records.names) + operation_id
        disk.write(f"{self._base}{STATE_FOLDER}/{mark}", msgspec.json.encode(summary))

    def _summary_within_limits(self, records: Records, newest: str, days: int, megabytes: int) -> Summary | None:
        """The last one with this operation added, if it shows that nothing can have expired."""
        if not self._summary:
            return None
        statuses = {name: records.status(name) for name in (self._summary.first_to_expire, newest)}
        first = min(statuses, key=lambda name: statuses[name].st_mtime_ns)
        size = self._summary.size + statuses[newest].st_size
        if size > megabytes << 20 or statuses[first].st_mtime_ns <= time.time_ns() - days * DAY_NS:
            return None
        return Summary(newest=newest, size=size, first_to_expire=first, unswept=self._unswept)

    def _new_summary(self, records: Records, newest: str) -> Summary:
        statuses = {name: records.status(name) for name in records.files}
        by_age = sorted(statuses, key=lambda name: statuses[name].st_mtime_ns)
        unswept = set(self._unswept)
        may_go = (name for name in by_age if name in unswept or not _stays(self._history, records.read(name)))
        size = sum(status.st_size for status in statuses.values())
        return Summary(newest=newest, size=size, first_to_expire=next(may_go, newest), unswept=self._unswept)


def reduce_records(state: State, records: dict[str, str], warnings: list[str]) -> list[str]:
    """Reduce the whole copies of private files that an earlier release or a full disk left in these records.

    Return the operations for which that failed. `warnings` is told of those, and of any salvage that is found.
    """
    failures = []
    for name, record in records.items():
        try:
            if not may_have_whole_settings(record):
                continue
            slots = Slots(state, read_journal(record, name))
        except (OSError, Unreadable):
            continue
        if not (paths := private_paths(slots.journal)) or is_link(slots.folder):
            continue
        try:
            reduce_record(slots, record, os.stat(record).st_mtime_ns)
        except OSError as error:
            failures.append(name)
            warnings.append(unreduced_warning(paths, error))
        warnings += [_late_write_warning(path, name) for path in slots.salvaged]
        with suppress(OSError):
            os.rmdir(slots.folder)
    return failures


def _mark_prefix(record_names: list[str]) -> str:
    fingerprint = hashlib.sha256(os.fsencode("".join(record_names))).hexdigest()
    return f"{_MARK}{fingerprint[:16]}-"


def _stays(history: History, record: Record) -> bool:
    """Whether only a request removes it, for the files that it keeps."""
    if record.header.deleted or record.ending == "dismissed":
        return True
    return bool(history.loose_files(record.operation_id) or disk.names_in(private_folder(record.operation_id)))


def _may_have_expired(history: History, records: Records, days: int, megabytes: int) -> bool:
    """It reads only the headers of old records, which is much quicker than putting the history in order."""
    now = time.time_ns()
    cutoff = now - days * DAY_NS
    statuses = {name: records.status(name) for name in records.files}
    if sum(status.st_size for status in statuses.values()) > megabytes << 20:
        return True
    for record in (records.read(name) for name, status in statuses.items() if status.st_mtime_ns <= cutoff):
        moment = record.header.moment
        only_looks_old = moment.clock_ns <= cutoff < moment.order_ns <= now
        if not (only_looks_old or _stays(history, record)):
            return True
    return False


def _has_settled(folder: str) -> bool:
    age = time.time_ns() - os.stat(folder).st_mtime_ns
    is_misdated = age < -DAY_NS  # It would otherwise wait for a wrong clock's date to come.
    return age >= SETTLING_SECONDS * 10**9 or is_misdated


def _late_write_warning(path: str, operation_id: str) -> str:
    return tr(
        "{path} was written to after it had been replaced. That text is kept: see `vaulttui salvage {id}`.",
        path=path,
        id=operation_id,
    )
