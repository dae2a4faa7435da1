"""Find what settings name, by the table of them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from vaulttui.common.text import decode, encode
from vaulttui.syntax.document import Form, Role, UseSubject
from vaulttui.syntax.queries.found_names import FoundNames
from vaulttui.syntax.queries.moment import fixed_folder
from vaulttui.syntax.queries.search import read_search
from vaulttui.syntax.queries.tasks import read_tasks
from vaulttui.syntax.queries.tokens import NotAQuery
from vaulttui.syntax.quoted_text import QuotedText
from vaulttui.syntax.settings import quickadd
from vaulttui.syntax.settings.table import Setting, SettingKind
from vaulttui.syntax.yaml.string_positions import PlacedString, placed_strings

_STEPS = {"*": r"[^\0]*+\0", "**": r"(?:[^\0]*+\0)*", "<key>": r"[^\0]*+\0<key>"}
_ON_A_LINE = re.compile(rb"(?m)^[ \t]*+([^\s:](?:[^\r\n:]*[^\s:])?)")
_PATH_FORMS: dict[SettingKind, Form] = {
    "folder": "folder",
    "path": "path",
    "file": "file",
    "note": "note",
    "source": "source",
}
_QUERIES = {"search": read_search, "tasks": read_tasks}
_PARTS_OF_A_CHOICE = {
    "capture target": quickadd.read_capture_target,
    "capture heading": quickadd.read_capture_heading,
    "file name format": quickadd.read_file_name,
}
_Sections = list[Mapping[str, object]]  # The mappings that hold a value, from the innermost to the top.


@cache
def _key_path_pattern(keys: str) -> re.Pattern[str]:
    """Compile a setting's `keys` into a pattern for a key path whose steps each end in NUL."""
    return re.compile("".join(_STEPS.get(step, re.escape(step) + r"\0") for step in keys.split(".")))


def read_json_settings(data: bytes, start: int, end: int, table: list[Setting]) -> FoundNames:
    """Find what the JSON settings in a span name. If they do not parse, they name nothing."""
    try:
        value = json.loads(data[start:end].decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return FoundNames("settings")
    return read_settings(data, placed_strings(data, start, end, value, is_json=True) or [], table, value)


def read_settings(data: bytes, strings: list[PlacedString], table: list[Setting], top: object = None) -> FoundNames:
    """Find the paths, tags and properties that the strings of a settings file name.

    Each is read by the first `Setting` of the table that finds a name in it. `top` is the loaded value that holds them.
    """
    found = FoundNames("settings")
    for string in strings:
        key_path = "".join(f"{key}\0" for key in string.keys)
        if string.is_key:
            key_path += "<key>"
        for setting in table:
            if _key_path_pattern(setting.keys).fullmatch(key_path) and _meets_condition(setting.only_if, string):
                text, named_before = string.wrapped(data), len(found.references) + len(found.uses)
                if _has_required_affixes(setting, text.text):
                    _read_setting(found, setting, string, text, _sections_around(string, top))
                if len(found.references) + len(found.uses) > named_before:
                    break
    return found


def _meets_condition(condition: tuple[str, object] | None, string: PlacedString) -> bool:
    """Tell whether the key beside a string has the value that a setting's `only_if` asks for."""
    if condition is None:
        return True
    key, value = condition
    return isinstance(string.owner, dict) and string.owner.get(key) == value


def _has_required_affixes(setting: Setting, text: bytes) -> bool:
    """Tell whether a value starts and ends as the setting requires."""
    if setting.endings and not text.decode("utf-8", "replace").strip().lower().endswith(setting.endings):
        return False
    return text.startswith(setting.after.encode())


def _sections_around(string: PlacedString, top: object) -> _Sections:
    """List the mappings that hold a string, from the innermost to the top."""
    sections: _Sections = []
    value: Any = top
    for key in string.keys if top else ():
        if isinstance(value, dict):
            sections.insert(0, value)
        value = value[key]
    return sections


def _role(setting: Setting, sections: _Sections) -> Role:
    """Return "optional" if the file that a setting names need not exist, as when its feature is off, or else "".

    A switch that is absent counts as off.
    """
    if setting.optional:
        return "optional"
    if setting.used_if is None:
        return ""
    key, value = setting.used_if
    switch = next((section[key] for section in sections if key in section), False)
    return "" if switch == value else "optional"


def _choice_of(setting: Setting, sections: _Sections) -> quickadd.Choice:
    """Find the QuickAdd choice that a setting belongs to: the mapping at the `**` of `**.insertAfter.after`."""
    return sections[setting.keys.count(".") - 1]


def _read_setting(
    found: FoundNames, setting: Setting, string: PlacedString, text: QuotedText, sections: _Sections
) -> None:
    """Add to `found` the path, tag, property or query that one string holds, as its setting's kind says."""
    names = setting.names
    if names in _PATH_FORMS:
        is_own_section = string.is_key and string.keys == ("settings",)
        if not is_own_section and not text.text.startswith(b"./") and text.text != b".":  # Those are beside each note.
            found.add_path(_PATH_FORMS[names], text, _role(setting, sections), len(setting.after))
    elif names in _PARTS_OF_A_CHOICE:
        found.add_from_quoted(_PARTS_OF_A_CHOICE[names](text.text, _choice_of(setting, sections)), text)
    elif names == "included templates":
        found.add_from_quoted(quickadd.read_included_templates(text.text, "settings", _role(setting, sections)), text)
    elif names == "date format":
        found.add_from_quoted(_read_date_format(text.text, sections[0].get(setting.under)), text)
    elif names in _QUERIES:
        with suppress(NotAQuery):
            found.add_from_quoted(_QUERIES[names](text.text), text)
    elif names == "prefix" and not text.text.startswith(b"/"):  # That is a regular expression.
        found.add_comparison("path", "start", text, any_case=True)
    elif names == "tag":
        found.add_comparison("tag", "whole", text, any_case=True)
    elif names == "tag start" and text.text.startswith(b"#"):
        found.add_comparison("tag", "start", text, any_case=True)
    elif names == "property":
        found.add_use("property", text, len(setting.after))
    elif names in ("tags", "properties"):
        found.add_from_quoted(_read_lines(text.text, "tag" if names == "tags" else "property"), text)


def _read_date_format(text: bytes, parent: object) -> FoundNames:
    """Find the folder that a date format starts with. `parent` is the folder that it lies under."""
    found, date_format = FoundNames("settings"), decode(text)
    if folder := fixed_folder(date_format):
        within = parent.strip().removeprefix("./").strip("/") if isinstance(parent, str) else ""
        end = len(encode(date_format[: folder.end]))
        found.add_bare_use(
            "subfolder", folder.path, 0, end, spelling="date format", within=(within,), pattern=date_format
        )
    return found


def _read_lines(text: bytes, subject: UseSubject) -> FoundNames:
    """Find the tag or the property on each line."""
    found = FoundNames("settings")
    for line in _ON_A_LINE.finditer(text):
        found.add_comparison(subject, "whole", QuotedText(text, *line.span(1)), any_case=subject == "tag")
    return found
