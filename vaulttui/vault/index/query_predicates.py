"""Evaluate a query's test of a path, a tag or a heading."""

from vaulttui.common.paths import fold, folder_of, name_of, stem_of
from vaulttui.syntax.document import Use, UseSubject
from vaulttui.syntax.file_kinds import is_note

PATH_SUBJECTS: tuple[UseSubject, ...] = ("path", "folder", "folder/", "root", "name", "filename")
_SEE_ONLY_NOTES = ("dataview", "tasks")


def passes_query_test(use: Use, item: str) -> bool:
    """Tell whether `item`, a file's path, a tag or a heading, passes the query's comparison that `use` describes."""
    value: str | None = item
    if use.subject in PATH_SUBJECTS:
        value = _part_of_path(use, item)
    if value is None:
        return False
    text = use.text
    if use.any_case:
        text, value = fold(text), fold(value)
    match use.extent:
        case "part":
            return text in value
        case "start":
            return value.startswith(text)
        case "end":
            return value.endswith(text)
        case "nested":
            return value == text or value.startswith(text + "/")
    return value == text


def _part_of_path(use: Use, path: str) -> str | None:
    """Give the part of a path that the query compares, or None if its language does not see that file."""
    if use.language in _SEE_ONLY_NOTES and not is_note(path):
        return None
    match use.subject:
        case "folder":
            return folder_of(path)
        case "folder/":
            return folder_of(path) + "/"
        case "root":
            return folder_of(path).partition("/")[0] + "/"
        case "name":
            return stem_of(path)
        case "filename":
            return name_of(path)
    return path
