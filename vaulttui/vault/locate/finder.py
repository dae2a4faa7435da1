"""Find the vault from the command's arguments, the environment or the working folder."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path

from vaulttui.common.errors import Conflict, NoVault
from vaulttui.common.translation import tr
from vaulttui.syntax.file_kinds import VAULT_SETTINGS_FILE, is_note
from vaulttui.vault.locate.typed_folder import existing_folder
from vaulttui.vault.profile.profile import profile_types

VARIABLES = ("OBSIDIAN_VAULT_PATH", "MZ_VAULT_PATH", "VAULT_BRIDGE_VAULT_ROOT", "VAULT_BRIDGE_VAULT_PATH")
_MOST_ENTRIES_SEEN = 5000  # In looking for a note, so that a huge folder does not hold up an error.


def is_vault(folder: Path) -> bool:
    """Tell whether a settings folder or a profile's marker file makes this folder a vault."""
    markers = (name for kind in profile_types().values() for name in kind.marker_files)
    return any(os.path.exists(folder / name) for name in (".obsidian", VAULT_SETTINGS_FILE, *markers))


def _nested_vault(project: Path) -> Path | None:
    """Find a vault in one of the subfolders where a profile says that projects keep theirs."""
    for kind in profile_types().values():
        for name in kind.nested_in:
            if kind.fits(project / name):
                return project / name
    return None


def _around_working_folder() -> Path | None:
    """Find the nearest vault at or above the working folder."""
    try:
        here = Path.cwd()
    except FileNotFoundError:  # It was deleted under the shell.
        return None
    for folder in (here, *here.parents):
        if is_vault(folder):
            return folder.resolve()
        if nested := _nested_vault(folder):
            return nested.resolve()
    return None


def _holds_notes(top: str) -> bool:
    """Look for a note in the folder and below it, the nearest folders first."""
    folders, seen = deque([top]), 0
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                seen += 1
                if seen > _MOST_ENTRIES_SEEN:
                    return False
                if entry.name.startswith("."):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                elif is_note(entry.name):
                    return True
    return False


def _no_vault_hint() -> str:
    """Word the advice for when no vault is found. It suggests `--vault .` if the working folder has notes."""
    if _holds_notes(os.curdir):
        return tr("This folder holds notes, but no .obsidian/. To take it as the vault, pass --vault .")
    return tr("Pass --vault PATH, or set OBSIDIAN_VAULT_PATH.")


def find_vault(given: str | Path | None = None, *, writing: bool = False) -> Path:
    """Find the vault: the given path, an environment variable, the working folder's vault, or else `~/vault`.

    For `writing`, do not fall back on `~/vault`, and refuse if the variable and the working folder disagree.
    """
    if given == "":  # As from a script's unset variable, which must not come to mean the working folder.
        raise NoVault(tr("The vault's path is empty."), tr("Give the path of a vault."))
    if given is not None:
        return existing_folder(given, tr("The command"))
    nearby = _around_working_folder()
    for variable in VARIABLES:
        if value := os.environ.get(variable):
            named = existing_folder(value, variable)
            if writing and nearby and nearby != named:
                raise Conflict(
                    tr(
                        "{variable} names {named}, but the working folder is in the vault {nearby}.",
                        variable=variable,
                        named=named,
                        nearby=nearby,
                    ),
                    tr("Say which one with --vault."),
                )
            return named
    if nearby:
        return nearby
    if not writing and (fallback := Path.home() / "vault").is_dir():
        return fallback.resolve()
    raise NoVault(tr("No vault was found here."), _no_vault_hint())


def names_vault(typed: str, root: Path) -> bool:
    """Tell whether a typed text is this vault's path, or its folder's name."""
    return typed == root.name or os.path.realpath(os.path.expanduser(typed)) == str(root)
