"""Rename one value of a property."""

import re
from typing import NamedTuple

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.text import decode, nearest, searchable
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice, OldName
from vaulttui.edit.file_choice import chosen_notes
from vaulttui.edit.properties.bulk import revise_properties, unparsed_uses_hint
from vaulttui.edit.queries.rewrite import files_using, warn_of_use
from vaulttui.edit.renames.steps import RenameSteps
from vaulttui.edit.unread_files import warn_of_unread_among
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.document import Use
from vaulttui.syntax.lines import next_line_start
from vaulttui.syntax.yaml.edit.items import rename_item
from vaulttui.syntax.yaml.values import as_list, value_of
from vaulttui.vault.index.vocabulary import items_in


class Value(NamedTuple):
    """Name one exact value of a property, for `Draft.rename_uses`. The old and the new one have the same key."""

    key: str
    text: str

    def stage_rename(self, draft: Draft, new: "Value", where: FileChoice, keep_settings: bool) -> None:
        """Stage the change of this property value to `new`, in the notes that `where` selects or in all."""
        assert new.key == self.key, "A value can be renamed only within its property"
        _ValueSteps(draft, Rename("value", self.text, new.text, self.key), where, keep_settings).stage()


class _ValueSteps(RenameSteps):
    def prepare(self) -> list[str]:
        """Look up the property in each note in scope, and return those notes.

        Raise if the new value is empty or the same.
        """
        if not self.new.strip():
            raise Invalid(tr("The new value is empty."), tr("To take a value out, use set-property --drop."))
        if self.old == self.new:
            raise Invalid(tr("The value is already {text}.", text=self.new))
        notes = chosen_notes(self.draft, (), self.where, or_all=True)
        self._values = {path: value_of(self.draft.cached_document(path).properties, self.rename.key) for path in notes}
        return notes

    def rename_in_files(self) -> None:
        """Replace the old value in each note's property, alone or in a list. Raise `NotFound` if no note has it."""
        draft, key = self.draft, self.rename.key
        counts_before = draft.edit_count, len(draft.log.failures)
        candidates = (path for path, value in self._values.items() if self._may_hold_old_value(value))
        revise_properties(draft, candidates, lambda data: rename_item(data, key, self.old, self.new))
        if counts_before == (draft.edit_count, len(draft.log.failures)):
            known = sorted({item for value in self._values.values() for item in items_in(value) if item})
            hint = unparsed_uses_hint(draft, self.old) or nearest(self.old, known).strip()
            raise NotFound(tr('No note has the value "{text}" for {key}.', text=self.old, key=key), hint)

    def follow_in_queries(self) -> None:
        """Warn of the queries with the old value, but rewrite none: the same text there may mean something else."""
        self.list_queries()

    def list_queries(self) -> None:
        """Warn of each query that has the value after the key, on its line."""
        draft = self.draft

        def names_the_key(use: Use) -> bool:
            return use.subject == "property" and use.text.lower() == self.rename.key.lower()

        value = re.compile(rf"(?<![\w-]){re.escape(self.old)}(?![\w-])")
        for path in files_using(draft, names_the_key):
            data = draft.bytes_of(path)
            for use in filter(names_the_key, draft.document(path).uses):
                if value.search(decode(data[use.end : next_line_start(data, use.end)])):
                    warn_of_use(draft, path, use.line, f'"{self.old}"')

    def old_names(self) -> list[OldName]:
        """List no names to search for afterwards, since a value is an ordinary word outside its property."""
        return []

    def warn_of_unread(self, paths: list[str]) -> None:
        """Warn of the notes among `paths` that could not be read, and so may keep the old value."""
        warn_of_unread_among(self.draft, paths)

    def _may_hold_old_value(self, value: object) -> bool:
        """Tell whether a note's parsed value may hold the old one, so that the note is worth opening.

        Any number may, since the model does not keep how it was written.
        """
        wanted = searchable(self.old).removeprefix("#")
        items = as_list(value)
        return any(
            isinstance(item, int | float) or (isinstance(item, str) and wanted in searchable(item)) for item in items
        )
