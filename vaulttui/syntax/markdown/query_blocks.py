"""Find the queries and scripts in a note's text, and read each in its language."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from vaulttui.syntax.lines import after_first_line, line_start
from vaulttui.syntax.queries.bases.uses import read_base, read_invalid_base
from vaulttui.syntax.queries.dataview.uses import read_dataview, read_inline_dataview
from vaulttui.syntax.queries.found_names import FoundNames
from vaulttui.syntax.queries.scripts import read_script
from vaulttui.syntax.queries.search import read_search
from vaulttui.syntax.queries.tasks import read_tasks
from vaulttui.syntax.queries.tokens import NotAQuery
from vaulttui.syntax.settings.reader import read_json_settings
from vaulttui.syntax.settings.table import KANBAN_SETTINGS
from vaulttui.syntax.yaml.frontmatter import YamlError, load_yaml

_CLOSING_FENCE = re.compile(rb"(?m)^[ \t>]*+(?:```++|~~~++)\s*+\Z")
_QUOTE_MARKS = re.compile(rb"(?m)^[ \t>]*>")
_INLINE_QUERY = re.compile(rb"`++\s*+(\$?=)")
_TEMPLATER = re.compile(rb"<%((?:[^%<]++|%(?!>)|<(?!%))*+)%>")
_KANBAN_MARK = re.compile(rb"%% kanban:settings\s*+\Z")
_KANBAN_REACH = 40


def _read_base_fence(text: bytes) -> FoundNames:
    """Find the files, tags and properties that a `base` code block names. Invalid YAML gives only plain calls."""
    try:
        value = load_yaml(text.decode("utf-8", "replace"))
    except YamlError:
        return read_invalid_base(text, 0, len(text))
    return read_base(text, 0, len(text), value)


_READERS: dict[str, Callable[[bytes], FoundNames]] = {
    "dataview": read_dataview,
    "dataviewjs": read_script,
    "tasks": read_tasks,
    "base": _read_base_fence,
    "query": read_search,
}


def fence_content(data: bytes, start: int, end: int) -> tuple[int, bytes]:
    """Return where a fence's text starts, and that text without its closing line and with a callout's marks blanked."""
    first = after_first_line(data, start, end)
    text = _CLOSING_FENCE.sub(b"", data[first:end])
    if b">" in data[line_start(data, start) : start]:
        text = _QUOTE_MARKS.sub(lambda marks: b" " * len(marks[0]), text)
    return first, text


def read_fences(found: FoundNames, data: bytes, fences: Iterable[tuple[str, int, int]]) -> None:
    """Add to `found` the files, tags and properties that fenced queries and Kanban settings blocks name.

    Each fence is its language, start and end.
    """
    for language, start, end in fences:
        if language in _READERS:
            _read_query(found, _READERS[language], *fence_content(data, start, end))
        elif _KANBAN_MARK.search(data, max(0, start - _KANBAN_REACH), start):
            first, text = fence_content(data, start, end)
            found.add_from_offset(read_json_settings(text, 0, len(text), KANBAN_SETTINGS), first)


def read_inline_queries(found: FoundNames, data: bytes, spans: Iterable[tuple[int, int]]) -> None:
    """Add to `found` the files, tags and properties that Dataview's `=` and `$=` code spans name."""
    for start, end in spans:
        if opening := _INLINE_QUERY.match(data, start, end):
            reader = read_script if opening[1] == b"$=" else read_inline_dataview
            _read_query(found, reader, opening.end(), data[opening.end() : end].rstrip(b"`"))


def templater_commands(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the span of the script inside each `<% … %>`."""
    return (command.span(1) for command in _TEMPLATER.finditer(data, start, end))


def read_templater(found: FoundNames, data: bytes, spans: Iterable[tuple[int, int]]) -> None:
    """Add to `found` the files, tags and properties that the Templater scripts at these spans name."""
    for start, end in spans:
        _read_query(found, read_script, start, data[start:end])


def _read_query(found: FoundNames, reader: Callable[[bytes], FoundNames], offset: int, text: bytes) -> None:
    """Run `reader` on a query that stands at `offset`, and add the names to `found`. A malformed one adds none."""
    with suppress(NotAQuery):
        found.add_from_offset(reader(text), offset)
