"""Keep a key from acting on something that the user has not had time to see.

The user expects what their own keys bring up, so `f y` may be typed at once. They do not expect what comes or changes
by itself: a key pressed before that had been in view for a moment was meant for something else.
"""

import asyncio
import math
from collections import deque
from collections.abc import Hashable
from typing import Protocol

import msgspec
from textual.dom import DOMNode
from textual.screen import Screen

from vaulttui.common.translation import tr
from vaulttui.tui.typeahead import TypeAhead, now

_SECONDS_TO_SEE = 0.8
_REMEMBERED = 200


async def _time_to_see() -> None:
    """Wait for as long as a person needs to notice a change."""
    await asyncio.sleep(_SECONDS_TO_SEE)


class GuardedApp(Protocol):
    """Describe what the guard needs of the app."""

    type_ahead: TypeAhead

    def refuse_typing(self, reason: str) -> None: ...


class _Surprise(msgspec.Struct):
    """Record one change that the user did not cause, and when they can be taken to have seen it."""

    spared: Hashable  # What keys acted on both before and after it, or None.
    seen_at: float = math.inf
    is_in_view: bool = False


class Surprises:
    """Track what changed by itself on one screen, or in the whole app, and refuse keys that came too soon."""

    def __init__(self, place: DOMNode) -> None:
        self._place = place
        self._latest: deque[_Surprise] = deque(maxlen=_REMEMBERED)

    def add(self, *, spared: Hashable = None) -> None:
        """Record a change that the user did not cause. Keys may still act on `spared`, which it left as it was."""
        self._latest.append(_Surprise(spared))
        if not isinstance(self._place, Screen) or self._place.is_active:
            self.come_into_view()

    def come_into_view(self) -> None:
        """Start the clock for the changes that were hidden.

        Time under a dialog, or on another screen, does not count.
        """
        if hidden := [surprise for surprise in self._latest if not surprise.is_in_view]:
            for surprise in hidden:
                surprise.is_in_view = True
            self._place.run_worker(self._let_be_seen(hidden), group="seeing")

    async def _let_be_seen(self, surprises: list[_Surprise]) -> None:
        """Mark the changes as seen, after a moment."""
        await _time_to_see()
        for surprise in surprises:
            surprise.seen_at = now()

    def forget(self) -> None:
        """Forget the recorded changes. Call it once the user has chosen afresh what to act on."""
        self._latest.clear()

    def allow(self, app: GuardedApp, subject: Hashable = None) -> bool:
        """Tell whether the key that is being handled may act on `target`. If not, show the user why."""
        unseen = (surprise for surprise in self._latest if app.type_ahead.pressed_at < surprise.seen_at)
        if app.type_ahead.is_out_of_step or any(subject is None or each.spared != subject for each in unseen):
            refuse_as_unseen(app)
            return False
        return True


def refuse_as_unseen(app: GuardedApp) -> None:
    """Tell the user that their key did nothing, because the screen had only just changed."""
    app.refuse_typing(tr("The screen has only just changed, so that key did nothing. Look, and press it again."))
