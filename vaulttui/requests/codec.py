"""Convert requests to and from JSON. Proposals store it, so a request's tag and fields keep their names for good."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import chain

import msgspec

from vaulttui.common.errors import Invalid
from vaulttui.common.plugins import modules_below
from vaulttui.common.translation import tr
from vaulttui.requests.request import Request

_PACKAGES = ("refactorings", "audit.fixes", "requests", "profiles")
# Stored, a request without this field has it off, as one from before the field does. Null leaves it to the settings.
_KEEP_WORDS = "keep_words"


def encode_request(request: Request) -> dict[str, object]:
    """Turn a request into JSON values, with its tag as `op` and without the fields that have their default."""
    encoded: dict[str, object] = msgspec.to_builtins(request)
    if getattr(request, _KEEP_WORDS, False) is None:
        encoded[_KEEP_WORDS] = None
    elif encoded.get(_KEEP_WORDS) is False:
        del encoded[_KEEP_WORDS]
    return encoded


def decode_request(encoded: object) -> Request:
    """Rebuild a request from its JSON values. Raise `Invalid` if this version cannot read them."""
    try:
        kind = None
        if isinstance(encoded, dict):
            kind = _request_type(encoded.get("op"))
        if kind is None:
            raise ValueError(tr("its kind is not known to this version"))
        if isinstance(encoded, dict) and _KEEP_WORDS in kind.__struct_fields__:
            encoded = {_KEEP_WORDS: False} | encoded
        return msgspec.convert(encoded, kind)
    except (ValueError, TypeError, msgspec.ValidationError) as error:
        raise Invalid(
            tr("The stored request cannot be read: {cause}.", cause=error), tr("Reject it, or upgrade vaulttui.")
        ) from error


@cache
def _request_type(tag: object) -> type[Request] | None:
    """Find the request class with this tag, loading modules only until it turns up."""
    for module in chain(["requests.batch"], *map(modules_below, _PACKAGES)):
        import_module(f"vaulttui.{module}")
        for kind in _descendants(Request):
            is_only_a_base = kind.__struct_config__.tag == kind.__name__
            if kind.__struct_config__.tag == tag and not is_only_a_base:
                return kind
    return None


def _descendants(base: type[Request]) -> Iterator[type[Request]]:
    """Yield every loaded subclass, at any depth."""
    for kind in base.__subclasses__():
        yield kind
        yield from _descendants(kind)
