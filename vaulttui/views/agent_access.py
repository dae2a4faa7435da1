"""Limit what an agent sees of a vault: nothing outside it, and nothing in its dot folders."""

import os
from collections.abc import Iterator

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import fold, is_hidden
from vaulttui.common.translation import tr
from vaulttui.storage.plan import Edit, Plan
from vaulttui.syntax.settings.table import SETTINGS
from vaulttui.vault.agent_access import is_inside, read_note
from vaulttui.vault.lookup import find_file
from vaulttui.vault.overlay import Overlay
from vaulttui.workspace.reader import live_vault
from vaulttui.workspace.workspace import Workspace


def may_show(workspace: Workspace, path: str) -> bool:
    """Tell whether an agent may see a file: it is not hidden, and is no symlink that leads out of the vault."""
    return not is_hidden(path) and (not os.path.islink(workspace.root / path) or is_inside(workspace.root, path))


def is_settings_file(path: str) -> bool:
    """Tell whether this is one of the settings files in which paths and names follow a rename."""
    return path in SETTINGS


def unshared_files(workspace: Workspace) -> set[str]:
    """Return the paths of the model that an agent may not see."""
    return {path for path in live_vault(workspace).model.paths() if not may_show(workspace, path)}


def check_is_shared(workspace: Workspace, typed: str) -> None:
    """Raise `Invalid` for a file that an agent may not see, which would otherwise seem to have no findings."""
    wanted = fold(os.path.relpath(workspace.root / typed, workspace.root).replace(os.sep, "/"))
    if any(fold(path) == wanted and not may_show(workspace, path) for path in live_vault(workspace).model.paths()):
        raise Invalid(tr("{name!r} is outside the vault, or hidden.", name=typed), tr("Give a path in the vault."))


def find_shared_file(workspace: Workspace, name: str) -> str:
    """Find a file by its path, or by its name as a link gives it. Raise `Invalid` if it is hidden or outside."""
    name = name.removeprefix("./")
    if "\0" in name or not is_inside(workspace.root, name):
        raise Invalid(
            tr("{name!r} is outside the vault, or hidden.", name=name),
            tr("Give a note's name, or its path in the vault."),
        )
    with live_vault(workspace).lock:
        if live_vault(workspace).is_loaded and not _is_exact_path(workspace, name):
            live_vault(workspace).catch_up()  # What a name means depends on every other file.
        return find_file(Overlay(workspace.root, lambda: live_vault(workspace).model), name)


def read_shared_file(workspace: Workspace, name: str) -> tuple[str, bytes]:
    """Find a file as `find_shared_file` does. Return its path and its bytes."""
    path = find_shared_file(workspace, name)
    return path, read_note(workspace.root, path)


def _is_exact_path(workspace: Workspace, name: str) -> bool:
    """Tell whether a name is the full path of a file that is both in the model and on the disk."""
    return live_vault(workspace).model.has(name) and os.path.isfile(workspace.root / name)


def shared_backlinks(workspace: Workspace, path: str) -> list[str]:
    """List the files that link to this one, and that an agent may see."""
    return [source for source in live_vault(workspace).model.backlinks(path) if may_show(workspace, source)]


def linking_lines(workspace: Workspace, source: str, path: str) -> list[int]:
    """List the numbers of the lines in `source` that link to `path`."""
    return sorted({link.line for link, (target, _) in live_vault(workspace).model.links(source) if target == path})


def shared_plan(workspace: Workspace, plan: Plan) -> Plan:
    """Copy a plan without what an agent may not see, to be shown and never applied.

    Of a settings file, only the changed values stay.
    """
    paths = {change.path for change in plan.changes} | {edit.path for edit in (*plan.mentions, *plan.left_out)}
    shown = {path for path in paths if not is_hidden(path) and is_inside(workspace.root, path)}
    settings = {path for path in paths & SETTINGS.keys() if not os.path.islink(workspace.root / path)}
    return msgspec.structs.replace(
        plan,
        changes=[change for change in plan.changes if change.path in shown],
        mentions=[edit for edit in plan.mentions if edit.path in shown],
        edits=list(_shared_edits(plan.edits, shown, settings)),
        left_out=list(_shared_edits(plan.left_out, shown, settings)),
    )


def _shared_edits(edits: list[Edit], shown: set[str], settings: set[str]) -> Iterator[Edit]:
    """Yield the edits in the files that are `shown`, and those of single values in `settings`."""
    for edit in edits:
        if edit.path in shown or (edit.path in settings and edit.language):
            yield edit
