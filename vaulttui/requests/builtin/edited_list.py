"""Moving files by editing a list of their paths."""

from collections.abc import Sequence

from vaulttui.common.errors import Invalid
from vaulttui.common.text import decode, encode
from vaulttui.common.translation import tr


def as_list_to_edit(paths: Sequence[str]) -> bytes:
    for path in paths:
        if "\n" in path or "\r" in path:
            message = tr("{path} has a line break in its name, and cannot be listed.", path=repr(path))
            raise Invalid(message, tr("Rename it by itself first."))
    return encode("".join(f"{path}\n" for path in paths))


def moves_in_list(paths: Sequence[str], edited: bytes) -> tuple[tuple[str, str], ...]:
    """A line is known by its place, so none may be added or dropped."""
    lines = [line.removesuffix("\r") for line in decode(edited).removeprefix("\ufeff").split("\n") if line.strip()]
    if len(lines) != len(paths):
        message = tr("The list had {before:,} lines and now has {after:,}.", before=len(paths), after=len(lines))
        raise Invalid(message, tr("Change lines, but add or remove none. Nothing was moved."))
    return tuple(
        (f"/{old}", new.strip()) for old, new in zip(paths, lines, strict=True) if old not in (new, new.strip())
    )
