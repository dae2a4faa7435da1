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
from vaulttui.tui.keyboard.typeahead import TypeAhead, now

_SECONDS_TO_SEE = 0.8
_REMEMBERED = 200


async def _time_to_see() -> None:
    """Wait for as long as a person needs to notice a change."""
    await asyncio.sleep(_SECONDS_TO_SEE)


class GuardedApp(Protocol):
    """Describe what the guard needs of the app."""

    type_ahead: TypeAhead

    def refuse_typing(self, reason: str) -> None:
        """Say why a key did nothing, and ignore typing until the user pauses."""


class _UnseenChange(msgspec.Struct):
    """Record one change that the user did not cause, and when they can be taken to have seen it."""

    spared: Hashable  # What keys acted on both before and after it, or None.
    seen_at: float = math.inf
    is_in_view: bool = False


class InputGuard:
    """Track what changed by itself on one screen, or in the whole app, and refuse keys that came too soon."""

    def __init__(self, owner: DOMNode) -> None:
        self._owner = owner
        self._latest: deque[_UnseenChange] = deque(maxlen=_REMEMBERED)

    def note_change(self, *, spared: Hashable = None) -> None:
        """Record that the screen changed by itself, so that keys are refused until the user has had time to see it.

        Keys may still act on the selection `spared`, which the change left as it was.
        """
        self._latest.append(_UnseenChange(spared))
        if not isinstance(self._owner, Screen) or self._owner.is_active:
            self.come_into_view()

    def come_into_view(self) -> None:
        """Start the user's time to notice the screen changes that happened out of sight.

        Time under a dialog, or on another screen, does not count.
        """
        if hidden := [change for change in self._latest if not change.is_in_view]:
            for change in hidden:
                change.is_in_view = True
            self._owner.run_worker(self._mark_seen_later(hidden), group="seeing")

    async def _mark_seen_later(self, changes: list[_UnseenChange]) -> None:
        """Wait as long as a person needs to notice these screen changes, and then stop refusing keys for them."""
        await _time_to_see()
        for change in changes:
            change.seen_at = now()

    def reset(self) -> None:
        """Stop refusing keys for earlier changes to the screen. Call it once the user has made a new selection."""
        self._latest.clear()

    def allow(self, app: GuardedApp, target: Hashable = None) -> bool:
        """Tell whether the current key may act on the selection `target`. If not, show the user why.

        It may not if it was pressed before the user could have seen a change that they did not cause.
        """
        unseen = (change for change in self._latest if app.type_ahead.pressed_at < change.seen_at)
        if app.type_ahead.is_out_of_step or any(target is None or each.spared != target for each in unseen):
            refuse_as_unseen(app)
            return False
        return True


def refuse_as_unseen(app: GuardedApp) -> None:
    """Tell the user that their key did nothing, because the screen had only just changed."""
    app.refuse_typing(tr("The screen has only just changed, so that key did nothing. Look, and press it again."))
