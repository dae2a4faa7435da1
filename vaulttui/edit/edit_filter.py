"""Limit which references a refactoring rewrites."""

from collections.abc import Sequence
from typing import Self

import msgspec

from vaulttui.syntax.file_kinds import HIDDEN_SOURCES
from vaulttui.vault.selection import NO_FILES, Selection, from_globs


class EditFilter(msgspec.Struct, frozen=True):
    """Say which references a refactoring rewrites, and whether links keep their words."""

    excluded: Selection = NO_FILES  # The files whose references are left as they are.
    mentions: bool = False
    keeps_settings: bool = False
    keeps_words: bool = False  # A link that would read otherwise gets its old words as display text.

    @classmethod
    def from_options(
        cls,
        *,
        exclude: Sequence[str] = (),
        include_mentions: bool = False,
        keep_settings: bool = False,
        keep_words: bool | None = False,
    ) -> Self:
        """Build a filter from a refactoring's fields of the same names."""
        return cls(from_globs(exclude), include_mentions, keep_settings, bool(keep_words))

    def excludes(self, path: str) -> bool:
        """Tell whether the references in this file must stay as they are."""
        return self.excluded.includes(path) or (self.keeps_settings and path in HIDDEN_SOURCES)


NO_FILTER = EditFilter()
