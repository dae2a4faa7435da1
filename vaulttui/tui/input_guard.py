"""A key acts only on what the user has had time to see.

What their own keys bring up, they expect, so `f y` may be typed at once. What comes or changes by itself, they do not:
a key that was pressed before it had been in view for a moment was meant for something else.
"""

import asyncio
import math
from collections import deque
from collections.abc import Hashable

import msgspec
from textual.dom import DOMNode
from textual.screen import Screen

from vaulttui.common.translation import tr
from vaulttui.tui.base_app import ThemedApp
from vaulttui.tui.typeahead import now

_SECONDS_TO_SEE = 0.8
_REMEMBERED = 200


async def _time_to_see() -> None:
    await asyncio.sleep(_SECONDS_TO_SEE)


class _Surprise(msgspec.Struct):
    spared: Hashable  # What keys acted on both before and after it, or None.
    seen_at: float = math.inf
    is_in_view: bool = False


class Surprises:
    """What has changed by itself on one screen, or in the whole app."""

    def __init__(self, place: DOMNode) -> None:
        self._place = place
        self._latest: deque[_Surprise] = deque(maxlen=_REMEMBERED)

    def add(self, *, spared: Hashable = None) -> None:
        """Keys may go on acting on `spared`, which the change left as it was."""
        self._latest.append(_Surprise(spared))
        if not isinstance(self._place, Screen) or self._place.is_active:
            self.come_into_view()

    def come_into_view(self) -> None:
        """Time under a dialog, or on another screen, does not count."""
        if hidden := [surprise for surprise in self._latest if not surprise.is_in_view]:
            for surprise in hidden:
                surprise.is_in_view = True
            self._place.run_worker(self._let_be_seen(hidden), group="seeing")

    async def _let_be_seen(self, surprises: list[_Surprise]) -> None:
        await _time_to_see()
        for surprise in surprises:
            surprise.seen_at = now()

    def forget(self) -> None:
        """The user has named what to act on since."""
        self._latest.clear()

    def allow(self, app: ThemedApp, subject: Hashable = None) -> bool:
        """Whether the key that is being handled may act on `subject`. If not, the user is told."""
        unseen = (surprise for surprise in self._latest if app.type_ahead.pressed_at < surprise.seen_at)
        if app.type_ahead.is_out_of_step or any(subject is None or each.spared != subject for each in unseen):
            refuse_as_unseen(app)
            return False
        return True


def refuse_as_unseen(app: ThemedApp) -> None:
    app.refuse_typing(tr("The screen has only just changed, so that key did nothing. Look, and press it again."))
