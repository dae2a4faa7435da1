"""Start the app from a command. Importing this loads Textual, which is slow."""

import sys
from pathlib import Path

from vaulttui import Invalid, SettingsError, UserSettings, user_settings, user_settings_file
from vaulttui.common.translation import tr, use_language
from vaulttui.tui.app import VaultApp
from vaulttui.tui.keyboard.keys import KEYS, remapping_fault


def settings_for_the_app(lang: str | None) -> UserSettings:
    """Load the user's settings and set the language. Raise an error if there is no terminal, or [keys] is wrong."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Invalid(
            tr("The app needs a terminal."), tr("`vaulttui audit` prints the findings, and `vaulttui --help` the rest.")
        )

    settings = user_settings()
    if fault := remapping_fault(settings.keys):
        raise SettingsError(
            f"{user_settings_file()}: {fault}.", tr("Correct [keys]. Its ids: {names}.", names=", ".join(KEYS))
        )
    use_language(lang or settings.lang)
    return settings


def run_app(root: Path, settings: UserSettings, profile: str | None = None, *, keep_cache: bool = True) -> None:
    """Run the app on a vault until the user quits."""
    VaultApp(root, settings, profile, keep_cache=keep_cache).run_to_the_end()
