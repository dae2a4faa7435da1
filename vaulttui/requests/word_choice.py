"""Read and set `keep_words` on any request. Left at None, it means what the settings say."""

from collections.abc import Callable

import msgspec

from vaulttui.requests.batch import Batch
from vaulttui.requests.codec import decode_request, encode_request
from vaulttui.requests.request import Request

_FIELDS = ("keep_words", "keep_text")  # The second is its name in the fixes for broken links.


def keeps_words(request: Request) -> bool | None:
    """Tell whether the request, or any step of it, keeps the words that links show. None if it has no such option."""
    steps = request.requests() if isinstance(request, Batch) else [request]
    choices = [bool(getattr(step, field)) for step in steps for field in _FIELDS if hasattr(step, field)]
    return any(choices) if choices else None


def with_keep_words(request: Request, is_on: bool) -> Request:
    """Copy the request with `keep_words` (links go on showing their old words) on or off in each step that has it."""
    return _with_choice(request, lambda step, chosen: is_on)


def with_default_keep_words(request: Request, default: Callable[[Request], bool]) -> Request:
    """Copy the request with `keep_words` set to `default(step)` in each step where it is still None."""
    return _with_choice(request, lambda step, chosen: default(step) if chosen is None else chosen)


def decode_proposed(encoded: object) -> Request:
    """Decode a stored proposal's request. An unset `keep_words` becomes False, whatever the settings say now."""
    return with_default_keep_words(decode_request(encoded), lambda step: False)


def _with_choice(request: Request, choose: Callable[[Request, bool | None], bool]) -> Request:
    """Copy the request with `keep_words` set, in each step, to what `choose` makes of its present value."""
    if isinstance(request, Batch):
        steps = (encode_request(_with_choice(step, choose)) for step in request.requests())
        return msgspec.structs.replace(request, steps=tuple(steps))
    choices = {field: choose(request, getattr(request, field)) for field in _FIELDS if hasattr(request, field)}
    return msgspec.structs.replace(request, **choices) if choices else request
