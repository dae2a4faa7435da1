"""Bundles, from the JSON that scripts and agents send."""

from vaulttui.requests.bundle.call import decode_call, parse_call
from vaulttui.requests.bundle.steps import AnyStep

__all__ = ["AnyStep", "decode_call", "parse_call"]
