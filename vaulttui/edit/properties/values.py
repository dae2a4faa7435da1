"""Set or remove a property in some notes, or add or drop one item of its list."""

from collections.abc import Callable, Sequence
from typing import Literal

from vaulttui.common.errors import CannotEdit, Invalid
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, FileChoice
from vaulttui.edit.file_choice import chosen_notes
from vaulttui.edit.properties.bulk import check_key, revise_properties
from vaulttui.syntax.yaml.edit.items import add_item, drop_item
from vaulttui.syntax.yaml.edit.properties import remove_property, set_property
from vaulttui.syntax.yaml.values import is_blank

_EDITS: dict[str, Callable[[bytes, str, object], bytes]] = {"set": set_property, "add": add_item, "drop": drop_item}


def _check_property(key: str, value: object) -> None:
    """Raise `Invalid` unless frontmatter can hold this key with this value."""
    check_key(key)
    try:
        set_property(b"", key, value)
    except CannotEdit as error:
        raise Invalid(error.message, tr("Give another value.")) from error


def set_property_in(
    draft: Draft,
    key: str,
    value: object,
    paths: Sequence[str],
    where: FileChoice,
    action: Literal["set", "add", "drop"] = "set",
) -> None:
    """Set a property in the chosen notes, or add the value to its list, or drop the value from it."""
    _check_property(key, value)
    if action != "set" and (is_blank(value) or isinstance(value, list | dict)):
        raise Invalid(tr("--add and --drop take one item."), tr("Put it in quotes if it is text."))
    edit = _EDITS[action]
    revise_properties(draft, chosen_notes(draft, paths, where), lambda data: edit(data, key, value))


def remove_property_from(draft: Draft, key: str, paths: Sequence[str], where: FileChoice) -> None:
    """Remove a property from each chosen note that has it."""
    revise_properties(draft, chosen_notes(draft, paths, where), lambda data: remove_property(data, key))
