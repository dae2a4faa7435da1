"""Remember the theme that was last chosen in the app. The user's `config.toml` is theirs, and is never written."""

from typing import Literal

import msgspec

from vaulttui.vault.config.settings import UserSettings
from vaulttui.vault.config.user_state import read_state, state_folder, write_state

_FILE = "theme.json"


class _Choice(msgspec.Struct):
    """Define the stored format of the choice."""

    version: Literal[1]
    theme: str
    in_settings: str | None  # What the settings said then. If they say something else now, that is the later word.


def chosen_theme(settings: UserSettings) -> str | None:
    """Return the theme that was chosen in the app, or the one in the settings if that has changed since."""
    try:
        choice = read_state(state_folder() / _FILE, _Choice)
    except (OSError, ValueError):
        return settings.theme
    return choice.theme if choice.in_settings == settings.theme else settings.theme


def remember_theme(theme: str, settings: UserSettings) -> None:
    """Save the choice for the next run. Raise `OSError` if it cannot be written."""
    write_state(state_folder() / _FILE, _Choice(1, theme, settings.theme))
