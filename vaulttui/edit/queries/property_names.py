"""Work out the names that queries, settings and inline fields take when a property is renamed."""

from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.queries.rewrite import files_using
from vaulttui.syntax.document import Use
from vaulttui.syntax.queries.dataview.field_names import dataview_alias


class PropertyNames:
    """Match and respell the uses of one property. Dataview also knows a key by an alias, which keys may share."""

    def __init__(self, draft: Draft, old: str, new: str, keys: set[str], *, only_fields: bool) -> None:
        self._only_fields = only_fields
        self._draft, self._old, self._new = draft, old, new
        self._alias = dataview_alias(old)
        for path in files_using(draft, lambda use: use.spelling == "field"):
            keys.update(use.text for use in draft.cached_document(path).uses if use.spelling == "field")
        self._spellings = {key for key in keys if key.lower() == old.lower()} or {old}
        self._keys_with_same_alias = sorted(
            key for key in keys - self._spellings - {new} if dataview_alias(key) == self._alias
        )

    def is_meant_by(self, use: Use) -> bool:
        """Tell whether a name in a query, setting or inline field is the old property's key or its Dataview alias."""
        return use.subject == "property" and (use.text.lower() == self._old.lower() or self._may_be_alias(use))

    def is_renamed(self, use: Use) -> bool:
        """Tell whether this use of a name is one of the old property that must change.

        With `only_fields`, inline fields change and queries do not.
        """
        return self.is_meant_by(use) and (use.spelling == "field" or not self._only_fields)

    def _may_be_alias(self, use: Use) -> bool:
        """Tell whether a query may name the old property by Dataview's alias for it, as `due-date` for `Due Date`."""
        return use.any_case and use.text == self._alias

    def changes_in(self, path: str) -> list[tuple[Use, str]]:
        """List a file's uses of the old property, each with its new text. Warn where a Dataview alias fits two keys."""
        changes = []
        for use in filter(self.is_renamed, self._draft.document(path).uses):
            is_shared = self._may_be_alias(use) and bool(self._keys_with_same_alias)
            if is_shared:
                place = f"{self._draft.origin(path)}:{use.line}"
                remark = tr(
                    "{place}: {name} means both {what} and {other}, and will mean only one.",
                    place=place,
                    name=use.text,
                    what=self._old,
                    other=self._keys_with_same_alias[0],
                )
                self._draft.warn(remark)
            if not self._may_be_alias(use) or use.text in self._spellings:
                changes.append((use, self._new))
            elif not is_shared:
                changes.append((use, dataview_alias(self._new) or self._new))
        return changes
