"""Run `move --where QUERY --edit`, in which the user edits a list of paths."""

from typing import Any

from vaulttui import Invalid, Workspace
from vaulttui.cli.approval import Approval
from vaulttui.cli.editor import edit_draft, has_editor
from vaulttui.cli.output import print_warning
from vaulttui.cli.run_plan import run_request
from vaulttui.common.translation import tr
from vaulttui.views.dialogs.edited_moves import as_list_to_edit, files_to_change, moves_by_list


def move_by_edited_list(workspace: Workspace, words: list[str], options: dict[str, Any], approval: Approval) -> int:
    """Open the selected paths in the editor, and move each file whose line changed.

    Return the exit code. The edited list is kept if it was not acted on.
    """
    if words or "match" in options or "where" not in options:
        raise Invalid(tr("--edit takes the place of the names."), tr("Write `move --where QUERY --edit`."))
    if not has_editor():
        raise Invalid(tr("There is no editor for the list."), tr("Set $EDITOR."))
    paths, warnings = files_to_change(workspace, options.pop("where"))
    for warning in warnings:
        print_warning(warning)
    listed = as_list_to_edit(paths)
    with edit_draft(listed, "moves", ".txt") as draft:
        draft.is_saved = draft.data == listed
        code = run_request(workspace, moves_by_list(paths, draft.data, options), approval)
        draft.is_saved |= code == 0 and approval.writes
    return code
