"""Find the files and folders that `.vaulttui.toml` names."""

import re
import tomllib
from typing import Any

from vaulttui.common.text import decode
from vaulttui.syntax.document import Form, Reference
from vaulttui.syntax.quoted_text import QuotedText

# A comment, or `key = "value"` with the key (group 1) and the text in basic (2) or literal (3) quotes.
_COMMENT_OR_PAIR = re.compile(
    rb"""#.*+|(?<![\w-])([\w-]++)["']?[ \t]*+=[ \t]*+(?:"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)')"""
)
# Of `./old/**/*.md`, the `old`: the whole segments before any wildcard.
_FIXED_PART = re.compile(rb"(?:\.?/)*+([^*?\[]*[^*?\[/])(?:/|\Z)")


def settings_references(data: bytes) -> list[Reference]:
    """List the paths that the settings name. A file that does not parse gives none: loading the settings reports it."""
    try:
        named = _path_settings(tomllib.loads(data.decode("utf-8-sig")))
    except (ValueError, RecursionError, AttributeError, TypeError):
        return []
    found = []
    for pair in _COMMENT_OR_PAIR.finditer(data):
        if not pair[1]:
            continue
        value = (
            QuotedText(data, *pair.span(2), "json")
            if pair[2] is not None
            else QuotedText(data, *pair.span(3), "literal")
        )
        fixed = _FIXED_PART.match(value.text)
        if fixed and (decode(pair[1]), decode(value.text)) in named:
            _, _, name = fixed[1].rpartition(b"/")
            form: Form = "path" if b"." in name else "folder"
            link = Reference("soft", form, decode(fixed[1]), 0, len(value.text), *fixed.span(1))
            link.language, link.role = "settings", "optional"
            found += value.map_to_source([link])
    return found


def _path_settings(settings: dict[str, Any]) -> set[tuple[str, str]]:
    """Collect the key and the value of each setting that holds a path."""
    audit, write = settings.get("audit", {}), settings.get("write", {})
    switched = (("path", table.get("path")) for table in audit.get("paths", []))
    return {*switched, *audit.get("folders", {}).items(), *write.get("folders", {}).items()}
