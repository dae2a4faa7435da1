"""`retype`."""

from typing import Annotated, get_args

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.text import nearest
from vaulttui.common.translation import phrase, tr
from vaulttui.edit.draft import Draft
from vaulttui.edit.properties.bulk import check_key, revise_properties, unparsed_uses_hint, warn_of_unparsed_uses
from vaulttui.edit.unread_files import name_unread
from vaulttui.requests.fields import ExistingKey, KeepSettings, OneOfWords
from vaulttui.requests.file_choice import Where, chosen_notes, limited_title
from vaulttui.requests.refactoring import Refactoring
from vaulttui.syntax.settings.property_types import TYPES_FILE, with_type
from vaulttui.syntax.yaml.properties import editable_properties, set_property, with_lost_comments
from vaulttui.syntax.yaml.source_values import spelled_properties
from vaulttui.syntax.yaml.type_conversion import converted
from vaulttui.syntax.yaml.types import ALWAYS_LISTS, PropertyType, fits
from vaulttui.syntax.yaml.values import key_of, split_tags, value_of


class Retype(Refactoring, tag="retype", frozen=True):
    """Give a property another type. Values with one clear reading are converted, and the rest are named.

    In an Obsidian vault it also sets the type in types.json, unless --where limits it to some notes.
    """

    key: Annotated[str, ExistingKey("The property's key.")]
    type: Annotated[
        PropertyType,
        OneOfWords("Its type.", phrase("Which type?"), "text|list|number|checkbox|date", words=get_args(PropertyType)),
    ]
    keep_settings: KeepSettings = False
    where: Where = None

    examples = ("cone number",)
    label = phrase("Change a property's type…")
    verb = "property"

    def title(self) -> str:
        return limited_title(tr("Give the property {key} the type {type}", key=self.key, type=self.type), self.where)

    def stage(self, draft: Draft) -> None:
        check_key(self.key)
        if self.key.lower() in ALWAYS_LISTS and self.type != "list":
            raise Invalid(tr("To Obsidian, {key} is always a list.", key=self.key))
        notes = chosen_notes(draft, (), self.where, or_all=True)
        properties = {path: draft.cached_document(path).properties for path in notes}
        having = [path for path, keys in properties.items() if key_of(keys, self.key) in keys]
        if not having:
            known = sorted({key for keys in properties.values() for key in keys})
            hint = unparsed_uses_hint(draft, self.key) or nearest(self.key, known).strip()
            raise NotFound(tr("No note has the property {key}.", key=repr(self.key)), hint)
        misfits = (path for path in having if not fits(value_of(properties[path], self.key), self.type))
        revise_properties(draft, misfits, self._converted)
        self._declare(draft)
        warn_of_unparsed_uses(draft, self.key, notes)
        name_unread(draft, notes)

    def _converted(self, data: bytes) -> bytes:
        key = key_of(properties := editable_properties(data), self.key)
        value = properties.get(key)
        if fits(value, self.type):
            return data
        if key.lower() == "tags" and isinstance(value, str):
            return set_property(data, key, split_tags(value))
        edited = set_property(data, key, converted(spelled_properties(data)[key], self.type))
        return with_lost_comments(data, edited, key)

    def _declare(self, draft: Draft) -> None:
        declared = draft.model.conventions.obsidian.types.get(self.key.lower())
        if declared == self.type or self.key.lower() in ALWAYS_LISTS or not draft.disk.is_folder(".obsidian"):
            return
        if self.keep_settings or self.where is not None:
            draft.warn(tr("{path} stays as it is.", path=TYPES_FILE))
            return
        with draft.attempt(TYPES_FILE):
            name = "multitext" if self.type == "list" else self.type
            data = draft.read(TYPES_FILE)
            if data is None:
                draft.write(TYPES_FILE, with_type(b"", self.key, name))
            else:
                draft.revise(TYPES_FILE, with_type(data, self.key, name), "property", keeps_links=True)
