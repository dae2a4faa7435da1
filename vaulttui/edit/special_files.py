"""Keep edits away from notes that are not downloaded, or are symlinks to other notes."""

from collections import Counter
from collections.abc import Iterable

from vaulttui.common.errors import Conflict
from vaulttui.edit.draft import Draft
from vaulttui.syntax.file_kinds import is_parsed
from vaulttui.vault.lookup import (
    refuse_offloaded,
)


def downloaded(draft: Draft, paths: Iterable[str]) -> list[str]:
    """The others are named, and left alone."""
    present = []
    for path in paths:
        try:
            refuse_offloaded(draft, path)
            present.append(path)
        except Conflict as error:
            draft.leave_alone(path, error)
    return present


def symlinks(draft: Draft) -> dict[str, str]:
    """Each symlink that leads to another file of the vault, with which it shares its stamp, and that file."""
    stamps = draft.model.stamps()
    uses = Counter(stamps.values())
    links = (path for path, stamp in stamps.items() if uses[stamp] > 1 and draft.disk.is_symlink(path))
    return {path: draft.disk.real_path(path) for path in links}


def shares_another_notes_text(draft: Draft, origin: str) -> bool:
    """True for a symlink to a note of the vault. Its links are kept right for that note's place."""
    real = draft.remembered(symlinks).get(origin, "")
    return draft.model.has(real) and is_parsed(real)
