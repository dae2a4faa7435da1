"""Write another name where a query has one, with the quoting that the new name needs."""

import re

from vaulttui.common.text import encode
from vaulttui.syntax.document import Use
from vaulttui.syntax.queries.bases.formula_uses import RESERVED_IN_FORMULAS
from vaulttui.syntax.queries.dataview.field_names import can_stand_bare, is_identifier
from vaulttui.syntax.queries.moment import respell_folder
from vaulttui.syntax.quoted_text import escaped
from vaulttui.syntax.spans import Splice

_SEARCH_WORD = re.compile(r'(?![-/]|OR\Z)[^\s"()\[\]:]++')
_FORMULA_NAME = re.compile(r"[^\W\d]\w*+")


def respelled(use: Use, name: str) -> Splice:
    """Make the edit that writes a new name where a query or setting has the old, quoted as that place needs."""
    return Splice(use.start, use.end, encode(escaped(_spell_name(use, name), use.wrappers)))


def _spell_name(use: Use, name: str) -> str:
    """Spell a name in the syntax of the place where the use stands."""
    match use.spelling:
        case "word" if not _SEARCH_WORD.fullmatch(name):
            return _in_quotes(name)
        case "date format":
            return respell_folder(use.pattern, name)
        case "id" if name.startswith(("file.", "formula.", "note.")):
            return f"note.{name}"
        case "member" if _needs_no_quotes(use, name):
            return f".{name}"
        case "member":
            return f"[{_in_quotes(name)}]"
        case "bare" if not _needs_no_quotes(use, name):
            owner = "note" if use.language == "bases" else "row"
            return f"{owner}[{_in_quotes(name)}]"
        case "grouping" if not can_stand_bare(name):
            return f"row[{_in_quotes(name)}] AS {_in_quotes(name)}"
    return name


def _needs_no_quotes(use: Use, name: str) -> bool:
    """Tell whether a name needs no quotes where the use stands."""
    if use.language == "bases":
        return bool(_FORMULA_NAME.fullmatch(name)) and name not in RESERVED_IN_FORMULAS
    if use.spelling == "member":
        return is_identifier(name)
    return can_stand_bare(name)


def _in_quotes(name: str) -> str:
    """Put a name in double quotes, with the backslash escapes that a query's string needs."""
    return '"' + escaped(name, ["phrase"]) + '"'
