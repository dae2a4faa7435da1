"""Open the app, on a vault or on the demo."""

import sys
from pathlib import Path

import click

from vaulttui import NoVault, find_vault, head_start
from vaulttui.cli.options import lang_option, profile_option, vault_option


@click.command("open")
@click.argument("folder", metavar="[VAULT]", required=False)
@vault_option
@profile_option
@lang_option
def open_app(folder: str | None, vault: str | None, profile: str | None, lang: str | None) -> None:
    """Open the app. `vaulttui` and `vaulttui PATH` do the same.

    \b
    Example:
      vaulttui ~/notes
    """
    given = folder or vault
    try:
        root = find_vault(given)
    except NoVault:
        if given or not sys.stdin.isatty():
            raise
        chosen = _welcome(lang)
        if chosen is None:
            return
        root = find_vault(chosen)
    with head_start(root):
        from vaulttui.cli.launch import run_app, settings_for_the_app  # Textual loads meanwhile.

        run_app(root, settings_for_the_app(lang), profile)


def _welcome(lang: str | None) -> Path | None:
    """Ask the user for a folder. Give None if they quit, or chose the demo, which has run by then."""
    from vaulttui.cli.commands.demo import (
        run_demo,  # It loads the write engine, which the first frame must not wait for.
    )
    from vaulttui.cli.launch import settings_for_the_app
    from vaulttui.tui.welcome import DEMO, WelcomeApp

    settings = settings_for_the_app(lang)
    chosen = WelcomeApp(settings).run_to_the_end()
    if chosen == DEMO:
        run_demo(settings)
        return None
    return chosen
