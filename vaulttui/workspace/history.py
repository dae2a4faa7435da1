"""What `Workspace.store` gives, and the requests that undo or recover an operation."""

from vaulttui.requests.builtin.recover import Recover, parse_expectations
from vaulttui.requests.builtin.undo import Undo
from vaulttui.storage.history.operations import Copy, Operation
from vaulttui.storage.journal.inspection import FileState
from vaulttui.storage.plan import Recovery
from vaulttui.storage.proposals import COMMAND_LINE, Proposal
from vaulttui.storage.recovery.pending import Pending

__all__ = [
    "COMMAND_LINE",
    "Copy",
    "FileState",
    "Operation",
    "Pending",
    "Proposal",
    "Recover",
    "Recovery",
    "Undo",
    "parse_expectations",
]
