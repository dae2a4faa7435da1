"""Check a folder that the user names."""

import os
from pathlib import Path

from vaulttui.common.errors import NoVault
from vaulttui.common.translation import tr
from vaulttui.vault.scan.disk_case import real_folder


def existing_folder(path: str | Path, named_by: str) -> Path:
    """Give the real path of a folder, or raise `NoVault`.

    `named_by` is for the message: a setting's own name, or a translated word for what gave the path.
    """
    folder = Path(os.path.expanduser(path))
    if not os.path.isdir(folder):
        raise NoVault(
            tr("{named_by} names {folder}, which is not a folder.", named_by=named_by, folder=folder),
            tr("Give the path of a vault."),
        )
    return real_folder(folder)
