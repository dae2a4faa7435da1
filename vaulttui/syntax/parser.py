"""Parse one file's bytes into a `Document`, choosing the reader by the kind of file."""

import json
from operator import attrgetter

from vaulttui.common.translation import phrase
from vaulttui.syntax.canvas import bookmark_references, read_canvas
from vaulttui.syntax.document import Document, Heading, Reference
from vaulttui.syntax.file_kinds import (
    BOOKMARKS,
    MAX_FILE_BYTES,
    VAULT_SETTINGS_FILE,
    is_base,
    is_note,
    may_hold_secrets,
)
from vaulttui.syntax.links.attachment_names import media_words
from vaulttui.syntax.links.patterns import PLACEHOLDER
from vaulttui.syntax.markdown.body import read_markdown
from vaulttui.syntax.settings.table import PROPERTY_SETTINGS, SETTINGS
from vaulttui.syntax.spans import Lines, text_start
from vaulttui.syntax.wide_text import is_wide_text
from vaulttui.syntax.yaml.frontmatter import FrontmatterBlock, YamlError, load_yaml, locate, read_block
from vaulttui.syntax.yaml.misplaced import misplacement
from vaulttui.syntax.yaml.references import property_references

_BY_START = attrgetter("start")
_SETTING_KEYS = frozenset(setting.keys for setting in PROPERTY_SETTINGS)


def parse(path: str, data: bytes) -> Document:
    """Parse a note, a Base, a canvas or a settings file. Bad content never raises: it sets `problem`."""
    if len(data) > MAX_FILE_BYTES:
        return Document(problem="too_large")
    if is_note(path):
        document = _parse_note(data)
    elif is_base(path):
        document = _parse_base(data)
    elif path in SETTINGS:
        document = _parse_settings(path, data)
    elif path == VAULT_SETTINGS_FILE:
        document = _parse_own_settings(data)
    else:
        document = _check_json(data, read_canvas(data))
    if document.references:
        document.references.sort(key=_BY_START)
        _set_lines_and_columns(document.references, data)
    if document.uses:
        document.uses.sort(key=_BY_START)
        lines = Lines(data)
        for use in document.uses:
            use.line, _ = lines.place(use.start)
    if not may_hold_secrets(path):
        document.media_words = media_words(data, document.references)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        # With NUL bytes too, as in UTF-16, not even its links can be read.
        document.problem = "not_text" if b"\0" in data else "not_utf8"
        document.problem_line = data.count(b"\n", 0, error.start) + 1
        document.problem_detail = f"0x{data[error.start]:02X}"
    if is_wide_text(data):
        document.problem = "not_text"
    return document


def _set_lines_and_columns(references: list[Reference], data: bytes) -> None:
    """Fill in the line and column of each reference. They must be in file order."""
    if not data.isascii():
        place = Lines(data).place
        for reference in references:
            reference.line, reference.column = place(reference.start)
        return
    # In most notes, a column is a count of bytes, which is quicker.
    line, last_break, previous = 1, -1, 0
    for reference in references:
        start = reference.start
        if breaks := data.count(b"\n", previous, start):
            line += breaks
            last_break = data.rfind(b"\n", previous, start)
        reference.line, reference.column = line, start - last_break
        previous = start


def _parse_note(data: bytes) -> Document:
    """Parse a note's body and frontmatter. Invalid YAML is recorded in the document, and not raised."""
    block = locate(data)
    start = block.body if block else text_start(data)
    document = read_markdown(data, start)
    if block:
        document.has_frontmatter = True
        try:
            document.properties = read_block(data, block)
        except YamlError as error:
            document.yaml_error = error.line, error.cause
            document.yaml_is_template = bool(PLACEHOLDER.search(data[: block.end].decode("utf-8", "replace")))
            _add_property_references(document, property_references(data, block, None))
        else:
            _add_property_references(document, property_references(data, block, document.properties))
            if not _SETTING_KEYS.isdisjoint(document.properties):
                _add_property_settings(document, data, block)
    else:
        document.misplaced_block = misplacement(data)
    if not document.properties and not document.yaml_error:
        document.is_empty = not data[start:].decode("utf-8", "replace").strip()
    return document


def _add_property_references(document: Document, found: list[Reference]) -> None:
    """Add the references of the frontmatter, except those that a script's reader has already found there."""
    if found:
        read_by_scripts = {link.target_start for link in document.references if link.language}
        document.references += (link for link in found if link.target_start not in read_by_scripts)


# The readers of queries and settings are imported only for the few files that need them.


def _add_property_settings(document: Document, data: bytes, block: FrontmatterBlock) -> None:
    """Add what the properties that are a plugin's settings name, such as Kanban's `new-note-folder`."""
    from vaulttui.syntax.settings.reader import read_settings
    from vaulttui.syntax.yaml.string_positions import placed_strings

    strings = placed_strings(data, block.start, block.end, document.properties) or []
    read_settings(data, strings, PROPERTY_SETTINGS).add_to(document)


def _parse_own_settings(data: bytes) -> Document:
    """Parse `.vaulttui.toml` for the paths that it names."""
    from vaulttui.syntax.links.toml import settings_references

    return Document(settings_references(data))


def _parse_base(data: bytes) -> Document:
    """Parse a `.base` file for what it names, with its views as headings. Invalid YAML marks it as malformed."""
    from vaulttui.syntax.queries.bases.uses import read_base, read_invalid_base, view_names

    start = text_start(data)
    try:
        value = load_yaml(data[start:].decode("utf-8", "replace"))
        if not isinstance(value, dict | None):
            raise YamlError(phrase("not a mapping of keys to values"))
    except YamlError as error:
        document = Document(problem="malformed", problem_detail=error.cause, problem_line=error.line)
        read_invalid_base(data, start, len(data)).add_to(document)
        return document
    document = Document(headings=[Heading(1, name, 0, 0) for name in view_names(value)])
    read_base(data, start, len(data), value).add_to(document)
    return document


def _parse_settings(path: str, data: bytes) -> Document:
    """Parse a JSON settings file of Obsidian or a plugin."""
    from vaulttui.syntax.settings.reader import read_json_settings

    document = Document()
    if path == BOOKMARKS:
        document.references = bookmark_references(data)
    read_json_settings(data, text_start(data), len(data), SETTINGS[path]).add_to(document)
    return _check_json(data, document)


def _check_json(data: bytes, document: Document) -> Document:
    """Return the document, marked as malformed if the data is no JSON object."""
    text = data.decode("utf-8-sig", "replace").strip(" \t")
    if not text.strip():  # Obsidian opens an empty file as a new canvas.
        return document
    try:
        value = json.loads(text)
        if not isinstance(value, dict) or not isinstance(value.get("nodes", []), list):
            raise ValueError(phrase("not a JSON object, or its nodes are not a list"))
    except (ValueError, RecursionError) as error:
        document.problem, document.problem_line = "malformed", getattr(error, "lineno", 0)
        document.problem_detail = getattr(error, "msg", str(error))
    return document
