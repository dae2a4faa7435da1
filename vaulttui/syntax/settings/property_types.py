"""Setting one property's type in Obsidian's `types.json`, with no other byte changed."""

import json
import re

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.syntax.spans import Splice, spliced, text_start
from vaulttui.syntax.yaml.string_positions import placed_strings

TYPES_FILE = ".obsidian/types.json"
_OPENING = re.compile(rb'"?\s*+:?\s*+\{(\s*+)')


def _as_json(text: str) -> bytes:
    return encode(json.dumps(text, ensure_ascii=False))


def with_type(data: bytes, key: str, type_name: str) -> bytes:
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
    values = (each for each in strings if len(each.keys) == 2 and each.keys[0] == "types" and not each.is_key)
    if present := [each for each in values if str(each.keys[1]).lower() == key.lower()]:
        return spliced(data, [Splice(each.start, each.end, encode(type_name)) for each in present])
    member = b"%b: %b" % (_as_json(key), _as_json(type_name))
    for each in strings:
        if each.keys == ("types",) and each.is_key:
            return _with_first_member(data, each.end, member)
    return _with_first_member(data, start, b'"types": {%b}' % member)


def _with_first_member(data: bytes, before_object: int, member: bytes) -> bytes:
    opening = _OPENING.match(data, before_object)
    assert opening
    indent, at = opening[1], opening.end()
    if data.startswith(b"}", at):
        return data[: opening.start(1)] + member + data[opening.start(1) :]
    return data[:at] + member + b"," + (indent or b" ") + data[at:]
