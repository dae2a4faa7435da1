"""Hold what an operation tells its undo, since the files' bytes do not show it."""

from typing import Literal

import msgspec


class Rename(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel"):
    """Say that a tag, a property or a property's value took a new name in the whole vault."""

    kind: Literal["tag", "property", "value"]
    old: str
    new: str
    key: str = ""  # The property whose value it is.
    exact: bool = False  # The tags nested under it kept their names.
    was_taken: bool = False  # The new name was in use already, so a later use of it may mean either.

    def reversed(self) -> "Rename":
        """Give the opposite rename, from the new name to the old one, with `was_taken` cleared."""
        return Rename(self.kind, self.new, self.old, self.key, self.exact)


class UndoHints(msgspec.Struct, omit_defaults=True, rename="camel"):
    """Collect an operation's hints, which are stored in its journal."""

    renames: list[Rename] = []
    # The files that links were pointed away from, each with the digest of its bytes in hex, or "" if it was not read.
    former_targets: dict[str, str] = {}
