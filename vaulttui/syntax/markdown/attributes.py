"""Read attribute lists, as kramdown, Python-Markdown and Pandoc write them: `{: #id .wide }`, `{id="x"}`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from vaulttui.syntax.spans import span_at

if TYPE_CHECKING:  # Anchors are compared without the parser.
    from vaulttui.syntax.markdown.structure import Structure

_ATTRIBUTE = r"""[\w:-]++=(?:"[^"{}\n]*+"|'[^'{}\n]*+'|[^\s{}]++)|[#.][^\s{}]++"""
# A list has at least one id, class or pair. It may also have bare words, and Pandoc's `-`.
ATTRIBUTE_LIST = rf"\{{:?[ \t]*+(?:[\w-]++[ \t]++)*+(?:{_ATTRIBUTE})(?:[ \t]*+(?:{_ATTRIBUTE}|[\w-]++))*+[ \t]*+\}}"
# Braces that hold `#` or `id=`, unless they are escaped or a template's `{{`.
_MAY_GIVE_AN_ID = re.compile(rb"\{(?<![\\{]\{)(?=[^{}\n]*?(?:#|id=))[^{}\n]*+\}")
_OPENS_A_FENCE = re.compile(rb"[ \t]*+(?:```|~~~)[^\n{]*+")


def attribute_ids(data: bytes, start: int, structure: "Structure") -> list[str]:
    """List the ids that attribute lists give to the headings, blocks and spans of `data[start:]`."""
    if b"{" not in data:  # Many times faster than the pattern.
        return []
    ids: list[str] = []
    for braces in _MAY_GIVE_AN_ID.finditer(data, start):
        text = braces[0].decode("utf-8", "replace")
        if _is_markup(data, braces.start(), structure) and re.fullmatch(ATTRIBUTE_LIST, text):
            ids += _ids_in(text.removeprefix("{:").strip("{}"))
    return ids


def without_attribute_list(heading: str) -> str:
    """Give a heading's text as a renderer that reads attribute lists shows it."""
    words, brace, rest = heading.rpartition("{")
    if brace and re.fullmatch(ATTRIBUTE_LIST, brace + rest):
        return words.rstrip()
    return heading


def _is_markup(data: bytes, offset: int, structure: "Structure") -> bool:
    """Tell whether braces stand outside code, math and HTML, or on the line that opens a fence."""
    index = span_at(structure.bounds, offset)
    if index < 0:
        return True
    return _OPENS_A_FENCE.fullmatch(data, structure.bounds[index], offset) is not None


def _ids_in(attributes: str) -> Iterator[str]:
    """Yield the ids that the inside of an attribute list gives, as `#name` or `id=name`."""
    for attribute in re.findall(_ATTRIBUTE, attributes):
        if attribute.startswith("id="):
            yield attribute.removeprefix("id=").strip("\"'")
        elif attribute.startswith(("#", ".")) and "#" in attribute:
            _, _, name = attribute.partition("#")
            yield name
            if "." in name:  # To Pandoc `#a.b` is one id, and to kramdown an id and a class.
                before_class, _, _ = name.partition(".")
                yield before_class
