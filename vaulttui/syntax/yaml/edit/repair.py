"""Repair frontmatter that is invalid only because some text lacks quotes."""

import re

from vaulttui.common.text import decode, encode
from vaulttui.syntax.yaml.edit.render import quoted
from vaulttui.syntax.yaml.frontmatter import YamlError, load_yaml, locate, read_properties

# A key, in quotes or not, with its colon and the space after that.
_KEY = r"""(?:"[^"]*"|'[^']*'|[^\s"'@`%*&!|>\[{#][^:#]*):[ \t]+"""
# What stands on a line before its value.
_LEAD = re.compile(rf"(?P<dashes> *(?:-[ \t]+)*)(?P<key>{_KEY})?")
_COMMENT = re.compile(r"(?:^|[ \t])#")
_FLAT_LIST = re.compile(r"\[[^\[\]{}\"']*\]")
# An item of such a list, without the space around it.
_FLAT_ITEM = re.compile(r"[^\s,\[\]](?:[^,\]]*[^\s,\]])?")
# A bracket, a brace or a quote that is not closed on its line.
_UNCLOSED = re.compile(r"""\[[^\]]*|\{[^}]*|"[^"]*|'[^']*""")
# A quotation that ends before the value does, as in `"x" or "y"`.
_TWO_QUOTATIONS = re.compile(r"""(["'])(?:(?!\1).)*(?<=\S)\1\s""")
_BLOCK_HEADER = re.compile(r"[|>][-+1-9]{0,2}")
_ANCHOR = re.compile(r"&(\S+)")
_ANCHOR_OR_TAG = re.compile(r"[&!]\S*")


def quote_invalid_values(data: bytes) -> bytes | None:
    """Put values such as `@potter` and `a: b` in quotes. Return None if the note is valid, or that does not cure it."""
    block = locate(data)
    if not block or _is_valid(data):
        return None
    source = _with_values_quoted(decode(data[block.start : block.end]))
    repaired = data[: block.start] + encode(source) + data[block.end :]
    return repaired if _is_valid(repaired) else None


def _with_values_quoted(source: str) -> str:
    """Quote each one-line value of a YAML text that does not parse by itself."""
    anchors = set(_ANCHOR.findall(source))
    lines = source.split("\n")
    value_indent = None  # Lines deeper than this continue a value.
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if not line.strip() or (value_indent is not None and indent > value_indent):
            continue
        lead = _LEAD.match(line)
        assert lead
        rest = line[lead.end() :]
        before_comment, *_ = _COMMENT.split(rest, maxsplit=1)
        value = before_comment.rstrip()
        value_indent = None
        opens_collection = not lead["key"] and (value.endswith(":") or "-" not in lead["dashes"])
        is_alias = value.removeprefix("*") in anchors
        if opens_collection or not value or is_alias or _ANCHOR_OR_TAG.fullmatch(value):
            continue
        value_indent = len(lead["dashes"]) if lead["key"] else lead["dashes"].rindex("-")
        if not (_parses(rest) or _BLOCK_HEADER.fullmatch(value)):
            lines[number] = lead[0] + _with_quotes(value) + rest[len(value) :]
    return "\n".join(lines)


def _with_quotes(value: str) -> str:
    """Quote one value, or the items of a flat list. Leave it if what was meant would be a guess."""
    is_utf8 = encode(value).decode("utf-8", "replace") == value
    if _UNCLOSED.fullmatch(value) or not is_utf8:
        return value  # It goes on in the next line, or what was meant is a guess.
    if _FLAT_LIST.fullmatch(value):
        return _FLAT_ITEM.sub(_item_with_quotes, value)
    if value[0] == value[-1] and value[0] in "\"'" and not _TWO_QUOTATIONS.match(value):
        value = value[1:-1]  # It has its quotes, and a bare quote or backslash between them.
    if '"' in value or "\\" in value:  # Double quotes would need escapes.
        return quoted(value, "'")
    return quoted(value)


def _item_with_quotes(item: re.Match[str]) -> str:
    """Return a matched item of a `[list]`, in quotes if it is not valid YAML without them."""
    if _parses(f"[{item[0]}]"):
        return item[0]
    return quoted(item[0])


def _parses(value: str) -> bool:
    """Tell whether a text is valid YAML as the value of a key."""
    try:
        load_yaml("key: " + encode(value).decode("utf-8", "replace"))
    except YamlError:
        return False
    return True


def _is_valid(data: bytes) -> bool:
    """Tell whether a note's frontmatter can be read as properties. A note with none counts as valid."""
    try:
        read_properties(data)
    except YamlError:
        return False
    return True
