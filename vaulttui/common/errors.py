"""Define the errors that users see. Each has a `kind` for JSON replies and an exit code."""

from typing import TypedDict, Unpack

from vaulttui.common.translation import phrase, tr

# The system words its failures in English. These are the ones that a vault is likely to meet.
SYSTEM_CAUSES = (
    phrase("Permission denied"),
    phrase("Operation not permitted"),
    phrase("No such file or directory"),
    phrase("File exists"),
    phrase("Is a directory"),
    phrase("Not a directory"),
    phrase("Directory not empty"),
    phrase("File name too long"),
    phrase("No space left on device"),
    phrase("Disk quota exceeded"),
    phrase("Read-only file system"),
    phrase("Input/output error"),
    phrase("Too many open files"),
    phrase("Too many levels of symbolic links"),
)


def cause_of(error: OSError) -> str:
    """Word a system error for the user, in their language where it is a usual one."""
    return tr(error.strerror or str(error))


class ErrorFields(TypedDict, total=False):
    """List the fields that an error may add to its JSON reply. Each is a promise, so none is ever taken away."""

    candidates: object
    cause: object
    clashes: object
    column: object
    errors: object
    existing: object
    failedStep: object
    free: object
    operationId: object
    paths: object
    stop_reason: object


class VaultError(Exception):
    """Refuse or report a failure. `message` says what happened and where, and `hint` what to do next.

    `details` joins the JSON reply.
    """

    kind = "failed"
    exit_code = 1

    def __init__(self, message: str, hint: str = "", **details: Unpack[ErrorFields]) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.details: dict[str, object] = dict(details)

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()

    def reply(self) -> dict[str, object]:
        """Describe the error for a JSON reply: `ok` (false), its kind, its message with the hint, and its details."""
        return {"ok": False, "kind": self.kind, "error": str(self), **self.details}


class Invalid(VaultError):
    kind, exit_code = "invalid", 2


class NotFound(VaultError):
    kind, exit_code = "not_found", 2


class Ambiguous(VaultError):
    kind, exit_code = "ambiguous", 2


class NoVault(VaultError):
    kind, exit_code = "no_vault", 3


class Exists(VaultError):
    kind, exit_code = "exists", 3


class Conflict(VaultError):
    kind, exit_code = "conflict", 3


class PlanDrift(VaultError):
    kind, exit_code = "plan_drift", 3


class PendingJournal(VaultError):
    kind, exit_code = "pending_journal", 3


class Busy(VaultError):
    kind, exit_code = "busy", 3


class NotApproved(VaultError):
    kind, exit_code = "not_approved", 3


class SettingsError(VaultError):
    kind, exit_code = "settings", 4


class ServiceError(VaultError):
    kind, exit_code = "service", 5


class CannotEdit(VaultError):
    """Refuse an edit that one file cannot take safely, as with invalid YAML or a missing heading."""
