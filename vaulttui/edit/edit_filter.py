"""Which references a refactoring rewrites, and whether they keep their words."""

import msgspec

from vaulttui.syntax.file_kinds import HIDDEN_SOURCES
from vaulttui.vault.selection import NO_FILES, Selection


class Reach(msgspec.Struct, frozen=True):
    excluded: Selection = NO_FILES  # The files whose references are left as they are.
    mentions: bool = False
    keeps_settings: bool = False
    keeps_words: bool = False  # A link that would read otherwise gets its old words as display text.

    def leaves(self, path: str) -> bool:
        return self.excluded.includes(path) or (self.keeps_settings and path in HIDDEN_SOURCES)


EVERY_LINK = Reach()
