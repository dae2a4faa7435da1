"""What the refactorings that move files have in common."""

from collections.abc import Sequence
from typing import Annotated

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import fold, is_hidden, stem_of
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.moves.empty_folders import prune_emptied_folders
from vaulttui.edit.moves.move import move_files
from vaulttui.requests.fields import Excluded, Flag, IncludeMentions, KeepSettings, KeepWords
from vaulttui.requests.refactoring import Refactoring
from vaulttui.requests.request import Turn
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.properties import extend_property
from vaulttui.syntax.yaml.values import aliases_of, key_of
from vaulttui.vault.selection import from_globs


def move_title(old: str, new: str) -> str:
    if "/" in new:
        return tr("Move {what} to {other}", what=old, other=new)
    return tr("Rename {what} to {other}", what=old, other=new)


class MoveOptions(Refactoring, frozen=True, kw_only=True):
    exclude: Excluded = ()
    include_mentions: IncludeMentions = False
    keep_alias: Annotated[bool, Flag(phrase("Add the old name to the note's aliases."))] = False
    keep_mtime: Annotated[bool, Flag(phrase("Keep the modified time of files in which only links change."))] = False
    keep_settings: KeepSettings = False
    keep_words: KeepWords = None
    prune_folders: Annotated[bool, Flag(phrase("Remove the folders that the move empties."))] = False

    turn = Turn.REMOVE

    @property
    def reach(self) -> Reach:
        return Reach(from_globs(self.exclude), self.include_mentions, self.keep_settings, bool(self.keep_words))

    def move(self, draft: Draft, pairs: Sequence[tuple[str, str]]) -> None:
        folders = len(draft.log.new_folders)
        moved = move_files(draft, pairs, reach=self.reach)
        if len(pairs) == 1 and not moved and len(draft.log.new_folders) == folders:
            raise Invalid(tr("{path} already has that name and place.", path=pairs[0][0]), tr("Give a new one."))
        draft.keep_mtime |= self.keep_mtime
        if self.prune_folders:
            prune_emptied_folders(draft, moved)
        if self.keep_alias:
            for old, new in moved.items():
                _keep_alias(draft, old, new)


def _keep_alias(draft: Draft, old: str, new: str) -> None:
    if not is_note(new) or is_hidden(new) or fold(stem_of(old)) == fold(stem_of(new)):
        return
    with draft.attempt(new):
        properties = draft.document(new).properties
        if fold(stem_of(old)) not in map(fold, aliases_of(properties)):
            revised = extend_property(draft.bytes_of(new), key_of(properties, "aliases"), [stem_of(old)])
            draft.revise(new, revised, "property", keeps_links=True)
