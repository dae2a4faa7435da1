"""Hold the fixes that the user gathers, to review them together."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from textual.message import Message
from textual.message_pump import MessagePump

from vaulttui import FindingId, Request, Workspace
from vaulttui.views.findings.staged_files import RestoredFixes, StagedFiles, StagedFix


class StagedFixes:
    """Keep the staged fixes in memory and on disk.

    Its fields belong to the UI thread. Its files are written in order, on a thread of their own.
    """

    class Failed(Message):
        """Report that the staged fixes could not be saved or read."""

        def __init__(self, error: OSError) -> None:
            super().__init__()
            self.error = error

    def __init__(self, workspace: Workspace, listener: MessagePump, *, is_kept: bool) -> None:
        self.requests: list[Request] = []
        self.findings: set[FindingId] = set()
        self.is_on = False
        self._workspace, self._listener = workspace, listener
        self._files = StagedFiles(workspace.root) if is_kept else None
        self._has_failed = False
        self._writer = ThreadPoolExecutor(1, "staging")

    def add(self, request: Request, covers: Sequence[FindingId]) -> None:
        """Keep a fix's request for later review, and save it. `covers` are the findings that it fixes."""
        self.requests.append(request)
        self.findings.update(covers)
        self._write(lambda files: files.add(StagedFix(request, covers)))

    def clear(self) -> None:
        """Drop all staged fixes, from memory and from disk, and turn staging off."""
        self.requests, self.findings, self.is_on = [], set(), False
        self._write(StagedFiles.clear)

    async def restore(self) -> RestoredFixes:
        """Load the fixes that were still staged when the app last ended."""
        restored = RestoredFixes()
        if self._files:
            try:
                restored = await asyncio.wrap_future(self._writer.submit(self._files.restore, self._workspace))
            except OSError as error:
                self._listener.post_message(self.Failed(error))
        self.requests[:0] = (fix.request for fix in restored.fixes)
        self.findings.update(finding for fix in restored.fixes for finding in fix.covers)
        return restored

    async def would_be_lost(self) -> bool:
        """Tell whether quitting now would lose staged fixes. It waits for the writes that are under way."""
        await asyncio.wrap_future(self._writer.submit(lambda: None))
        return bool(self.requests) and (self._files is None or self._has_failed)

    def close(self) -> None:
        """Wait for the queued writes to finish, and stop their thread."""
        self._writer.shutdown()

    def _write(self, change: Callable[[StagedFiles], None]) -> None:
        """Queue a change to the staged fixes' files, if they are kept on disk. Post `Failed` if it fails."""

        def write(files: StagedFiles) -> None:
            try:
                change(files)
            except OSError as error:
                self._has_failed = True
                self._listener.post_message(self.Failed(error))

        if self._files:
            self._writer.submit(write, self._files)
