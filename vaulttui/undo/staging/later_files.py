"""Move the files that have come into a renamed folder back with it."""

from vaulttui.common.paths import fold, folder_of, name_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.queries.renames import with_moved_folder
from vaulttui.storage.paths import in_state_folder
from vaulttui.undo.reversal import Reversal


def returning_folders(reversal: Reversal) -> dict[str, str]:
    """Map each folder that the change renamed or moved whole to its old path, as its files show."""
    made, removed = set(reversal.plan.old_folders), set(reversal.plan.new_folders)
    folders = {}
    for file in reversal.files:
        old, new = file.old or "", file.new or ""
        if not (old and new) or in_state_folder(old) or in_state_folder(new):
            continue
        while name_of(old) == name_of(new) and folder_of(new) in made and folder_of(old) in removed:
            old, new = folder_of(old), folder_of(new)
            folders[new] = old
    return folders


def take_back_later_files(draft: Draft, reversal: Reversal, folders: dict[str, str], edit_filter: EditFilter) -> None:
    """Make the undo of a folder's rename also move the files that have come into it since, with a warning.

    `folders` maps each renamed folder to its old path. A file stays if it is excluded, or its old path is taken.
    """
    plan = reversal.plan
    if not (plan.new_folders and plan.old_folders):
        return
    own = {reversal.present_path(file) for file in reversal.files}
    goals = {fold(goal) for _, goal in plan.moves}
    in_any_case = {fold(new): old for new, old in folders.items()}
    made = set(plan.old_folders)
    tops = sorted(folder for folder in made if folder_of(folder) not in made)
    for path in (path for top in tops for path in draft.paths(top) if path not in own):
        goal = with_moved_folder(path, in_any_case)
        # On a disk that ignores case, a folder that was only respelled already holds the file under both names.
        is_taken = goal and fold(goal) != fold(path) and (fold(goal) in goals or draft.disk.is_taken(goal))
        if goal is None or is_taken or edit_filter.excludes(path):
            plan.warn(tr("{path} has come into its folder since, and stays there.", path=path))
            continue
        plan.moves.append((path, goal))
        reversal.later_files.add(path)
        plan.warn(tr("{path} has come into its folder since, and goes with it to {place}.", path=path, place=goal))
        folder = folder_of(path)
        while folder not in made:
            made.add(folder)
            plan.old_folders.append(folder)
            folder = folder_of(folder)
