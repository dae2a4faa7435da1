"""Keep edits away from notes that are not downloaded, or are symlinks to other notes."""

from collections import Counter
from collections.abc import Iterable

from vaulttui.common.errors import Conflict
from vaulttui.edit.draft import Draft
from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.vault.lookup import (
    refuse_offloaded,
)


def keep_downloaded(draft: Draft, paths: Iterable[str]) -> list[str]:
    """Keep the files that are on this disk. Each that is only in the cloud is named in the plan, and left alone."""
    present = []
    for path in paths:
        try:
            refuse_offloaded(draft, path)
            present.append(path)
        except Conflict as error:
            draft.leave_alone(path, error)
    return present


def symlinks(draft: Draft) -> dict[str, str]:
    """Map each symlink to the other file of the vault that it leads to."""
    stamps = draft.model.stamps()
    uses = Counter(stamps.values())
    links = (path for path, stamp in stamps.items() if uses[stamp] > 1 and draft.disk.is_symlink(path))
    return {path: draft.disk.real_path(path) for path in links}


def is_symlink_to_note(draft: Draft, origin: str) -> bool:
    """Tell whether the file is a symlink to a note of the vault. Only that note is edited."""
    real = draft.compute_once(symlinks).get(origin, "")
    return draft.model.has(real) and is_parsed(real)
