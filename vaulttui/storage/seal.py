"""The hash by which a person approves exactly one plan."""

import hashlib
import json

import msgspec

from vaulttui.common.errors import Invalid, PlanDrift
from vaulttui.common.translation import phrase, tr
from vaulttui.storage.plan import Plan


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def parse_digest(text: str, refusal: str, **values: object) -> str:
    """A SHA-256 as a user gave it, in its one spelling. `refusal` is a phrase, and `values` are its fields."""
    value = text.strip().lower()
    if len(value) != 64 or value.strip("0123456789abcdef"):
        raise Invalid(tr(refusal, **values), tr("Give all 64 hexadecimal digits."))
    return value


def seal(plan: Plan) -> str:
    form = {
        "version": 1,
        "changes": sorted(
            (change.path, digest(change.before) or "", digest(change.after) or "") for change in plan.changes
        ),
        "moves": sorted(plan.moves),
        "discards": sorted(map(msgspec.structs.astuple, plan.discards)),
        "folders": [sorted(plan.new_folders), sorted(plan.old_folders)],
        "recovery": msgspec.to_builtins(plan.recovery),
    }
    return hashlib.sha256(json.dumps(form, sort_keys=True).encode()).hexdigest()


def check_seal(plan: Plan, approved: str) -> None:
    if seal(plan) != parse_digest(approved, phrase("The seal is not a SHA-256.")):
        raise drift(tr("The plan is no longer the one that was approved."))


def drift(cause: str) -> PlanDrift:
    return PlanDrift(cause, tr("Nothing was written. Preview it again, and approve the new seal."))
