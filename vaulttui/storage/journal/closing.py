"""End an operation: mark its journal done, and leave in the vault no copy of a file that may hold secrets."""

import os
import shutil
from contextlib import suppress

import msgspec

from vaulttui.common.errors import cause_of
from vaulttui.common.translation import tr
from vaulttui.storage import disk
from vaulttui.storage.disk import PART
from vaulttui.storage.journal.format import Journal, JournalFile, encode_journal
from vaulttui.storage.journal.loose_files import SALVAGE, Slots, key_of
from vaulttui.storage.journal.private_values import reduced
from vaulttui.storage.journal.state_folder import HISTORY, JOURNALS, private_folder
from vaulttui.storage.outcome import Outcome
from vaulttui.syntax.file_kinds import may_hold_secrets

_ENDINGS = ("applied", "rolled-back", "dismissed")


def _is_whole_and_private(file: JournalFile) -> bool:
    is_rewritten = file.before is not None and file.after is not None
    return is_rewritten and file.reduction is None and may_hold_secrets(file.old or "")


def private_paths(journal: Journal) -> list[str]:
    """List the files that may hold secrets, and of which the journal has whole images."""
    return [file.old for file in journal.body.files if file.old and _is_whole_and_private(file)]


def close_journal(slots: Slots, outcome: Outcome, ending: str) -> None:
    base = slots.state.base
    pending, record = f"{base}{JOURNALS}/{slots.id}", f"{base}{HISTORY}/{slots.id}.{ending}"
    try:
        slots.unshare()
        if _record_reduced(slots, outcome, record):
            disk.patiently(os.unlink, pending)  # Last, so that a crash leaves no secret without a pending journal.
        else:
            disk.patiently(os.replace, pending, record)  # One rename, which works on a full disk too.
        outcome.journal_path = None
        disk.sync([base + HISTORY, base + JOURNALS])
    except OSError as error:
        mark_unsafe(outcome, error)
    with suppress(OSError):
        os.rmdir(slots.folder)


def _record_reduced(slots: Slots, outcome: Outcome, record: str) -> bool:
    """Write the record with only the changed values of private files. Return False if there is none, or no room."""
    paths = private_paths(slots.journal)
    if not paths:
        return False
    for ending in _ENDINGS:  # An earlier try may have stopped between writing the record and removing the journal.
        with suppress(FileNotFoundError):
            os.unlink(f"{slots.state.base}{HISTORY}/{slots.id}.{ending}")
    try:
        reduce_record(slots, record, slots.journal.header.started_ns)
    except OSError as error:
        outcome.warnings.append(unreduced_warning(paths, error))
        return False
    return True


def unreduced_warning(paths: list[str], error: OSError) -> str:
    return tr(
        "The history still holds a whole copy of {names} ({cause}). The next write tries again to remove it.",
        names=", ".join(paths),
        cause=cause_of(error),
    )


def reduce_record(slots: Slots, record: str, mtime_ns: int) -> None:
    """Clear the operation's folder of private files, and write its record with only their changed values."""
    journal, paths = slots.journal, private_paths(slots.journal)
    slots.state.make_folder(slots.folder.removeprefix(slots.state.base))
    for file, path, suffix in slots.listing():
        if path not in paths:
            continue
        if suffix != PART and (suffix.startswith(SALVAGE) or not slots.is_copy(file, path)):
            _keep_outside_vault(slots, path, disk.read(file) or b"")
            if not suffix.startswith(SALVAGE):
                slots.note_salvage(path)
        disk.patiently(os.unlink, file)
    if record.endswith(".dismissed"):  # It cannot be undone, so its before images are kept as salvage.
        for path in paths:
            _keep_outside_vault(slots, path, journal.images[path].before or b"")
    disk.sync([slots.folder])
    files = [reduced(file) if _is_whole_and_private(file) else file for file in journal.body.files]
    data = encode_journal(Journal(journal.header, msgspec.structs.replace(journal.body, files=files)))
    disk.publish(record, data, slots.file_for(paths[0]) + PART, 0o600, mtime_ns=mtime_ns)


def _keep_outside_vault(slots: Slots, path: str, data: bytes) -> None:
    """Keep salvage in the user's state folder, which no sync tool carries. Keeping it again changes nothing."""
    folder = private_folder(slots.id)
    disk.make_lasting_folder(folder)
    name = f"{key_of(path)}{SALVAGE}{key_of(data.hex())}"
    disk.publish(f"{folder}/{name}", data, f"{folder}/{key_of(path)}{PART}", 0o600)


def remove_private_salvage(operation_id: str) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(private_folder(operation_id))


def mark_unsafe(outcome: Outcome, error: OSError) -> None:
    outcome.journal_unsafe = True
    outcome.journal_path = outcome.journal_path or f"{JOURNALS}/{outcome.operation_id}"
    command = f"vaulttui recover {outcome.operation_id}"
    if outcome.outcome == "applied":
        command += " --forward"
    outcome.warnings.append(
        tr(
            "The journal could not be closed ({cause}). If it is still listed as pending, close it with `{command}`.",
            cause=cause_of(error),
            command=command,
        )
    )
