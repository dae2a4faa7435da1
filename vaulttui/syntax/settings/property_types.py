"""Set one property's type in Obsidian's `types.json`, with no other byte changed."""

import json
import re

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.syntax.spans import Splice, spliced, text_start
from vaulttui.syntax.yaml.string_positions import PlacedString, placed_strings

TYPES_FILE = ".obsidian/types.json"
_OPENING = re.compile(rb'"?\s*+:?\s*+\{(\s*+)')


def _as_json(text: str) -> bytes:
    """Write a text as a JSON string, with its quotes, in UTF-8."""
    return encode(json.dumps(text, ensure_ascii=False))


def set_property_type(data: bytes, key: str, type_name: str) -> bytes:
    """Return `types.json` with this type for the key, in any letter case. Raise `CannotEdit` if it is malformed."""
    start = text_start(data)
    if not data[start:].strip():
        return encode(json.dumps({"types": {key: type_name}}, indent=2, ensure_ascii=False))
    try:
        settings = json.loads(data)
    except (ValueError, RecursionError):
        settings = None
    strings = None
    if isinstance(settings, dict) and isinstance(settings.get("types", {}), dict):
        strings = placed_strings(data, start, len(data), settings, is_json=True)
    if strings is None:
        raise CannotEdit(tr("It is not JSON as Obsidian writes it."))
    if present := [each for each in strings if _is_type_of(each, key)]:
        return spliced(data, [Splice(each.start, each.end, encode(type_name)) for each in present])
    member = b"%b: %b" % (_as_json(key), _as_json(type_name))
    for each in strings:
        if each.keys == ("types",) and each.is_key:
            return _with_first_member(data, each.end, member)
    return _with_first_member(data, start, b'"types": {%b}' % member)


def _is_type_of(string: PlacedString, key: str) -> bool:
    """Tell whether a string is the value of `types.<key>`, in any letter case."""
    match string.keys:
        case ("types", name):
            return not string.is_key and str(name).lower() == key.lower()
    return False


def _with_first_member(data: bytes, before_object: int, member: bytes) -> bytes:
    """Insert a member at the start of the JSON object that follows this offset."""
    opening = _OPENING.match(data, before_object)
    assert opening
    indent, at = opening[1], opening.end()
    if data.startswith(b"}", at):
        return data[: opening.start(1)] + member + data[opening.start(1) :]
    return data[:at] + member + b"," + (indent or b" ") + data[at:]
