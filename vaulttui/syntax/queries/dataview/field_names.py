"""Tell how Dataview spells the name of a field."""

import re

KEYWORDS = frozenset(("from", "where", "limit", "group", "flatten"))
LITERALS = ("true", "false", "True", "False", "null")
_EMOJI = re.compile("[\u200d\u231a-\u23ff\u2600-\u27bf\u2b05-\u2b55\ufe0f\U0001f000-\U0001faff]")


def _is_letter(character: str) -> bool:
    """Tell whether Dataview takes this character for a letter, as it does an emoji."""
    return character.isalpha() or bool(_EMOJI.match(character))


def can_be_in_name(character: str) -> bool:
    """Tell whether a Dataview field's name may hold this character: a letter, emoji, digit, `_` or `-`."""
    return character in "0123456789_-" or _is_letter(character)


def is_identifier(name: str) -> bool:
    """Tell whether a name is spelled as Dataview's identifiers are. It may still be a reserved word."""
    return bool(name) and _is_letter(name[0]) and all(map(can_be_in_name, name))


def can_stand_bare(name: str) -> bool:
    """Tell whether a query can name this field as it is, with no `row["…"]` around it."""
    is_reserved = name.lower() in KEYWORDS or name.startswith(LITERALS) or name in ("row", "this")
    return is_identifier(name) and not is_reserved


def dataview_alias(key: str) -> str:
    """Return the second name that Dataview gives each key: `due-date` for `Due Date`."""
    return "".join(filter(can_be_in_name, re.sub(r"\s+", "-", key))).lower()
