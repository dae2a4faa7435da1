"""Find the properties that are wholly a file's name or path, as in `cover: art/pot.png`."""

import re
from collections import Counter

from vaulttui.common.text import encode
from vaulttui.syntax.document import Reference, Wrapper
from vaulttui.syntax.quoted_text import QuotedText
from vaulttui.syntax.yaml.frontmatter import FrontmatterBlock
from vaulttui.syntax.yaml.values import Properties, strings_in

_EXTENSION = r"\.[0-9]?[A-Za-z][A-Za-z0-9]{0,9}+"
_MAY_HAVE_ONE = re.compile(_EXTENSION.encode() + rb"""["']?[ \t]*+[\r\n,\]}#]""")
# No link, no URL and no sentence with a line break.
_FILENAME = re.compile(rf"(?!//)[^\s:\[\]](?:[^\n:\[\]]{{0,1000}}){_EXTENSION}")
# A value on one line, after a colon, a dash or a flow collection's mark: in quotes (groups 1 and 2), or plain (3).
_SIMPLE_VALUE = re.compile(
    rb"""(?:[:-][ \t]++|[\[,][ \t]*+)(?:"([^"\\\n]*+)"|'([^'\n]*+)'|([^\s"'\[{](?:(?!: | #)[^\r\n,\]}])*+))"""
)
_WRAPPERS: dict[int | None, Wrapper] = {1: "double", 2: "single", 3: "plain"}
NOT_FILES = ("tags", "aliases")
_MOST_EVIDENT = 50


def filenames_in(data: bytes, block: FrontmatterBlock, properties: Properties) -> list[str]:
    """List the property values that look like a file's name."""
    if not _MAY_HAVE_ONE.search(data, block.start, block.end):
        return []
    values = [value for key, value in properties.items() if key.lower() not in NOT_FILES]
    return list(filter(_FILENAME.fullmatch, strings_in(values)))


def locate_values_quickly(data: bytes, block: FrontmatterBlock, names: list[str]) -> list[QuotedText] | None:
    """Find where these property values stand in the frontmatter, by a pattern and not the slow YAML scanner.

    Return None unless every occurrence of their text is plainly a whole value.
    """
    if len(names) > _MOST_EVIDENT:
        return None
    if any(data.count(encode(name), block.start, block.end) != times for name, times in Counter(names).items()):
        return None
    wanted = set(map(encode, names))
    found = []
    for match in _SIMPLE_VALUE.finditer(data, block.start, block.end):
        group = match.lastindex or 0
        if (text := match[group].rstrip()) in wanted:
            found.append(QuotedText(data, match.start(group), match.start(group) + len(text), _WRAPPERS[group]))
    return found if len(found) == len(names) else None


def filename_reference(value: QuotedText) -> list[Reference]:
    """Make a list of the one reference for a property value that is wholly a file's name or path."""
    size = len(value.text)
    return value.map_to_source([Reference("soft", "filename", value.text.decode("utf-8", "replace"), 0, size, 0, size)])
