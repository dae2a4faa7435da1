"""Describe what a profile finds wrong with one property of a note."""

from typing import NamedTuple


class Remedy(NamedTuple):
    """Name a property to set in another note, which would mend the fault."""

    path: str
    key: str
    value: str | None


class PropertyFault(NamedTuple):
    field: str
    reason: str
    allowed: tuple[str, ...] = ()  # If they are few.
    remedy: Remedy | None = None
