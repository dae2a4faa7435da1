"""Rename a property in frontmatter, inline fields, queries and settings."""

from typing import NamedTuple

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.text import nearest
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice, OldName
from vaulttui.edit.file_choice import chosen_notes
from vaulttui.edit.properties.bulk import check_key, revise_properties, unparsed_uses_hint
from vaulttui.edit.queries.property_names import PropertyNames
from vaulttui.edit.queries.rewrite import files_using, rewrite_uses, warn_of_uses
from vaulttui.edit.renames.steps import RenameSteps
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.queries.dataview.field_names import dataview_alias
from vaulttui.syntax.yaml.edit.properties import rename_property
from vaulttui.syntax.yaml.values import key_of


class Property(NamedTuple):
    """Name a property by its key, for `Draft.rename_uses`."""

    key: str

    def stage_rename(self, draft: Draft, new: "Property", where: FileChoice, keep_settings: bool) -> None:
        """Stage the rename of this property's key to `new`, in the notes that `where` selects or in the whole vault."""
        _PropertySteps(draft, Rename("property", self.key, new.key), where, keep_settings).stage()


class _PropertySteps(RenameSteps):
    def prepare(self) -> list[str]:
        """Find the notes and queries with the old key, and return all notes in scope.

        Raise if the new key is invalid or the same, or nothing has the old one.
        """
        draft, old, new = self.draft, self.old, self.new
        check_key(new)
        if old == new:
            raise Invalid(tr("The property is already named {new}.", new=new), tr("Give another name."))
        notes = chosen_notes(draft, (), self.where, or_all=True)
        properties = {path: draft.cached_document(path).properties for path in notes}
        keys = {key for found in properties.values() for key in found}
        self._notes_with_key = [path for path, found in properties.items() if key_of(found, old) in found]
        self._names = PropertyNames(draft, old, new, set(keys), only_fields=self.where is not None)
        self._files_with_uses = files_using(draft, self._names.is_renamed)
        if self.where is not None:
            self._files_with_uses = [path for path in self._files_with_uses if path in properties]
        if not self._notes_with_key and not self._files_with_uses:
            hint = unparsed_uses_hint(draft, old) or nearest(old, sorted(keys)).strip()
            raise NotFound(tr("No note has the property {key}.", key=repr(old)), hint)
        return notes

    def rename_in_files(self) -> None:
        """Rename the key in frontmatter and inline fields and, unless `where` limits it, in queries and settings."""
        revise_properties(self.draft, self._notes_with_key, lambda data: rename_property(data, self.old, self.new))
        for path in self._files_with_uses:
            with self.draft.attempt(path):
                rewrite_uses(self.draft, path, self._names.changes_in(path), self.edit_filter)

    def follow_in_queries(self) -> None:
        """Do nothing more: a file's queries were rewritten in one edit with its inline fields."""

    def list_queries(self) -> None:
        """Warn of each query and setting that names the old property and is not rewritten."""
        warn_of_uses(self.draft, lambda use: self._names.is_meant_by(use) and not self._names.is_renamed(use), self.old)

    def old_names(self) -> list[OldName]:
        """List the old spellings to search for afterwards: the key and, if it differs, Dataview's alias for it."""
        names = [OldName("property", self.old, self.new)]
        if dataview_alias(self.old) not in ("", self.old.lower()):
            names.append(OldName("property", dataview_alias(self.old), dataview_alias(self.new), is_in_prose=False))
        return names
