"""The language in the user's settings."""

from contextlib import suppress

from vaulttui.common.errors import SettingsError
from vaulttui.vault.config.settings import user_settings


def language_setting() -> str | None:
    """Settings that cannot be read choose none. The commands that depend on them say what is wrong."""
    with suppress(SettingsError):
        return user_settings().lang
    return None
