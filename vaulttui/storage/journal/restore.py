"""Takes files to one side of a journal as far as it can: one failure does not stop the rest."""

import errno
from collections.abc import Collection

import msgspec

from vaulttui.common.errors import cause_of
from vaulttui.common.translation import tr
from vaulttui.storage import disk
from vaulttui.storage.disk import PART
from vaulttui.storage.journal.closing import mark_unsafe
from vaulttui.storage.journal.format import Carry
from vaulttui.storage.journal.loose_files import Slots
from vaulttui.storage.journal.originals import Originals
from vaulttui.storage.journal.renames import Transfer
from vaulttui.storage.outcome import Attribution, Ending, Outcome, PathResult, Status
from vaulttui.storage.paths import in_state_folder
from vaulttui.storage.warnings import list_some


class Restoration(msgspec.Struct):
    """What was decided for each path. One that is named nowhere is already as it should be."""

    forward: bool
    puts: dict[str, bool] = {}  # The paths to give their image, each with whether a file is there.
    displaced: set[str] = set()  # Of those, the ones that get back the file in their slot, whatever it holds.
    carries: list[Carry] = []
    strangers: list[str] = []  # Files in the way of a carried one, to be salvaged.
    left: dict[str, Status] = {}
    attributions: dict[str, Attribution] = {}


def left_status(is_there: bool, belongs_there: bool) -> Status:
    if not is_there:
        return "left-deleted"
    if belongs_there:
        return "left-modified"
    return "left-created"


def restore(transfer: Transfer, job: Restoration, paths: list[str]) -> list[PathResult]:
    errors = _carry_out(transfer, job)
    statuses = _statuses(transfer, job, errors)
    shown = {*paths, *(path for path in statuses if path in errors or not in_state_folder(path))}
    return [
        PathResult(path, statuses.get(path, "already-clean"), job.attributions.get(path, "ours"), errors.get(path, ""))
        for path in sorted(shown)
    ]


def _carry_out(transfer: Transfer, job: Restoration) -> dict[str, str]:
    """Gives the cause of each failure, by its path."""
    errors: dict[str, str] = {}
    for path in job.strangers:
        try:
            transfer.slots.salvage(transfer.base + path, path)
        except OSError as error:
            errors[path] = _cause(error)
    for path in job.puts:
        try:
            if path not in job.displaced:
                _ready_slot(transfer.slots, path, job.forward)
        except OSError as error:
            errors[path] = _cause(error)
    ready = {path: is_there for path, is_there in job.puts.items() if path not in errors}
    for action in transfer.actions(ready, job.carries, job.forward):
        try:
            action.run()
        except OSError as error:
            errors[action.path] = _cause(error)
    return errors


def _cause(error: OSError) -> str:
    if error.errno == errno.EEXIST:
        return tr("its name is taken")
    return cause_of(error)


def _statuses(transfer: Transfer, job: Restoration, errors: dict[str, str]) -> dict[str, Status]:
    statuses, forward = dict(job.left), job.forward
    for path in job.puts:
        if path in errors:
            statuses[path] = "restore-failed"
        elif transfer.journal.images[path].data(forward) is None:
            statuses[path] = "removed"
        else:
            statuses[path] = "restored"
    for carry in job.carries:
        if transfer.places[carry] == carry.goal(forward):
            statuses[carry.goal(forward)] = "restored"
            statuses.setdefault(carry.goal(not forward), "removed")
        else:
            statuses[carry.goal(forward)] = "restore-failed"
    return statuses


def _ready_slot(slots: Slots, path: str, forward: bool) -> None:
    """A slot that still holds the right bytes is used as it is, so that a rollback needs no free space."""
    image, slot = slots.journal.images[path], slots.file_for(path)
    file, data = image.arriving(forward), image.data(forward)
    if data is not None and slots.is_copy(slot, path) and disk.read(slot) == data:
        return
    slots.clear(path)
    if file and data is not None:
        mode, present = file.mode, disk.status_of(slots.state.base + path)
        if mode is None and present:
            mode = present.st_mode & 0o777
        disk.publish(slot, data, slot + PART, mode, mtime_ns=file.mtime_ns, attributes=file.attributes)


def finish_restoration(transfer: Transfer, outcome: Outcome, job: Restoration, *, complete: bool) -> bool:
    """Make a restoration durable and name its salvage. True if its journal may now be closed."""
    slots, forward = transfer.slots, job.forward
    originals = Originals(transfer, forward)
    try:
        transfer.remove_folders(forward)
        if complete:
            transfer.make_folders(forward)
        transfer.sync_folders()
        originals.reinstate(taken=job.attributions)
        originals.mend()
        slots.sweep(remove_copies=False)
        if slots.salvaged:
            disk.sync([slots.folder])
    except OSError as error:
        mark_unsafe(outcome, error)
    for result in outcome.paths or ():
        if result.path in slots.salvaged and result.attribution == "ours":
            result.attribution = "unverified"
    if complete:
        name_parted(outcome, originals.parted)
    name_salvage(outcome, slots)
    return complete and not outcome.journal_unsafe


def name_parted(outcome: Outcome, paths: Collection[str]) -> None:
    if paths:
        outcome.warnings.append(
            tr(
                "{names} is a new file now, with a new birth time and no hard link: another program was writing to"
                " it, or its hard links needed different texts.|{names} are new files now, with new birth times and no"
                " hard links: another program was writing to them, or their hard links needed different texts.",
                names=list_some(sorted(paths)),
                count=len(paths),
            )
        )


def name_salvage(outcome: Outcome, slots: Slots) -> None:
    outcome.salvaged = sorted(slots.salvaged)
    if outcome.salvaged:
        outcome.warnings.append(
            tr(
                "What was in {names} is kept as salvage: see `vaulttui salvage {id}`.",
                names=list_some(outcome.salvaged),
                id=slots.id,
            )
        )


def ending_of(paths: list[PathResult]) -> Ending:
    if not all(path.clean for path in paths):
        return "rolled-back-partial"
    if any(path.attribution == "unverified" for path in paths):
        return "rolled-back-unverified"
    return "rolled-back"
