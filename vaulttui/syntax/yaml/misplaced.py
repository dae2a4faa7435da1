"""Find and repair frontmatter that Obsidian takes for text: it starts late, is never closed, or has CR line ends."""

import re

from vaulttui.syntax.document import Misplacement
from vaulttui.syntax.lines import appended
from vaulttui.syntax.yaml.frontmatter import YamlError, locate, read_properties

_KEY = rb"[^\s:#>|`*\[<-][^\r\n:]{0,40}+:(?=\s)"
_COMMENTS = rb"(?:#[^\r\n]*+(?:\r\n?|\n))*+"
# Any white space (group 1), and `---` alone on a line, which the next line's `key:` shows not to be a mere rule.
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(\s*+)---[ \t]*+(\r\n?|\n)(?=%b%b)" % (_COMMENTS, _KEY))
_CLOSING = re.compile(rb"[\r\n]---[ \t]*+(?:[\r\n]|\Z)")
# The lines that can only be properties: `key:`, a list's item, or an indented one.
_PROPERTY_LINES = re.compile(rb"%b(?:(?:%b|- |[ \t]++\S)[^\n]*+(?:\n|\Z))++" % (_COMMENTS, _KEY))


def misplacement(data: bytes) -> Misplacement | None:
    """Tell why a note with no readable frontmatter seems to have some, or return None if it does not."""
    opening = _OPENING.match(data)
    if not opening:
        return None
    if opening[2] == b"\r":
        return "cr"
    return "late" if _CLOSING.search(data, opening.end() - 1) else "unclosed"


def repair_misplaced_frontmatter(data: bytes) -> bytes | None:
    """Repair misplaced frontmatter. Return None unless that gives valid properties."""
    if misplacement(data) == "cr":
        data = re.sub(rb"\r\n?", b"\n", data)
    opening = _OPENING.match(data)
    if not opening:
        return None
    mended = data[: opening.start(1)] + data[opening.end(1) :]
    if not locate(mended):
        lines = _PROPERTY_LINES.match(mended, opening.end() - len(opening[1]))
        if not lines:
            return None
        mended = appended(mended[: lines.end()], b"---\n") + mended[lines.end() :]
    try:
        return mended if read_properties(mended) else None
    except YamlError:
        return None
