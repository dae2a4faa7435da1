"""`rename-value`."""

import re
from typing import Annotated

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.text import decode, nearest, searchable
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import revise_properties, unparsed_uses_hint, warn_of_unparsed_uses
from vaulttui.edit.queries.rewrite import files_using, warn_of_use
from vaulttui.edit.undo_hints import record_rename
from vaulttui.edit.unread_files import name_unread
from vaulttui.requests.fields import ExistingKey, ExistingValue, NewValue
from vaulttui.requests.file_choice import Where, chosen_notes, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.storage.undo_hints import Rename
from vaulttui.syntax.document import Use
from vaulttui.syntax.lines import next_line_start
from vaulttui.syntax.yaml.items import rename_item
from vaulttui.syntax.yaml.values import as_list, value_of
from vaulttui.vault.index.vocabulary import items_in


class RenameValue(Refactoring, tag="rename-value", frozen=True):
    """Rename one exact value of a property, where it stands alone or in a list. No list gets it twice."""

    key: Annotated[str, ExistingKey("The property's key.")]
    old: Annotated[str, ExistingValue("The value, in its exact letter case.")]
    new: Annotated[str, NewValue("What it becomes.")]
    where: Where = None

    examples = ("status Done done",)
    label = phrase("Rename a value…")
    verb = "property"

    def title(self) -> str:
        title = tr('Rename the value "{what}" of {key} to "{other}"', key=self.key, what=self.old, other=self.new)
        return limited_title(title, self.where)

    def stage(self, draft: Draft) -> None:
        if not self.new.strip():
            raise Invalid(tr("The new value is empty."), tr("To take a value out, use set-property --drop."))
        if self.old == self.new:
            raise Invalid(tr("The value is already {text}.", text=self.new))
        if self.where is None:
            record_rename(draft, Rename("value", self.old, self.new, self.key))
        notes = chosen_notes(draft, (), self.where, or_all=True)
        values = {path: value_of(draft.cached_document(path).properties, self.key) for path in notes}
        log = draft.log
        effects = len(log.edits) + len(log.left_out) + len(log.failures)
        likely = (path for path, value in values.items() if self._may_hold_it(value))
        revise_properties(draft, likely, lambda data: rename_item(data, self.key, self.old, self.new))
        if effects == len(log.edits) + len(log.left_out) + len(log.failures):
            known = sorted({item for value in values.values() for item in items_in(value) if item})
            hint = unparsed_uses_hint(draft, self.old) or nearest(self.old, known).strip()
            raise NotFound(tr('No note has the value "{text}" for {key}.', text=self.old, key=self.key), hint)
        self._list_queries(draft)
        warn_of_unparsed_uses(draft, self.old, notes)
        name_unread(draft, notes)

    def _may_hold_it(self, value: object) -> bool:
        """The model does not keep how a number was written, so only the note can tell."""
        wanted = searchable(self.old).removeprefix("#")
        items = as_list(value)
        return any(
            isinstance(item, int | float) or (isinstance(item, str) and wanted in searchable(item)) for item in items
        )

    def _list_queries(self, draft: Draft) -> None:
        """Those that have the value after the key, on its line."""

        def names_the_key(use: Use) -> bool:
            return use.subject == "property" and use.text.lower() == self.key.lower()

        value = re.compile(rf"(?<![\w-]){re.escape(self.old)}(?![\w-])")
        for path in files_using(draft, names_the_key):
            data = draft.bytes_of(path)
            for use in filter(names_the_key, draft.document(path).uses):
                if value.search(decode(data[use.end : next_line_start(data, use.end)])):
                    warn_of_use(draft, path, use.line, f'"{self.old}"')
