"""Take files forward or back through a journal as far as possible: one failure does not stop the rest."""

import errno
from collections.abc import Collection

import msgspec

from vaulttui.common.errors import cause_of
from vaulttui.common.translation import tr
from vaulttui.storage import disk
from vaulttui.storage.disk import PART
from vaulttui.storage.journal.closing import mark_unsafe
from vaulttui.storage.journal.format import RenamedFile
from vaulttui.storage.journal.loose_files import LooseFiles
from vaulttui.storage.journal.originals import Originals
from vaulttui.storage.journal.renames import FileMover
from vaulttui.storage.outcome import Attribution, Ending, Outcome, PathResult, Status
from vaulttui.storage.paths import in_state_folder
from vaulttui.storage.warnings import list_some


class Restoration(msgspec.Struct):
    """Hold what was decided for each path. One that is named nowhere is already as it should be."""

    forward: bool
    to_write: dict[str, bool] = {}  # The paths to give their image, each with whether a file is there.
    displaced: set[str] = set()  # Of those, the ones that get back the file that was swapped out, whatever it holds.
    renamed_files: list[RenamedFile] = []
    obstacles: list[str] = []  # Files in the way of a renamed one, to be salvaged.
    left: dict[str, Status] = {}  # The paths that are not restored, each with why.
    attributions: dict[str, Attribution] = {}


def left_status(is_there: bool, belongs_there: bool) -> Status:
    """Give the status of a path that is left as another program has it."""
    if not is_there:
        return "left-deleted"
    if belongs_there:
        return "left-modified"
    return "left-created"


def restore(mover: FileMover, restoration: Restoration, paths: list[str]) -> list[PathResult]:
    """Write and move the files as a rollback or a recovery has decided, going on after any failure.

    Return what became of each of `paths`, and of any other path that it concerned.
    """
    errors = _run_steps(mover, restoration)
    statuses = _statuses(mover, restoration, errors)
    shown = {*paths, *(path for path in statuses if path in errors or not in_state_folder(path))}
    return [
        PathResult(
            path, statuses.get(path, "already-clean"), restoration.attributions.get(path, "ours"), errors.get(path, "")
        )
        for path in sorted(shown)
    ]


def _run_steps(mover: FileMover, restoration: Restoration) -> dict[str, str]:
    """Salvage what is in the way, stage the images and move the files. Return the cause of each failure, by path."""
    errors: dict[str, str] = {}
    for path in restoration.obstacles:
        try:
            mover.loose_files.salvage(mover.base + path, path)
        except OSError as error:
            errors[path] = _cause(error)
    for path in restoration.to_write:
        try:
            if path not in restoration.displaced:
                _stage_image(mover.loose_files, path, restoration.forward)
        except OSError as error:
            errors[path] = _cause(error)
    ready = {path: is_there for path, is_there in restoration.to_write.items() if path not in errors}
    for step in mover.steps(ready, restoration.renamed_files, restoration.forward):
        try:
            step.run()
        except OSError as error:
            errors[step.path] = _cause(error)
    return errors


def _cause(error: OSError) -> str:
    """Word for the user why a file could not be restored."""
    if error.errno == errno.EEXIST:
        return tr("its name is taken")
    return cause_of(error)


def _statuses(mover: FileMover, restoration: Restoration, errors: dict[str, str]) -> dict[str, Status]:
    """Say for each path of a restoration what became of it."""
    statuses, forward = dict(restoration.left), restoration.forward
    for path in restoration.to_write:
        if path in errors:
            statuses[path] = "restore-failed"
        elif mover.journal.images[path].data(forward) is None:
            statuses[path] = "removed"
        else:
            statuses[path] = "restored"
    for renamed in restoration.renamed_files:
        if mover.places[renamed] == renamed.goal(forward):
            statuses[renamed.goal(forward)] = "restored"
            statuses.setdefault(renamed.goal(not forward), "removed")
        else:
            statuses[renamed.goal(forward)] = "restore-failed"
    return statuses


def _stage_image(loose_files: LooseFiles, path: str, forward: bool) -> None:
    """Stage the bytes that a path is to get.

    A loose file that has them is reused, so a rollback needs no free space.
    """
    image, loose_file = loose_files.journal.images[path], loose_files.file_for(path)
    file, data = image.arriving(forward), image.data(forward)
    if data is not None and loose_files.is_copy(loose_file, path) and disk.read(loose_file) == data:
        return
    loose_files.clear(path)
    if file and data is not None:
        mode, present = file.mode, disk.status_of(loose_files.state.base + path)
        if mode is None and present:
            mode = present.st_mode & 0o777
        disk.write_atomically(
            loose_file, data, loose_file + PART, mode, mtime_ns=file.mtime_ns, attributes=file.attributes
        )


def finish_restoration(mover: FileMover, outcome: Outcome, restoration: Restoration, *, complete: bool) -> bool:
    """End a rollback or a recovery: tidy the folders, sync, and add the rescued files to `outcome`.

    `complete` says that every path was restored. Return True if the journal may now be closed.
    """
    loose_files, forward = mover.loose_files, restoration.forward
    originals = Originals(mover, forward)
    try:
        mover.remove_folders(forward)
        if complete:
            mover.make_folders(forward)
        mover.sync_folders()
        originals.swap_back_in(taken=restoration.attributions)
        originals.repair_torn()
        loose_files.sweep(remove_copies=False)
        if loose_files.salvaged:
            disk.sync([loose_files.folder])
    except OSError as error:
        mark_unsafe(outcome, error)
    for result in outcome.paths or ():
        if result.path in loose_files.salvaged and result.attribution == "ours":
            result.attribution = "unverified"
    if complete:
        warn_of_copies(outcome, originals.left_as_copies)
    report_salvage(outcome, loose_files)
    return complete and not outcome.journal_unsafe


def warn_of_copies(outcome: Outcome, paths: Collection[str]) -> None:
    """Warn of the notes that could not keep their original file, with its birth time and hard links."""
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


def report_salvage(outcome: Outcome, loose_files: LooseFiles) -> None:
    """Put the salvaged paths into the outcome, with a warning that says how to see them."""
    outcome.salvaged = sorted(loose_files.salvaged)
    if outcome.salvaged:
        outcome.warnings.append(
            tr(
                "What was in {names} is kept as salvage: see `vaulttui salvage {id}`.",
                names=list_some(outcome.salvaged),
                id=loose_files.id,
            )
        )


def ending_of(paths: list[PathResult]) -> Ending:
    """Say how a rollback ended: wholly, in part, or with bytes of unknown origin kept as salvage."""
    if not all(path.clean for path in paths):
        return "rolled-back-partial"
    if any(path.attribution == "unverified" for path in paths):
        return "rolled-back-unverified"
    return "rolled-back"
