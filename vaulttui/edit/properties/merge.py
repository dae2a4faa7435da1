"""Unite the properties of two notes. Each value keeps its text."""

from collections.abc import Callable

from vaulttui.syntax.yaml.edit.properties import copy_property, extend_property, set_property, with_comments
from vaulttui.syntax.yaml.edit.render import SpelledValue, render_value
from vaulttui.syntax.yaml.edit.source_values import comments_in, spelled_properties
from vaulttui.syntax.yaml.values import as_list, is_blank, key_of, split_tags, value_of


def unite_properties(data: bytes, other: bytes, on_clash: Callable[[str, str, str], None]) -> bytes:
    """Add the properties of `other` to `data`. `on_clash` gets a key, the value that stays and the one that goes."""
    own = spelled_properties(data)
    for key, value in spelled_properties(other).items():
        mine = value_of(own, key)
        if key_of(own, key) not in own:
            data = copy_property(data, key, other)
            own[key] = value
        elif _is_blank(value):
            continue
        elif _is_blank(mine):
            data = set_property(data, key, value)
        elif _are_lists(key, mine, value):
            data = extend_property(data, key, _new_items(key, mine, value))
        elif _meaning(mine) != _meaning(value):
            on_clash(key, render_value(mine), render_value(value))
    return with_comments(data, comments_in(other))


def _unquoted(value: object) -> object:
    """Unwrap a `SpelledValue` that holds a string, so that quotes do not count in a comparison.

    A number stays wrapped, since `1.10` is not `1.1`.
    """
    if isinstance(value, SpelledValue) and isinstance(value.value, str):
        return value.value
    return value


def _meaning(value: object) -> str:
    """Render a value so that equal values compare equal."""
    return render_value(_unquoted(value))


def _is_blank(value: object) -> bool:
    """Tell whether a property's value is blank, looking inside a `SpelledValue` if it is one."""
    return is_blank(value.value if isinstance(value, SpelledValue) else value)


def _is_always_a_list(key: str) -> bool:
    """Tell whether the property is `tags` or `aliases`, which are merged as lists even if written as one value."""
    return key.lower() in ("tags", "aliases")


def _are_lists(key: str, *values: object) -> bool:
    """Tell whether the values can be united as lists."""
    kinds = set(map(type, values))
    return (_is_always_a_list(key) or list in kinds) and dict not in kinds


def _items(key: str, value: object) -> list[object]:
    """List a value's items that are not blank. A string of tags is split."""
    if key.lower() == "tags" and isinstance(text := _unquoted(value), str):
        return list(split_tags(text))
    return [item for item in as_list(value) if not _is_blank(item)]


def _new_items(key: str, mine: object, theirs: object) -> list[object]:
    """List the items of `theirs` that `mine` lacks."""

    def identity(item: object) -> str:
        """Give the text by which items are compared.

        For tags and aliases, letter case and a leading `#` do not count.
        """
        if _is_always_a_list(key) and isinstance(text := _unquoted(item), str):
            return text.lower().lstrip("#")
        return _meaning(item)

    had = set(map(identity, _items(key, mine)))
    new = {identity(item): item for item in _items(key, theirs) if identity(item) not in had}
    return list(new.values())
