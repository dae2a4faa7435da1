"""All that asking and the hooks need of the format. They import nothing else from this package."""

from vaulttui.profiles.tolvi.documents import META_FILE, VAULT_FOLDER
from vaulttui.profiles.tolvi.session_gate import NoSession, require_session
from vaulttui.profiles.tolvi.settings import (
    chosen_key_and_model,
    default_vault,
    folders_upward,
    is_repo_vault,
    key_setting,
    nearest_repo_vault,
    required_vault,
)
from vaulttui.profiles.tolvi.sources import RepositorySources

__all__ = [
    "META_FILE",
    "VAULT_FOLDER",
    "NoSession",
    "RepositorySources",
    "chosen_key_and_model",
    "default_vault",
    "folders_upward",
    "is_repo_vault",
    "key_setting",
    "nearest_repo_vault",
    "require_session",
    "required_vault",
]
