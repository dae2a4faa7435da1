"""Add, drop and rename one item of a property. An item is known by the text that was written for it."""

import unicodedata

from vaulttui.syntax.yaml.edit.properties import (
    DROPPED,
    editable_properties,
    extend_property,
    revise_items,
    set_property,
)
from vaulttui.syntax.yaml.edit.render import SpelledValue
from vaulttui.syntax.yaml.edit.source_values import spelled_properties, spelled_value
from vaulttui.syntax.yaml.values import as_list, item_text, key_of, split_tags


def _identity(key: str, spelled: object) -> str | None:
    """Return the text by which an item is compared, so that `1.10` is not `1.1`, and `6` is `"6"`.

    Tags are one in any case, and with or without a `#`.
    """
    if spelled is None or isinstance(spelled, list | dict):
        return None
    if isinstance(spelled, SpelledValue):
        spelled = spelled.value if isinstance(spelled.value, str | bool) else spelled.text
    text = unicodedata.normalize("NFC", item_text(spelled))
    if key.lower() == "tags":
        return text.lower().removeprefix("#")
    return text


def _identities(data: bytes, key: str) -> list[str | None]:
    """List the text by which each item of a property is compared."""
    own = key_of(editable_properties(data), key)
    value = spelled_properties(data).get(own)
    if isinstance(value, SpelledValue) and isinstance(value.value, list):  # A bare `[[link]]`, or a placeholder.
        return [None] * len(value.value)
    return [_identity(key, item) for item in as_list(value)]


def _with_tags_apart(data: bytes, key: str) -> bytes:
    """Return the note with `tags: a, b` rewritten as a list. Any other key or value leaves it unchanged."""
    properties = editable_properties(data)
    value = properties.get(key_of(properties, key))
    if key.lower() == "tags" and isinstance(value, str) and len(split_tags(value)) > 1:
        return set_property(data, key, split_tags(value))
    return data


def _has_item(data: bytes, key: str, item: object) -> bool:
    """Tell whether a note's property is, or lists, this item. Items are compared by their written text."""
    return _identity(key, item) in _identities(_with_tags_apart(data, key), key)


def add_item(data: bytes, key: str, item: object) -> bytes:
    """Add an item to a property, unless it is there."""
    if _has_item(data, key, item):
        return data
    return extend_property(data, key, [item])


def drop_item(data: bytes, key: str, item: object) -> bytes:
    """Return the note with every occurrence of an item removed from a property. A lone value becomes `[]`."""
    if not _has_item(data, key, item):
        return data
    data = _with_tags_apart(data, key)
    identities, unwanted = iter(_identities(data, key)), _identity(key, item)
    return revise_items(data, key, lambda present: DROPPED if next(identities) == unwanted else present)


def rename_item(data: bytes, key: str, old: str, new: str) -> bytes:
    """Replace an item, or drop it if the list has `new` already. In place of a number or a checkbox, `new` is YAML."""
    if not _has_item(data, key, old):
        return data
    data = _with_tags_apart(data, key)
    identities, old_identity = _identities(data, key), _identity(key, old)
    has_new = _identity(key, new) in set(identities) - {old_identity}
    in_order = iter(identities)

    def renamed(item: object) -> object:
        nonlocal has_new
        if next(in_order) != old_identity:
            return item
        if has_new:
            return DROPPED
        has_new = True
        return new if isinstance(item, str) else spelled_value(new)

    return revise_items(data, key, renamed)
