"""A plan: the exact bytes that an operation expects and leaves, with the edits that explain them."""

from typing import Literal

import msgspec

from vaulttui.common.paths import is_hidden
from vaulttui.storage.undo_hints import UndoHints
from vaulttui.storage.warnings import PlanWarning, Remark


class Change(msgspec.Struct, frozen=True):
    """One file's content. No `before` creates it; no `after` deletes it. If they are equal, it is only checked."""

    path: str
    before: bytes | None
    after: bytes | None
    links_only: bool = False
    mode: int | None = None  # For a new file; a rewritten one keeps its own.
    mtime_ns: int | None = None  # For a deleted file that comes back.
    attributes: dict[str, bytes] | None = None  # Its extended attributes, likewise.


class Discard(msgspec.Struct, frozen=True):
    """A file deleted without being read, such as a video. It is renamed into the history."""

    path: str
    size: int
    mtime_ns: int


class Recovery(msgspec.Struct, frozen=True, kw_only=True):
    """What to do with a pending journal. The default rolls all of it back."""

    operation_id: str
    forward: bool = False
    only: tuple[str, ...] = ()
    expect: dict[str, str | None] = {}  # The present SHA-256 of each edited file to take too; None for no file.
    dismiss: bool = False
    adopt: bool = False  # Take another machine's journal as this one's.


class Edit(msgspec.Struct, frozen=True):
    """One located edit, or a mention left alone. `before` and `after` are the whole reference."""

    path: str
    line: int
    column: int
    form: str
    before: str
    after: str
    id: str = ""  # What `Choices.skipped_edits` names it by; empty if it cannot be left out.
    language: str = ""  # Of the query that it is in, or `settings`.
    was_broken: bool = False  # Of one that is left out: its link was broken before the plan.

    @property
    def group(self) -> Literal["links", "queries", "settings"]:
        if self.language == "settings" or is_hidden(self.path):
            return "settings"
        return "queries" if self.language else "links"


class StillNamed(msgspec.Struct, frozen=True):
    """A line that holds an old name, and that the plan does not change."""

    path: str  # After the plan.
    line: int
    text: str
    origin: str  # The path before it.


class LaterEdit(msgspec.Struct, frozen=True):
    """Lines that were written since an operation, and that its undo keeps. With no text, lines were removed."""

    path: str
    line: int
    text: str


class Plan(msgspec.Struct, kw_only=True):
    """Applied in this order: rewrites and deletes, then all moves as if at once, then creates.

    So a rewrite or a delete names the path before any move, a create names its final path, and a move may land on a
    path that another move or a delete frees. Moves are of files, never of folders.
    """

    title: str
    changes: list[Change] = []
    moves: list[tuple[str, str]] = []
    discards: list[Discard] = []
    new_folders: list[str] = []  # Wanted even if empty; those that files need are made anyway.
    old_folders: list[str] = []  # Removed at the end if they are empty.
    keep_mtime: bool = False  # For the changes that are `links_only`.
    edits: list[Edit] = []
    left_out: list[Edit] = []
    mentions: list[Edit] = []
    still_named: list[StillNamed] = []
    named_in_prose: int = 0
    typed_warnings: list[PlanWarning] = []
    keeps_links: bool = False  # Every link is meant to lead where it did, which is checked after writing.
    needs_every_edit: bool = True  # With `keeps_links`: an edit that is left out breaks its link.
    reworded: list[str] = []  # The files that this check passes over, since their links are meant to change.
    report: dict[str, object] = {}  # What the planner adds to the reply, such as a bundle's steps.
    preview_report: dict[str, object] = {}  # What it adds to a preview only.
    undoes: str | None = None  # The operation that this plan reverses.
    undo_hints: UndoHints | None = None  # Kept in the journal, for its own undo.
    later_edits: list[LaterEdit] = []
    recovery: Recovery | None = None  # If set, this is what runs; the changes and moves only show its effect.

    @property
    def warnings(self) -> list[str]:
        return list(map(str, self.typed_warnings))

    def warn(self, text: str) -> None:
        self.typed_warnings.append(Remark(text))

    @property
    def is_empty(self) -> bool:
        acts = self.moves or self.discards or self.new_folders or self.old_folders or self.recovery
        if self.undoes:  # It is recorded even so, or the next undo would take the same operation.
            return False
        return not acts and all(change.before == change.after for change in self.changes)


class Choices(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a reviewer left out."""

    skipped_files: frozenset[str] = frozenset()
    skipped_edits: frozenset[str] = frozenset()
