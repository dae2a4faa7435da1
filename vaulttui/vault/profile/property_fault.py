"""What is wrong with one property of a note, as a profile tells it."""

from typing import NamedTuple


class Remedy(NamedTuple):
    """A property to set in another note."""

    path: str
    key: str
    value: str | None


class PropertyFault(NamedTuple):
    field: str
    reason: str
    allowed: tuple[str, ...] = ()  # If they are few.
    remedy: Remedy | None = None
