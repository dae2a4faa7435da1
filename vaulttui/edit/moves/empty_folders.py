"""Remove the folders that a move leaves empty."""

from collections.abc import Mapping

from vaulttui.common.paths import ancestors, fold, join
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.syntax.document import PATH_FORMS


def prune_emptied_folders(draft: Draft, moved: Mapping[str, str]) -> None:
    """Remove each folder that the moves empty, unless it holds a hidden file or a query or setting names it."""
    filled = {folder for new in moved.values() for folder in ancestors(new)}
    gone = {*moved, *draft.log.old_folders}
    named = _named_folders(draft)
    for folder in sorted({above for old in moved for above in ancestors(old)} - filled - gone, reverse=True):
        if not draft.disk.is_folder(folder) or any(
            join(folder, name) not in gone for name in draft.disk.names_in(folder)
        ):
            continue
        if source := named.get(fold(folder)):
            draft.warn(tr("The empty folder {folder} stays, since {path} names it.", folder=folder, path=source))
        else:
            gone.add(folder)
            draft.log.old_folders.append(folder)


def _named_folders(draft: Draft) -> dict[str, str]:
    """Map each folded path that a query or a setting names to a file that names it."""
    return {
        fold(link.target).strip("/"): path
        for path in draft.model.paths_with_queries()
        for link in draft.model.document(path).references
        if link.form in PATH_FORMS
    }
