"""Write a JSON value as one line of YAML 1.2, with quotes only where they are needed."""

import json
import math
import re

import msgspec

from vaulttui.common.errors import CannotEdit
from vaulttui.common.translation import tr
from vaulttui.syntax.yaml.frontmatter import MAX_YAML_DEPTH

_UNPRINTABLE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[{_UNPRINTABLE}]")
# What cannot start text without quotes: a space, one of YAML's marks, an item's dash, or a document's start or end.
_SYNTAX_AT_START = r"""\A(?:[\s,\[\]{}#&*!|>'"%@`?:]|-(?: |\Z)|---|\.\.\.)"""
_SYNTAX = re.compile(rf"{_SYNTAX_AT_START}|: | #|[:\s]\Z|[{_UNPRINTABLE}]")
_FLOW_SYNTAX = re.compile(r"[,\[\]{}]| -\Z")
# What the core schema reads as something else, and the spellings of numbers that common readers add to it.
_HEX_OCTAL_OR_BINARY = r"0x[-+]?[0-9a-f_]+|0[ob][-+]?[0-7_]+"
_DECIMAL = r"(?:[0-9_]+(?:\.[0-9_]*)?|\.[0-9_]+)(?:e[-+]?[0-9]+)?"
_NOT_TEXT = re.compile(
    rf"|~|=|<<|null|true|false|[-+]*(?:\.inf|\.nan|{_HEX_OCTAL_OR_BINARY}|{_DECIMAL})", re.IGNORECASE
)


class SpelledValue(msgspec.Struct, frozen=True):
    """Pair a value with the YAML that someone wrote for it, which rendering would not give: `01234`, `1.10`."""

    value: object
    text: str


def render_value(value: object, in_flow: bool = False) -> str:
    """Write one line that reads back as `value`. `in_flow` is for a place between brackets or braces."""
    return _render(value, in_flow, depth=1)


def needs_quotes(text: str, in_flow: bool = False) -> bool:
    """Tell whether YAML would misread this text without quotes. `in_flow` is for a place in `[…]` or `{…}`."""
    return bool(_SYNTAX.search(text) or _NOT_TEXT.fullmatch(text) or (in_flow and _FLOW_SYNTAX.search(text)))


def needs_escapes(text: str) -> bool:
    """Tell whether a text has a control or other unprintable character, which takes an escape in double quotes."""
    return bool(_NEEDS_ESCAPE.search(text))


def quoted(text: str, quote: str = '"') -> str:
    """Quote text: in single quotes if they are asked for and can hold it, else in double quotes."""
    if quote == "'" and not needs_escapes(text):
        return "'" + text.replace("'", "''") + "'"
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def _render(value: object, in_flow: bool, depth: int) -> str:
    """Write a value that is nested `depth` levels deep as one line of YAML. Raise `CannotEdit` past the limit."""
    if isinstance(value, SpelledValue):
        is_plain = not value.text.startswith(("'", '"', "[", "{"))
        would_end_early = " #" in value.text or _FLOW_SYNTAX.search(value.text)
        if in_flow and is_plain and would_end_early:
            return _render(value.value, in_flow, depth)
        return value.text
    if isinstance(value, str):
        return quoted(value) if needs_quotes(value, in_flow) else value
    if isinstance(value, float):
        return _number(value)
    if not isinstance(value, list | dict):
        return json.dumps(value)
    if depth >= MAX_YAML_DEPTH:
        raise CannotEdit(tr("The value is nested deeper than the limit of {limit} levels.", limit=MAX_YAML_DEPTH))
    if isinstance(value, list):
        return "[" + ", ".join(_render(item, True, depth + 1) for item in value) + "]"
    pairs = (f"{_render(key, True, depth)}: {_render(item, True, depth + 1)}" for key, item in value.items())
    return "{" + ", ".join(pairs) + "}"


def _number(value: float) -> str:
    """Write a float so that both YAML 1.1 and 1.2 read it as one, infinity and NaN included."""
    if math.isnan(value):
        return ".nan"
    if value == math.inf:
        return ".inf"
    if value == -math.inf:
        return "-.inf"
    text = repr(value)
    if "." not in text:  # YAML 1.1 readers need the point.
        return text.replace("e", ".0e")
    return text
