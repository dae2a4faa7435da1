"""Make the folder of a new repository vault."""

import os
from pathlib import Path

from vaulttui.common.errors import Exists, VaultError, cause_of
from vaulttui.common.translation import tr
from vaulttui.integrations.hooks.git import git_or_empty
from vaulttui.profiles.tolvi.documents import VAULT_FOLDER
from vaulttui.profiles.tolvi.init import InitVault, workspace_name
from vaulttui.profiles.tolvi.settings import is_repo_vault


def prepare_repository_vault(folder: str | None, name: str | None) -> tuple[Path, InitVault]:
    """Make the empty folder. Return it, and the request that makes it a vault."""
    root = Path(os.path.expanduser(folder or VAULT_FOLDER)).absolute()
    project = root.parent if root.name == VAULT_FOLDER else root
    for place in (root, project):
        if is_repo_vault(place):
            raise Exists(tr("{folder} is a vault already.", folder=place), tr("Nothing was changed."))
    nearest_folder = next(filter(Path.is_dir, (project, *project.parents)))
    origin = git_or_empty(nearest_folder, "config", "--get", "remote.origin.url")
    request = InitVault(workspace_name(name, origin, project.resolve().name))
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        message = tr("Cannot make the folder {folder}: {cause}.", folder=root, cause=cause_of(error))
        if root.exists():
            raise Exists(message) from error
        raise VaultError(message) from error
    return root, request
