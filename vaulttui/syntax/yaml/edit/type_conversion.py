"""Convert a property's value to another type, where it has one clear reading."""

import re

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.syntax.yaml.edit.render import SpelledValue
from vaulttui.syntax.yaml.types import PropertyType, fits
from vaulttui.syntax.yaml.values import is_blank, item_text, parse_date, possible_dates

_TIME = re.compile(r"[Tt ,]++(\d\d?)(:\d\d(?::\d\d)?)\Z")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,15})?", re.ASCII)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")  # In much of the world, 1.000 is a thousand.
_ANSWERS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def convert_value(spelled: object, wanted: PropertyType) -> object:
    """Convert a value, as `spelled_properties` gives it, to the wanted type.

    Raise `CannotEdit` if that is ambiguous.
    """
    if isinstance(spelled, list) and spelled:
        items = [item for item in spelled if not is_blank(item)]
        if len(items) > 1:
            raise CannotEdit(tr("It is a list of {count:,} items.", count=len(items)))
        spelled = items[0] if items else None
    value = spelled.value if isinstance(spelled, SpelledValue) else spelled
    if isinstance(value, list | dict):
        raise CannotEdit(tr("It holds other values."))
    if fits(value, wanted):
        return spelled
    if wanted == "list":
        if isinstance(value, str) and "," in value and not value.startswith("[["):
            raise CannotEdit(tr('"{text}" could be one item or several.', text=value))
        return [spelled]
    return _from_text(_text_of(spelled).strip(), wanted)


def can_convert_value(value: object, wanted: PropertyType) -> bool:
    """Tell whether a value can be converted to the wanted type without a guess."""
    try:
        convert_value(value, wanted)
    except CannotEdit:
        return False
    return True


def _text_of(spelled: object) -> str:
    """Return a single value's text as it was written, without any quotes."""
    if isinstance(spelled, SpelledValue):
        return spelled.value if isinstance(spelled.value, str) else spelled.text
    return item_text(spelled)


def _from_text(text: str, wanted: PropertyType) -> object:
    """Convert a text to a text, number, checkbox or date value. Raise `CannotEdit` if it is not clearly one."""
    if wanted == "text":
        return text
    if wanted == "number":
        if not _PLAIN_NUMBER.fullmatch(text) or _THOUSANDS.fullmatch(text):
            raise CannotEdit(tr('"{text}" is not clearly a number.', text=text))
        return SpelledValue(float(text) if "." in text else int(text), text)
    if wanted == "checkbox":
        if text.lower() not in _ANSWERS:
            raise CannotEdit(tr('"{text}" is neither a yes nor a no.', text=text))
        return _ANSWERS[text.lower()]
    return _iso_date(text)


def _iso_date(text: str) -> str:
    """Rewrite a date in ISO form, keeping any time of day. Raise `CannotEdit` if it is ambiguous."""
    time = _TIME.search(text)
    day = text[: time.start()] if time else text
    readings = possible_dates(day)
    if (year_first := parse_date(day)) and ":" not in day:
        readings = [year_first]
    if len(readings) > 1:
        raise CannotEdit(tr('"{text}" could be {one} or {other}.', text=text, one=readings[0], other=readings[1]))
    if not readings:
        raise CannotEdit(tr('"{text}" is not clearly a date.', text=text))
    if time:
        return f"{readings[0]}T{int(time[1]):02}{time[2]}"
    return readings[0].isoformat()
