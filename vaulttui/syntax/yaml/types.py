"""Tell the type that Obsidian gives to a property's value, and whether a value fits a type."""

import re
from typing import Literal

from vaulttui.syntax.yaml.values import is_blank, parse_date

PropertyType = Literal["text", "list", "number", "checkbox", "date"]
# As `types.json` spells them.
OBSIDIAN_TYPES: dict[str, PropertyType] = {
    "text": "text",
    "multitext": "list",
    "tags": "list",
    "aliases": "list",
    "number": "number",
    "checkbox": "checkbox",
    "date": "date",
    "datetime": "date",
}
ALWAYS_LISTS = ("tags", "aliases", "cssclasses")

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?", re.ASCII)


def is_empty(value: object) -> bool:
    """Tell whether a value is null, blank text, or a list of nothing else."""
    return is_blank(value) or (isinstance(value, list) and all(map(is_blank, value)))


def type_of(value: object) -> PropertyType | Literal["empty", "object"]:
    """Name the property type that Obsidian infers from a value. A blank one is "empty", and a mapping "object"."""
    if isinstance(value, list):
        return "list"
    if is_blank(value):
        return "empty"
    if isinstance(value, bool):
        return "checkbox"
    if isinstance(value, int | float):
        return "number"
    if not isinstance(value, str):
        return "object"
    if _ISO_DATE.fullmatch(value) and parse_date(value):
        return "date"
    return "text"


def fits(value: object, wanted: PropertyType) -> bool:
    """Tell whether a value is of the wanted type. An empty one fits all, and a date fits text."""
    found = type_of(value)
    return is_empty(value) or found == wanted or (found, wanted) == ("date", "text")
