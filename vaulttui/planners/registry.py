"""Requests as JSON, and back."""

from functools import cache
from importlib import import_module

import msgspec

from vaulttui.errors import Invalid
from vaulttui.planners.request import Request

# The modules of this package that define a kind of request.
_MODULES = [
    "bundle",
    "accept",
    "fill",
    "merge",
    "move",
    "new_note",
    "relink",
    "tidy",
    "recovery",
    "undo",
    "tolvi_init",
    "tolvi_sync",
    "properties",
    "schema_note",
    "tags",
]


def encode_request(request: Request) -> dict[str, object]:
    encoded: dict[str, object] = msgspec.to_builtins(request)
    return encoded


@cache
def _kinds() -> dict[object, type[Request]]:
    for module in _MODULES:
        import_module(f"vaulttui.planners.{module}")
    kinds: dict[object, type[Request]] = {}
    waiting = [Request]
    while waiting:
        kind = waiting.pop()
        if kind.__struct_config__.tag != kind.__name__:  # One with no tag of its own is only a base.
            kinds[kind.__struct_config__.tag] = kind
        waiting += kind.__subclasses__()
    return kinds


def decode_request(encoded: object) -> Request:
    kinds = _kinds()
    try:
        if not isinstance(encoded, dict) or encoded.get("op") not in kinds:
            raise ValueError("its kind is not known to this version")
        return msgspec.convert(encoded, kinds[encoded["op"]])
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise Invalid(f"The stored request cannot be read: {error}.", "Reject it, or upgrade vaulttui.") from error
