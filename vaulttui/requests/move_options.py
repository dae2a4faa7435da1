"""Declare the options that the refactorings which move files share."""

from collections.abc import Sequence
from typing import Annotated

from vaulttui.common.errors import Invalid
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import EditFilter
from vaulttui.edit.moves.aliases import add_old_name_as_alias
from vaulttui.edit.moves.empty_folders import prune_emptied_folders
from vaulttui.edit.moves.move import move_files
from vaulttui.requests.fields import Excluded, Flag, IncludeMentions, KeepSettings, KeepWords
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import BatchPhase


class MoveOptions(Refactoring, frozen=True, kw_only=True):
    """Subclass this for a refactoring that moves files, to get the options of `move`."""

    exclude: Excluded = ()
    include_mentions: IncludeMentions = False
    keep_alias: Annotated[bool, Flag(phrase("Add the old name to the note's aliases."))] = False
    keep_mtime: Annotated[bool, Flag(phrase("Keep the modified time of files in which only links change."))] = False
    keep_settings: KeepSettings = False
    keep_words: KeepWords = None
    prune_folders: Annotated[bool, Flag(phrase("Remove the folders that the move empties."))] = False

    batch_phase = BatchPhase.REMOVE

    @property
    def edit_filter(self) -> EditFilter:
        """Say which references the options let the move rewrite."""
        return EditFilter.from_options(
            exclude=self.exclude,
            include_mentions=self.include_mentions,
            keep_settings=self.keep_settings,
            keep_words=self.keep_words,
        )

    def move(self, draft: Draft, pairs: Sequence[tuple[str, str]]) -> None:
        """Stage the moves, given as exact old and new paths, with all that the options ask for."""
        folders = len(draft.log.new_folders)
        moved = move_files(draft, pairs, edit_filter=self.edit_filter)
        if len(pairs) == 1 and not moved and len(draft.log.new_folders) == folders:
            ((old, _),) = pairs
            raise Invalid(tr("{path} already has that name and place.", path=old), tr("Give a new one."))
        draft.keep_mtime |= self.keep_mtime
        if self.prune_folders:
            prune_emptied_folders(draft, moved)
        if self.keep_alias:
            for old, new in moved.items():
                add_old_name_as_alias(draft, old, new)
