"""Using the app as a person does: keys in, the screen's text out."""

import asyncio
from contextlib import asynccontextmanager

from textual.events import Key

from vaulttui.tui.app import VaultApp
from vaulttui.vault.config.settings import UserSettings

PATIENCE = 60  # Seconds after which a wait is a failure.


class User:
    does_not_wait_for = frozenset()  # Groups of workers.

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def cursor_line(self):
        return next(line for line in self.lines if "│▌" in line[:3]).split("││")[0]

    @property
    def notice(self):
        return " ".join(note.message for note in self.app._notifications)

    def _is_busy(self):
        # A flow that has a dialog open waits for the user.
        is_asking = len(self.app.screen_stack) > 1
        passed_over = self.does_not_wait_for | ({"flow"} if is_asking else set())
        return not self.app.type_ahead.is_idle or any(
            not worker.is_finished and worker.group not in passed_over for worker in self.app.workers
        )

    async def until(self, is_so):
        async with asyncio.timeout(PATIENCE):
            calm = 0
            while calm < 2:
                await self.pilot.pause(0)
                calm = calm + 1 if not self._is_busy() and is_so() else 0
                await asyncio.sleep(0.005)

    async def settle(self):
        await self.until(lambda: True)

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def loaded(self):
        session = getattr(self.app, "session", None)
        await self.until(lambda: session is None or session.grouped or session.failure)

    async def press(self, keys):
        for key in keys.split():
            await self.pilot.press(key)
            await self.settle()

    async def rush(self, *keys):
        """All at once, as a terminal delivers what was typed while the app was busy."""
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(Key({"/": "slash"}.get(key, key), character))
        await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()


@asynccontextmanager
async def using(root, size=(80, 24), **settings):
    # As `App.run` does, where Python has them.
    asyncio.get_running_loop().set_task_factory(getattr(asyncio, "eager_task_factory", None))
    async with VaultApp(root, UserSettings(**settings)).run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.loaded()
        yield user
