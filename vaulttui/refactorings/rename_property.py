"""`rename-property`."""

from typing import Annotated

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.text import nearest
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft, OldName
from vaulttui.edit.edit_filter import Reach
from vaulttui.edit.properties.bulk import check_key, revise_properties, unparsed_uses_hint, warn_of_unparsed_uses
from vaulttui.edit.queries.property_names import PropertyNames
from vaulttui.edit.queries.rewrite import files_using, list_uses, rewrite_uses
from vaulttui.edit.undo_hints import record_rename
from vaulttui.edit.unread_files import warn_of_unread
from vaulttui.requests.fields import ExistingKey, KeepSettings, NewSpelling
from vaulttui.requests.file_choice import Where, chosen_notes, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.queries.dataview_names import alias_of
from vaulttui.syntax.yaml.properties import rename_property
from vaulttui.syntax.yaml.values import key_of


class RenameProperty(Refactoring, tag="rename-property", frozen=True):
    """Rename a property in every note, query and setting. A note that has both is named and left alone."""

    old: Annotated[str, ExistingKey("The property's key.")]
    new: Annotated[str, NewSpelling("Its new key.")]
    keep_settings: KeepSettings = False
    where: Where = None
    examples = ("sourceUrl source_url",)
    label = phrase("Rename a property…")

    def title(self) -> str:
        title = tr("Rename the property {what} to {other}", what=self.old, other=self.new)
        return limited_title(title, self.where)

    def stage(self, draft: Draft) -> None:
        check_key(self.new)
        if self.old == self.new:
            raise Invalid(tr("The property is already named {new}.", new=self.new), tr("Give another name."))
        properties = {
            path: draft.cached_document(path).properties for path in chosen_notes(draft, (), self.where, or_all=True)
        }
        paths = [path for path, keys in properties.items() if key_of(keys, self.old) in keys]
        names = PropertyNames(
            draft,
            self.old,
            self.new,
            {key for keys in properties.values() for key in keys},
            only_fields=self.where is not None,
        )
        using = files_using(draft, names.is_renamed)
        if self.where is not None:
            using = [path for path in using if path in properties]
        if not paths and not using:
            hint = (
                unparsed_uses_hint(draft, self.old)
                or nearest(self.old, sorted({key for keys in properties.values() for key in keys})).strip()
            )
            raise NotFound(tr("No note has the property {key}.", key=repr(self.old)), hint)
        if self.where is None:
            record_rename(draft, Rename("property", self.old, self.new))
        revise_properties(draft, paths, lambda data: rename_property(data, self.old, self.new))
        for path in using:
            with draft.attempt(path):
                rewrite_uses(draft, path, names.changes_in(path), Reach(keeps_settings=self.keep_settings))
        if self.where is None:
            self._note_old_names(draft)
        else:
            list_uses(draft, lambda use: names.is_meant_by(use) and not names.is_renamed(use), self.old)
        warn_of_unparsed_uses(draft, self.old, properties)
        warn_of_unread(draft)

    def _note_old_names(self, draft: Draft) -> None:
        draft.log.old_names.append(OldName("property", self.old, self.new))
        if alias_of(self.old) not in ("", self.old.lower()):
            draft.log.old_names.append(OldName("property", alias_of(self.old), alias_of(self.new), is_in_prose=False))
