"""Show the command palette, and the choice of a theme."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import NamedTuple

from vaulttui import Option
from vaulttui.common.translation import tr
from vaulttui.tui.base.vault_app import BaseVaultApp
from vaulttui.tui.dialogs.prompts import choose, review_offer
from vaulttui.tui.keyboard.keys import has_key
from vaulttui.tui.themes import DARK, LIGHT
from vaulttui.views.dialogs.offers import vault_offers
from vaulttui.views.theme import remember_theme

# These only move about, so they are listed only if they have lost their keys.
_LEFT_OUT = {"up", "down", "top", "bottom", "page_up", "page_down", "pane", "back", "open", "collapse", "expand"}
_MORE = "more"


class _Command(NamedTuple):
    """Describe one entry of the palette. It is also found by its `other_words`."""

    label: str
    note: str
    run: Callable[[], Awaitable[object]]
    other_words: str = ""


def _key_commands(app: BaseVaultApp, *, only_keyless: bool) -> Iterator[_Command]:
    """Yield a palette entry for each action bound on the screen in front, or only for those with no key."""

    async def press(action: str, node: object) -> None:
        app.call_next(app.run_action, action, node)

    seen = {"palette"}
    for node, binding, _, _ in app.screen.active_bindings.values():
        if binding.id is None or binding.id in seen:
            continue
        seen.add(binding.id)
        note = ""
        if has_key(binding):
            if only_keyless or binding.id in _LEFT_OUT:
                continue
            note = tr("Key: {key}", key=app.key_for(binding.id))
        yield _Command(tr(binding.tooltip), note, partial(press, binding.action, node), tr(binding.description))


def _commands(app: BaseVaultApp) -> list[_Command]:
    """List what the palette offers. Over a dialog, that is only the dialog's actions that have lost their keys."""
    if len(app.screen_stack) > 1:
        return list(_key_commands(app, only_keyless=True))
    commands = list(_key_commands(app, only_keyless=False))
    if app.session.grouped:
        for offer in vault_offers(app.session.workspace):
            commands.append(_Command(offer.label, tr("In the whole vault"), partial(review_offer, app, offer)))
    commands.append(_Command(tr("Change the theme"), tr("Light, dark and others"), partial(_change_theme, app)))
    return commands


async def run_palette(app: BaseVaultApp) -> None:
    """Let the user choose a command by name, and run it. Call it from a worker."""
    commands = _commands(app)
    if not commands:
        return
    options = [Option(str(at), each.label, each.note, each.other_words) for at, each in enumerate(commands)]
    if chosen := await choose(app, tr("What do you want to do?"), options, tr("Commands")):
        await commands[int(chosen)].run()


async def _change_theme(app: BaseVaultApp) -> None:
    """Ask for a theme, apply it, and remember it for next time."""

    def option(name: str, label: str) -> Option:
        return Option(name, label, tr("in use") if name == app.theme else "")

    own = [option(DARK.name, tr("Dark")), option(LIGHT.name, tr("Light"))]
    chosen = await choose(app, tr("Which theme?"), [*own, Option(_MORE, tr("Other colours…"))], tr("Change the theme"))
    if chosen == _MORE:
        others = [option(name, name) for name in sorted(app.available_themes.keys() - {DARK.name, LIGHT.name})]
        chosen = await choose(app, tr("Which theme?"), others, tr("Change the theme"))
    if chosen:
        app.theme = chosen
        try:
            await asyncio.to_thread(remember_theme, chosen, app.settings)
        except OSError as error:
            app.show_notice(tr("The theme cannot be kept for next time: {cause}", cause=error), "warning")
