"""Warn of the files that a change could not look into."""

from collections.abc import Iterable

from vaulttui.common.text import some_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.vault.model import is_readable

_SHOWN = 20


def warn_of_unread(draft: Draft) -> None:
    """Warn of every file of the vault that could not be read, since its links cannot follow."""
    for warning in draft.compute_once(_warnings):
        draft.warn(warning)


def _warnings(draft: Draft) -> list[str]:
    """Word a warning for each of the first 20 files that could not be read, and one that counts the rest."""
    unread = draft.model.unread(or_malformed=True)
    warnings = [
        tr("{path} could not be read, so links in it may stay as they are.", path=path) for path in unread[:_SHOWN]
    ]
    if len(unread) > _SHOWN:
        warnings.append(tr("Nor could {count:,} more.", count=len(unread) - _SHOWN))
    return warnings


def warn_of_unread_among(draft: Draft, paths: Iterable[str]) -> None:
    """Warn of those among these files that could not be read, and so may hold what the change was meant for."""
    if unread := [path for path in paths if not is_readable(draft.cached_document(path))]:
        draft.warn(tr("Left alone, since they cannot be read: {names}", names=some_of(unread)))
