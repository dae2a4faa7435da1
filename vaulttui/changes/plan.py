"""A plan: the exact bytes that an operation expects and leaves, with the edits that explain them."""

import msgspec


class Change(msgspec.Struct, frozen=True):
    """One file's content. No `before` creates it; no `after` deletes it."""

    path: str
    before: bytes | None
    after: bytes | None
    links_only: bool = False


class Edit(msgspec.Struct, frozen=True):
    """One located edit, or a mention left alone. `before` and `after` are the whole reference."""

    path: str
    line: int
    column: int
    form: str
    before: str
    after: str
    id: str = ""  # What `Choices.skipped_edits` names it by; empty if it cannot be left out.


class Plan(msgspec.Struct, kw_only=True):
    """Applied in this order: rewrites and deletes, then all moves as if at once, then creates.

    So a rewrite or a delete names the path before any move, a create names its final path, and a move may land on a
    path that another move or a delete frees. Moves are of files, never of folders.
    """

    title: str
    changes: list[Change] = []
    moves: list[tuple[str, str]] = []
    new_folders: list[str] = []  # Wanted even if empty; those that files need are made anyway.
    old_folders: list[str] = []  # Removed at the end if they are empty.
    keep_mtime: bool = False  # For the changes that are `links_only`.
    edits: list[Edit] = []
    left_out: list[Edit] = []
    mentions: list[Edit] = []
    warnings: list[str] = []
    keeps_links: bool = False  # Every link is meant to lead where it did, which is checked after writing.
    reworded: list[str] = []  # The files that this check passes over, since their links are meant to change.
    report: dict[str, object] = {}  # What the planner adds to the reply, such as a bundle's steps.
