"""Compute the seal: the hash by which a person approves exactly one plan."""

import hashlib
import json

import msgspec

from vaulttui.common.errors import Invalid, PlanDrift
from vaulttui.common.translation import tr
from vaulttui.storage.change_set import ChangeSet


def digest(data: bytes | None) -> str | None:
    """Give the SHA-256 of the bytes in hex, or None for no file."""
    return None if data is None else hashlib.sha256(data).hexdigest()


def parse_digest(text: str, refusal: str, **values: object) -> str:
    """Check a SHA-256 that a user gave, and put it in lower case.

    `refusal` is a phrase, and `values` are its fields.
    """
    value = text.strip().lower()
    if len(value) != 64 or value.strip("0123456789abcdef"):
        raise Invalid(tr(refusal, **values), tr("Give all 64 hexadecimal digits."))
    return value


def seal_of(change_set: ChangeSet, recovery: msgspec.Struct | None) -> str:
    """Compute the SHA-256 by which a plan is approved, over its paths, moves, and bytes before and after."""
    form = {
        "version": 1,
        "changes": sorted(
            (change.path, digest(change.before) or "", digest(change.after) or "") for change in change_set.changes
        ),
        "moves": sorted(change_set.moves),
        "discards": sorted(map(msgspec.structs.astuple, change_set.discards)),
        "folders": [sorted(change_set.new_folders), sorted(change_set.old_folders)],
        "recovery": msgspec.to_builtins(recovery),
    }
    return hashlib.sha256(json.dumps(form, sort_keys=True).encode()).hexdigest()


def drift_error(cause: str) -> PlanDrift:
    """Make the error for a plan that is no longer the one that was approved."""
    return PlanDrift(cause, tr("Nothing was written. Preview it again, and approve the new seal."))
