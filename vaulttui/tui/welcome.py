"""Ask which vault to open, when none was found."""

import os
from pathlib import Path

from vaulttui import Option, known_vaults
from vaulttui.common.translation import tr
from vaulttui.tui.base.themed_app import ThemedApp
from vaulttui.tui.display import short_path
from vaulttui.tui.widgets.picker import Picker
from vaulttui.views.dialogs.offers import Forecast

DEMO = Path("\0demo")


class WelcomeApp(ThemedApp):
    """Offer Obsidian's vaults, a typed path, or the demo. It exits with the folder chosen, DEMO, or None."""

    def on_mount(self) -> None:
        """Ask which vault to open: one that Obsidian knows, the demo, or a typed folder."""

        def options() -> list[Option]:
            vaults = [Option(str(folder), folder.name, short_path(folder)) for folder in known_vaults()]
            return [*vaults, Option(str(DEMO), tr("Try the demo"), tr("a small, messy sample vault"))]

        def check(typed: str) -> Forecast:
            if os.path.isdir(os.path.expanduser(typed)):
                return Forecast(True, "")
            return Forecast(False, tr("That is not a folder."))

        prompt = tr("No vault here. Choose one, or type a folder's path")
        self.push_screen(Picker(prompt, options, is_free=True, check=check), self._chosen)

    def _chosen(self, answer: str | None) -> None:
        """Exit with the chosen folder as the result, or with None if the user backed out."""
        if answer:
            self.exit(Path(os.path.expanduser(answer)))
        else:
            self.exit()
