"""Convert a property's values to another type, and declare that type to Obsidian."""

from vaulttui.common.errors import Invalid, NotFound
from vaulttui.common.text import nearest
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice
from vaulttui.edit.file_choice import chosen_notes
from vaulttui.edit.properties.bulk import check_key, revise_properties, unparsed_uses_hint, warn_of_unparsed_uses
from vaulttui.edit.unread_files import warn_of_unread_among
from vaulttui.syntax.settings.property_types import TYPES_FILE, set_property_type
from vaulttui.syntax.yaml.edit.properties import editable_properties, set_property, with_lost_comments
from vaulttui.syntax.yaml.edit.source_values import spelled_properties
from vaulttui.syntax.yaml.edit.type_conversion import convert_value
from vaulttui.syntax.yaml.types import ALWAYS_LISTS, PropertyType, fits
from vaulttui.syntax.yaml.values import key_of, split_tags, value_of


def retype_property(
    draft: Draft, key: str, new_type: PropertyType, where: FileChoice, *, keep_settings: bool = False
) -> None:
    """Convert each value of a property that has one clear reading, and name the notes with the others.

    The type is also set in Obsidian's types.json, unless `where` or `keep_settings` is given.
    """
    check_key(key)
    if key.lower() in ALWAYS_LISTS and new_type != "list":
        raise Invalid(tr("To Obsidian, {key} is always a list.", key=key))
    notes = chosen_notes(draft, (), where, or_all=True)
    properties = {path: draft.cached_document(path).properties for path in notes}
    having = [path for path, keys in properties.items() if key_of(keys, key) in keys]
    if not having:
        known = sorted({name for keys in properties.values() for name in keys})
        hint = unparsed_uses_hint(draft, key) or nearest(key, known).strip()
        raise NotFound(tr("No note has the property {key}.", key=repr(key)), hint)
    misfits = (path for path in having if not fits(value_of(properties[path], key), new_type))
    revise_properties(draft, misfits, lambda data: _with_converted_value(data, key, new_type))
    _declare_type(draft, key, new_type, may_edit=where is None and not keep_settings)
    warn_of_unparsed_uses(draft, key, notes)
    warn_of_unread_among(draft, notes)


def _with_converted_value(data: bytes, typed_key: str, new_type: PropertyType) -> bytes:
    """Return the note with the property's value in the new type."""
    properties = editable_properties(data)
    key = key_of(properties, typed_key)
    value = properties.get(key)
    if fits(value, new_type):
        return data
    if key.lower() == "tags" and isinstance(value, str):
        return set_property(data, key, split_tags(value))
    edited = set_property(data, key, convert_value(spelled_properties(data)[key], new_type))
    return with_lost_comments(data, edited, key)


def _declare_type(draft: Draft, key: str, new_type: PropertyType, *, may_edit: bool) -> None:
    """Set the type in an Obsidian vault's types.json or, if that may not be edited, warn that it stays."""
    declared = draft.model.conventions.obsidian.types.get(key.lower())
    if declared == new_type or key.lower() in ALWAYS_LISTS or not draft.disk.is_folder(".obsidian"):
        return
    if not may_edit:
        draft.warn(tr("{path} stays as it is.", path=TYPES_FILE))
        return
    with draft.attempt(TYPES_FILE):
        name = "multitext" if new_type == "list" else new_type
        data = draft.read(TYPES_FILE)
        if data is None:
            draft.write(TYPES_FILE, set_property_type(b"", key, name))
        else:
            draft.revise(TYPES_FILE, set_property_type(data, key, name), "property", keeps_links=True)
