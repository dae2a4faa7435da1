"""Applies one plan: journal, stage, swap, check, reinstate, close; and rolls it back if any of that fails."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from vaulttui.common.errors import cause_of
from vaulttui.common.translation import tr
from vaulttui.storage import disk
from vaulttui.storage.clock import Moment
from vaulttui.storage.disk import PART
from vaulttui.storage.file_stamp import file_stamp
from vaulttui.storage.journal.closing import close_journal
from vaulttui.storage.journal.format import Journal, encode_journal
from vaulttui.storage.journal.loose_files import Slots
from vaulttui.storage.journal.originals import Originals
from vaulttui.storage.journal.prepare import Preparation
from vaulttui.storage.journal.renames import Transfer
from vaulttui.storage.journal.restore import (
    Restoration,
    ending_of,
    finish_restoration,
    left_status,
    name_parted,
    name_salvage,
    restore,
)
from vaulttui.storage.journal.state_folder import FILES, JOURNALS, State, new_operation_id
from vaulttui.storage.outcome import Outcome, PathResult
from vaulttui.storage.paths import STATE_FOLDER
from vaulttui.storage.plan import Plan
from vaulttui.storage.warnings import list_some

WriteProgress = Callable[[int, int], None]  # Called with the steps done, and their total.


class ConcurrentEdit(Exception):
    pass


def _stop_signals() -> list[int]:
    """Those that this thread can handle."""
    if threading.current_thread() is not threading.main_thread():
        return []
    return [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Note Ctrl-C and its kin instead of stopping at once, so that work ends between two steps."""
    received: list[int] = []
    previous = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in _stop_signals()
        if signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def journal_draft_name(machine: str) -> str:
    """While an operation's folder holds this, the vault is untouched and all in the folder is ours to remove."""
    return f"journal-{machine}{PART}"


def discard_staging(folder: str, draft_name: str) -> None:
    """The draft goes last, since it is what marks the rest as ours to remove."""
    for name in sorted(disk.names_in(folder), key=lambda name: name == draft_name):
        os.unlink(f"{folder}/{name}")
    os.rmdir(folder)


def not_started(plan: Plan, error: BaseException, path: str | None, operation_id: str) -> Outcome:
    """The outcome of a plan that failed before it touched any file."""
    reason = _reason(error, path)
    return Outcome(
        operation_id=operation_id,
        ok=False,
        recorded=False,
        outcome="rolled-back",
        message=tr("{reason} No file was changed.", reason=reason),
        error=reason,
        failed_path=path,
        interrupted=isinstance(error, KeyboardInterrupt),
        paths=[],
        report=plan.report,
    )


def _reason(error: BaseException, path: str | None) -> str:
    if isinstance(error, KeyboardInterrupt):
        return tr("Interrupted.")
    if isinstance(error, OSError):
        if file := path or error.filename:
            return tr("Cannot write {path}: {cause}.", path=file, cause=cause_of(error))
        return tr("Cannot write the journal: {cause}.", cause=cause_of(error))
    if isinstance(error, ConcurrentEdit):
        return tr("Another program changed {path} meanwhile.", path=path)
    return str(error)


def apply(state: State, plan: Plan, latest: Moment, progress: WriteProgress | None) -> Outcome:
    """The caller holds the lock. `latest` is the moment of the newest operation in the history."""
    preparation = Preparation(state, plan, new_operation_id())
    try:
        journal = preparation.journal(latest)
    except OSError as error:
        return not_started(plan, error, preparation.current, preparation.id)
    with deferred_signals() as signals:
        return Application(preparation, journal, signals).run(progress)


class Application:
    def __init__(self, preparation: Preparation, journal: Journal, signals: list[int]) -> None:
        self.preparation, self.journal, self.signals = preparation, journal, signals
        self.plan, self.id, self.base = preparation.plan, preparation.id, preparation.state.base
        self.slots = Slots(preparation.state, journal)
        # The paths that get other bytes, each with whether a file is there now.
        self.puts = {
            path: image.leaving is not None for path, image in journal.images.items() if image.before != image.after
        }
        self.attempted: set[str] = set()
        self.current: str | None = None
        self.transfer = Transfer(self.slots, {carry: carry.old for carry in journal.carries})
        self.originals = Originals(self.transfer, forward=True)

    def run(self, progress: WriteProgress | None) -> Outcome:
        draft_name = journal_draft_name(self.journal.header.machine)
        try:
            self._stage(f"{self.slots.folder}/{draft_name}")
        except (OSError, KeyboardInterrupt) as error:
            with suppress(OSError):
                discard_staging(self.slots.folder, draft_name)
            return not_started(self.plan, error, self.current, self.id)
        transfer = self.transfer
        try:
            disk.sync([self.slots.folder, self.base + JOURNALS])
            self._swap(transfer, progress)
            self.originals.reinstate()
        except (OSError, ConcurrentEdit, KeyboardInterrupt) as error:
            return self._roll_back(transfer, error)
        except BaseException as error:
            self._roll_back(transfer, error)
            raise
        outcome = Outcome(
            operation_id=self.id,
            outcome="applied",
            message=tr(
                "{title}: {count:,} file changed.|{title}: {count:,} files changed.",
                title=self.plan.title,
                count=self.journal.header.files,
            ),
            touched=self.journal.paths,
            report=self.plan.report,
        )
        name_parted(outcome, self.originals.parted)
        if self.originals.parted:
            with suppress(OSError):  # A later write sorts what is left.
                self.slots.sweep(remove_copies=False)
        close_journal(self.slots, outcome, "applied")
        name_salvage(outcome, self.slots)
        return outcome

    def _stop_if_asked(self) -> None:
        if self.signals:
            raise KeyboardInterrupt

    def _stage(self, draft: str) -> None:
        """The journal takes its name last, so a pending one always has whole staged files."""
        disk.make_staging_folder(self.slots.folder)
        disk.write(draft, b"", 0o600)
        staged = [draft]
        for path in self.puts:
            if (file := self.journal.images[path].coming) and file.after is not None:
                self.current, slot = path, self.slots.file_for(path)
                self._stop_if_asked()
                if file.old or not self.slots.revive(path, file.after):
                    disk.write(slot, file.after, file.mode)
                disk.restore_metadata(slot, file.mtime_ns, file.attributes)
                if file.old:
                    status = self.preparation.statuses[file.old]
                    disk.inherit(slot, self.base + file.old, status)
                    if file.keep_mtime:
                        os.utime(slot, ns=(status.st_atime_ns, status.st_mtime_ns))
                staged.append(slot)
        self.current = None
        for file in self.journal.body.files:
            if text := self.preparation.links.get(file.old or ""):
                os.symlink(text, f"{self.base}{file.old}")
                file.stamp = file_stamp(os.lstat(f"{self.base}{file.old}"))
        disk.write(draft, encode_journal(self.journal), exists=True)
        started = self.journal.header.started_ns
        with suppress(OSError):  # Its age is read from this time, and a network disk has a clock of its own.
            os.utime(draft, ns=(started, started))
        disk.sync([*staged, self.base + FILES, self.base + STATE_FOLDER, self.base])
        self._stop_if_asked()
        disk.patiently(os.rename, draft, f"{self.base}{JOURNALS}/{self.id}")

    def _swap(self, transfer: Transfer, progress: WriteProgress | None) -> None:
        actions = list(transfer.actions(self.puts, self.journal.carries, forward=True))
        for done, action in enumerate(actions, 1):
            self.current = path = action.path
            self._stop_if_asked()
            displaces = action.is_image and self.puts[path]
            # Catching an edit before the swap keeps our bytes out of the editor's way altogether.
            if displaces and not self._has_planned_stamp(path):
                self._check_unedited(self.base + path, path)
            if action.is_image:
                self.attempted.add(path)
            try:
                action.run()
            except (FileExistsError, FileNotFoundError) as error:
                if disk.is_for_its_length(error, self.base + path):
                    raise OSError(tr("its path is longer than Windows allows, unless long paths are on")) from error
                raise ConcurrentEdit from error
            if displaces:
                self._check_unedited(self.slots.file_for(path), path)
            if progress:
                progress(done, len(actions))
        self.current = None
        transfer.remove_folders(forward=True)
        transfer.make_folders(forward=True)
        transfer.sync_folders()
        for path, displaced in self.puts.items():  # A program that had the file open may have written since.
            if displaced:
                self._check_unedited(self.slots.file_for(path), path)
        self.current = None
        self._stop_if_asked()

    def _has_planned_stamp(self, path: str) -> bool:
        status, leaving = disk.status_of(self.base + path), self.journal.images[path].leaving
        return status is not None and leaving is not None and file_stamp(status) == leaving.stamp

    def _check_unedited(self, file: str, path: str) -> None:
        self.current = path
        if disk.read(file) != self.journal.images[path].before:
            raise ConcurrentEdit

    def _plan_rollback(self, transfer: Transfer, raced: bool) -> Restoration:
        """`raced` says that another program's edit is what stopped the operation."""
        job = Restoration(forward=False)
        carried_to = set(transfer.places.values())
        asides: dict[str, str] = {}
        with suppress(OSError):
            asides = self.slots.asides()
        for path in self.puts:
            if path in self.attempted:
                try:
                    if path in asides:
                        self._put_back(asides[path], path)
                    present = None
                    if path not in carried_to and disk.is_file(self.base + path):
                        present = disk.read(self.base + path)
                    self._decide(job, path, present, raced)
                except OSError:
                    job.left[path] = "restore-failed"
            elif path not in carried_to and self.journal.images[path].coming:
                with suppress(OSError):
                    os.unlink(self.slots.file_for(path))  # On a full disk, this makes room.
        job.carries = [carry for carry, place in transfer.places.items() if place != carry.old]
        if raced:
            vacated = [carry.old for carry in job.carries if carry.old not in carried_to and carry.old not in job.puts]
            job.strangers = [path for path in vacated if os.path.isfile(self.base + path)]
        return job

    def _put_back(self, aside: str, path: str) -> None:
        try:
            disk.rename(aside, self.base + path)
        except FileExistsError:  # Another program found no note, and made one that may lack its text.
            self.slots.salvage(aside, path)

    def _roll_back(self, transfer: Transfer, error: BaseException) -> Outcome:
        job = self._plan_rollback(transfer, raced=isinstance(error, ConcurrentEdit))
        paths = restore(transfer, job, self.journal.paths)
        outcome = not_started(self.plan, error, self.current, self.id)
        outcome.recorded, outcome.paths, outcome.touched = True, paths, self.journal.paths
        outcome.journal_path = f"{JOURNALS}/{self.id}"
        if finish_restoration(transfer, outcome, job, complete=all(path.clean for path in paths)):
            close_journal(self.slots, outcome, "rolled-back")
        outcome.outcome = ending_of(paths)
        outcome.message = f"{outcome.error} {_aftermath(paths, self.id)}"
        return outcome

    def _decide(self, job: Restoration, path: str, present: bytes | None, raced: bool) -> None:
        image, slot = self.journal.images[path], self.slots.file_for(path)
        before, after, in_slot = image.before, image.after, disk.read(slot)
        if path in self.originals.touched:
            in_slot = None
        if present == before:
            return
        if present != after:
            job.attributions[path] = "observed"
            if (after is not None and in_slot == after) or not _holds_our_bytes(present, before, after):
                if after is None and in_slot is not None:  # Someone made a new file where we had deleted one.
                    self.slots.salvage(slot, path)
                return
            # If only an editor stopped us, it must not leave the vault half changed: its version becomes salvage.
            if not raced:
                job.left[path] = left_status(present is not None, before is not None)
                return
            job.attributions[path] = "unverified"
        job.puts[path] = present is not None
        if before is not None and in_slot is not None:
            job.displaced.add(path)


def _holds_our_bytes(present: bytes | None, before: bytes | None, after: bytes | None) -> bool:
    """Whether someone's edit was made on top of ours. An editor may well have saved over ours from an older copy."""
    if present is None or after is None:
        return False
    old, new, now = (set(data.splitlines()) for data in (before or b"", after, present))
    added = {line for line in new - old if line.strip()}
    if not added:
        grew_from_before = present.startswith(before or b"") and not after.startswith(before or b"")
        return not grew_from_before
    if len(added) < 100:  # A search for each also finds a line that was typed on, but is too slow for many.
        return any(line in present for line in added)
    return not added.isdisjoint(now)


def _aftermath(paths: list[PathResult], operation_id: str) -> str:
    if stuck := [path.path for path in paths if not path.clean]:
        return tr(
            "The rollback left {names} unrestored. Nothing is lost: run `vaulttui recover`.", names=list_some(stuck)
        )
    if any(path.attribution == "unverified" for path in paths):
        return tr(
            "It was rolled back, and an edit made meanwhile is kept: see `vaulttui salvage {id}`.", id=operation_id
        )
    return tr("It was rolled back, so none of its changes remain.")
