"""Work out the rows' suggestions while the list is in use."""

import asyncio
from collections.abc import Callable

from vaulttui.tui.base.vault_app import BaseVaultApp
from vaulttui.tui.keyboard.typeahead import now
from vaulttui.views.findings.hints import HintSearch

_EAGER_SECONDS = 2.0  # A search that takes longer gives way to the user's keys.
_LULL = 0.3  # Seconds without a key.


async def find_hints(app: BaseVaultApp, on_indexed: Callable[[], None]) -> None:
    """Find the suggestions for all rows, and regroup the list if they changed.

    The vault is unlocked after each step, so no key waits for the whole search. `on_indexed` is called once suggestions
    are cheap to ask for.
    """
    session, started = app.session, now()
    search = HintSearch(session.workspace, session.hints)
    await asyncio.to_thread(search.ask_git)
    is_told = False
    while True:
        has_more = await session.call(search.step)
        if search.is_indexed and not is_told:
            is_told = True
            on_indexed()
        if not has_more:
            break
        while search.is_indexed and now() - started > _EAGER_SECONDS and now() - app.type_ahead.pressed_at < _LULL:
            await asyncio.sleep(_LULL)
    session.hints = search.result
    if session.grouped and session.grouped.hints is not session.hints:
        await session.call(session.regroup)
