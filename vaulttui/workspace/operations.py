"""List the operations that were written to a vault: those that ended, and those that were interrupted."""

import builtins
from pathlib import Path

from vaulttui.storage.history.operations import Copy, Operation
from vaulttui.storage.plan import Plan
from vaulttui.storage.recovery.pending import Pending
from vaulttui.storage.store import Store


class OperationHistory:
    """Show and prune the history. To reverse an operation, apply an `Undo` request."""

    def __init__(self, root: Path) -> None:
        self._store = Store(root)

    def list(self) -> builtins.list[Operation]:
        """List the operations, newest first."""
        return self._store.history()

    def plan(self, operation_id: str) -> Plan:
        """Give what an operation did, for showing its diff."""
        return self._store.operation_plan(operation_id)

    def salvage(self, operation_id: str) -> builtins.list[Copy]:
        """List the copies that an operation keeps: files that it deleted, and edits that a rollback set aside."""
        return self._store.salvage(operation_id)

    def expired(self, days: int | None = None) -> builtins.list[Operation]:
        """List the operations that are older than `days`, or past the limits in the user's settings."""
        return self._store.expired(days)

    def prune(self, operations: builtins.list[Operation], days: int | None = None) -> None:
        """Remove these operations for good, and the decided proposals that are older than `days`."""
        self._store.prune(operations, days)


class PendingJournals:
    """Show the interrupted operations. To roll one back or finish it, apply a `Recover` request."""

    def __init__(self, root: Path) -> None:
        self._store = Store(root)

    def pending(self) -> list[Pending]:
        """List the open journals, each with the state of its files."""
        return self._store.pending()

    def check_writable(self) -> None:
        """Raise `PendingJournal` if an interrupted operation would stop a write."""
        self._store.check_writable()
