"""Find what a QuickAdd choice names, where the meaning of one setting depends on the choice's others."""

import re
from collections.abc import Mapping

from vaulttui.syntax.document import Form, Language, Role
from vaulttui.syntax.queries.found_names import FoundNames
from vaulttui.syntax.quoted_text import QuotedText

Choice = Mapping[str, object]

_INCLUDED_TEMPLATE = re.compile(rb"\{\{TEMPLATE:([^\r\n{}]*\.(?:md|canvas|base))\}\}", re.IGNORECASE)
# A target that offers the notes with a tag, a folder or a property, as `#work|folder:Goals`.
_FILTERED_TARGET = re.compile(rb"\s*+(?:#|(?:property|tag|folder|exclude-(?:tag|folder|file))\s*+:)", re.IGNORECASE)
_FILTER = re.compile(rb"(?:^|\|)\s*+(?:#|(?P<key>[\w-]++)\s*+:)\s*+(?P<value>[^|]*[^|\s])")
_PROPERTY_KEY = re.compile(rb"[^=]*[^=\s]")
# QuickAdd drops a `\n` that is typed after the line.
_HEADING_LINE = re.compile(rb"\s*+(?P<marks>#{1,6})[ \t]++(?P<text>(?:(?!\\n|\{\{)[^\r\n])*(?<!\s))(?:\\n|\s)*+")
_FOLDER_IS_PICKED = ("chooseWhenCreatingNote", "createInSameFolderAsActiveFile", "chooseFromSubfolders")


def read_included_templates(text: bytes, language: Language, role: Role) -> FoundNames:
    """Read each `{{TEMPLATE:path}}`, which may stand in any format and in a template's own text."""
    found = FoundNames(language)
    for included in _INCLUDED_TEMPLATE.finditer(text):
        found.add_path("path", QuotedText(text, *included.span(1)), role)
    return found


def read_capture_target(text: bytes, choice: Choice) -> FoundNames:
    """Read `captureTo`. A final slash makes it a folder; without one, a note goes before a folder of its name."""
    if _FILTERED_TARGET.match(text):
        return _read_filters(text)
    if b"{{" in text:
        return _read_fixed_folder(text)
    found = FoundNames("settings")
    form: Form = "folder" if text.rstrip().endswith(b"/") else "capture"
    found.add_path(form, QuotedText(text, 0, len(text)), "optional")
    return found


def _read_filters(text: bytes) -> FoundNames:
    """Find the tags, folders, files and properties in a target such as `#work|folder:Goals`."""
    found = FoundNames("settings")
    for each in _FILTER.finditer(text):
        key, (start, end) = (each["key"] or b"tag").lower(), each.span("value")
        if key in (b"tag", b"exclude-tag"):
            tag = QuotedText(text, start, start + len(each["value"].removesuffix(b".md")))
            found.add_comparison("tag", "whole", tag, any_case=True)
        elif key in (b"folder", b"exclude-folder"):
            found.add_path("folder", QuotedText(text, start, end), "optional")
        elif key == b"exclude-file":
            found.add_path("path", QuotedText(text, start, end), "optional")
        elif key == b"property" and (name := _PROPERTY_KEY.match(text, start, end)):
            found.add_use("property", QuotedText(text, *name.span()))
    return found


def _fixed_folder_end(text: bytes) -> int:
    """Find the last slash before a path's first `{{placeholder}}`, or return 0 if there is none."""
    before_placeholders, _, _ = text.partition(b"{{")
    return max(before_placeholders.rfind(b"/"), 0)


def _read_fixed_folder(text: bytes) -> FoundNames:
    """Find the folder that a path spells out before its first `{{placeholder}}`."""
    found = FoundNames("settings")
    found.add_path("folder", QuotedText(text, 0, _fixed_folder_end(text)), "optional")
    return found


def read_file_name(text: bytes, choice: Choice) -> FoundNames:
    """Read `fileNameFormat`. It lies under the choice's folder, unless there is none or it starts with that folder."""
    found = FoundNames("settings")
    folder = _section(choice, "folder")
    if not folder.get("enabled"):
        return _read_fixed_folder(text)
    if any(map(folder.get, _FOLDER_IS_PICKED)):
        return found
    listed = folder.get("folders")
    parents = tuple(each.strip("/ ") for each in listed if isinstance(each, str)) if isinstance(listed, list) else ()
    name = text.lstrip(b"/")
    if not parents or (len(parents) == 1 and name.decode("utf-8", "replace").startswith(parents[0] + "/")):
        return _read_fixed_folder(text)
    found.add_use("subfolder", QuotedText(text, 0, _fixed_folder_end(text)), len(text) - len(name), within=parents)
    return found


def read_capture_heading(text: bytes, choice: Choice) -> FoundNames:
    """Read the line that a capture goes after or before, if it is a heading."""
    found = FoundNames("settings")
    if line := _HEADING_LINE.fullmatch(text):
        heading = QuotedText(text, *line.span("text"))
        found.add_use("capture heading", heading, within=_captured_notes(choice), pattern=line["marks"].decode())
    return found


def _captured_notes(choice: Choice) -> tuple[str, ...]:
    """List the note that a capture goes to, and the template that it is made from. An empty tuple means any note."""
    target = choice.get("captureTo")
    if choice.get("captureToActiveFile") or not isinstance(target, str) or not target.strip("/ "):
        return ()
    if _FILTERED_TARGET.match(target.encode("utf-8", "replace")):
        return ()
    creation = _section(choice, "createFileIfItDoesntExist")
    template = creation.get("template")
    if creation.get("createWithTemplate") and isinstance(template, str) and template:
        return target.strip().lstrip("/"), template.strip().lstrip("/")
    return (target.strip().lstrip("/"),)


def _section(choice: Choice, key: str) -> Choice:
    """Return the nested settings that a QuickAdd choice has under this key, or an empty mapping."""
    section = choice.get(key)
    return section if isinstance(section, dict) else {}
