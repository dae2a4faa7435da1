"""Describe a change to a vault as paths with their bytes before and after, whoever made it."""

import msgspec


class Change(msgspec.Struct, frozen=True):
    """Change one file's content.

    No `before` creates it; no `after` deletes it. If they are equal, it is only checked.
    """

    path: str
    before: bytes | None
    after: bytes | None
    links_only: bool = False
    mode: int | None = None  # For a new file; a rewritten one keeps its own.
    mtime_ns: int | None = None  # For a deleted file that comes back.
    attributes: dict[str, bytes] | None = None  # Its extended attributes, likewise.


class Discard(msgspec.Struct, frozen=True):
    """Delete a file without reading it, such as a video. A plan does so by renaming it into the history."""

    path: str
    size: int
    mtime_ns: int


class ChangeSet(msgspec.Struct, kw_only=True):
    """Hold changes that happen in this order: rewrites and deletes, then all moves as if at once, then creates.

    So a rewrite or a delete names the path before any move, a create names its final path, and a move may land on a
    path that another move or a delete frees. Moves are of files, never of folders.
    """

    changes: list[Change] = []
    moves: list[tuple[str, str]] = []
    discards: list[Discard] = []
    new_folders: list[str] = []  # Wanted even if empty; those that files need are made anyway.
    old_folders: list[str] = []  # Removed at the end if they are empty.
