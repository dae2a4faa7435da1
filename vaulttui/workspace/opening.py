"""Finding a vault, and the settings with which the user opens it."""

import shutil
from pathlib import Path

from vaulttui.vault.config.settings import (
    UserSettings,
    profile_names,
    rule_codes,
    unknown_rule,
    user_settings,
    user_settings_file,
)
from vaulttui.vault.locate.finder import find_vault
from vaulttui.vault.locate.obsidian_vaults import known_vaults
from vaulttui.vault.locate.typed_folder import existing_folder
from vaulttui.vault.scan.cache import cache_folder

__all__ = [
    "UserSettings",
    "existing_folder",
    "find_vault",
    "known_vaults",
    "profile_names",
    "rule_codes",
    "unknown_rule",
    "user_settings",
    "user_settings_file",
]


def forget_cache(root: Path) -> None:
    shutil.rmtree(cache_folder(root), ignore_errors=True)
