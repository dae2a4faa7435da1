"""Fill in a new name's fields for each file, as in `{.created:%Y}/{title|slug}`."""

import posixpath
import re
import unicodedata
from datetime import datetime, timedelta
from typing import NamedTuple

from vaulttui.common.errors import Invalid
from vaulttui.common.paths import folder_of, is_hidden, name_of, portable, stem_of
from vaulttui.common.text import nearest, some_of
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft
from vaulttui.search.regex import Match, UserRegex
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.yaml.edit.render import SpelledValue
from vaulttui.syntax.yaml.edit.source_values import spelled_properties
from vaulttui.syntax.yaml.types import is_empty
from vaulttui.syntax.yaml.values import as_list, is_blank, item_text, key_of, parse_date, possible_dates, value_of
from vaulttui.vault.index.catalogue import is_drawing_file

FIELDS = ("name", "folder", "title", "n", "modified", "note", "note.folder", "attachments")
_FOLDER_FIELDS = ("folder", "note.folder", "attachments")
_PART = re.compile(r"(?P<brace>\{\{|\}\})|\{(?P<field>[^{}]*+)\}|(?P<stray>[{}])|[^{}]++")
_WIKILINK = re.compile(r"!?\[\[(?P<target>[^\[\]|#]*+)[^\[\]|]*+(?:\|(?P<shown>[^\[\]]*+))?\]\]")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*+)\]\([^()]*+\)")
_TIME = re.compile(r"[Tt ,](\d\d?):(\d\d)(?::(\d\d))?")
_WIDTH = re.compile(r"0?\d")
_DRAWING_SUFFIX = re.compile(r"\.excalidraw\Z", re.IGNORECASE)


class _Field(NamedTuple):
    """Hold one parsed `{name:format|filter}`."""

    name: str
    format: str
    filters: list[str]

    def __str__(self) -> str:
        return f"{{{self.name}}}"


def slug(text: str) -> str:
    """Make lower-case words joined by hyphens. Latin letters lose their accents, and other scripts stay."""
    decomposed = re.sub(r"(?<=[a-z])[\u0300-\u036f]++", "", unicodedata.normalize("NFD", text.lower()))
    letters = unicodedata.normalize("NFC", decomposed)
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters if letter != "\ufe0f")
    return "-".join("".join(kept).split())


_FILTERS = {"slug": slug, "lower": str.lower}


def _bare_name(path: str) -> str:
    """Give a file's name without its folder and extension."""
    if is_note(path):
        return _DRAWING_SUFFIX.sub("", stem_of(path))
    name, _ = posixpath.splitext(name_of(path))
    return name


def _shown_text(text: str) -> str:
    """Replace each link in the text by the words that it shows."""
    text = _WIKILINK.sub(lambda link: link["shown"] or name_of(link["target"]), text)
    return _MARKDOWN_LINK.sub(r"\1", text)


def _safe(text: str) -> str:
    """Make text fit for a name: no slash, no character that a link or a system refuses, and no leading dot."""
    text = text.replace("/", "-")
    if not re.search(r"[^\s.#^\[\]|\\:*?<>\"]", text):
        return ""
    return portable(text)


class NamePattern:
    """Parse a pattern for new names. It raises at once if the pattern is wrong for every file."""

    def __init__(self, draft: Draft, pattern: str, match: str = "") -> None:
        self._draft = draft
        self._match = UserRegex(unicodedata.normalize("NFC", match)) if match else None
        self._parts = list(map(self._part, _PART.finditer(pattern)))

    def _part(self, part: re.Match[str]) -> str | _Field:
        """Parse one piece of the pattern into literal text or a field."""
        if part["stray"]:
            raise Invalid(tr("A brace of the pattern has no partner."), tr("Write {{ or }} for a brace in a name."))
        if part["brace"]:
            return "{" if part["brace"] == "{{" else "}"
        if part["field"] is None:
            return part.group()
        head, *filters = part["field"].split("|")
        name, _, format = head.partition(":")
        field = _Field(name.strip(), format, [each.strip() for each in filters])
        self._check(field)
        return field

    def _check(self, field: _Field) -> None:
        """Raise `Invalid` if the field's name, format or filters are unknown."""
        name, is_property = field.name, len(field.name) > 1 and field.name.startswith(".")
        if name.isdecimal():
            if not self._match or len(name) > 3 or int(name) > self._match.group_count:
                raise Invalid(tr("{field} needs a regular expression with that group, as --match.", field=field))
        elif name not in FIELDS and not is_property:
            hint = nearest(name, FIELDS).strip() or tr("A property has a dot before it, as in {.status}.")
            raise Invalid(tr("{field} is no field.", field=field), hint)
        if not set(field.filters) <= _FILTERS.keys():
            raise Invalid(tr("After a | in {field}, write slug or lower.", field=field))
        is_a_date = (name == "modified" or is_property) and "%" in field.format
        if field.format and not is_a_date and not (name == "n" and _WIDTH.fullmatch(field.format)):
            hint = tr("Formats are as in {n:03} and {modified:%Y-%m}.")
            raise Invalid(tr("{field} cannot have the format {format}.", field=field, format=field.format), hint)

    def matched(self, path: str) -> Match | None:
        """Search the file's bare name for the `--match` expression, if there is one."""
        return self._match.search(unicodedata.normalize("NFC", _bare_name(path))) if self._match else None

    def filled(self, path: str, number: int, match: Match | None) -> str:
        """Return one file's new name or path, with the pattern's fields filled in. Raise if the file lacks a value.

        `number` is the value of `{n}`, and `match` is what `matched` gave for the file.
        """
        if self._match and not match:
            raise Invalid(tr("Its name does not match."))
        texts = [part if isinstance(part, str) else self._text(part, path, number, match) for part in self._parts]
        new = re.sub("/{2,}", "/", "".join(texts))
        last = self._parts[-1]
        if isinstance(last, str) or new.endswith("/"):
            return new
        if last.name in _FOLDER_FIELDS:
            return new + "/"
        if not texts[-1] and not name_of(new):
            raise Invalid(tr("Its new name would be empty."))
        # A value that ends in `.pdf` does not make a picture a PDF.
        return new + name_of(path)[len(_bare_name(path)) :]

    def _text(self, field: _Field, path: str, number: int, match: Match | None) -> str:
        """Give the text that one field of the pattern, such as `{title}` or `{n}`, stands for in this file's name."""
        if field.name in _FOLDER_FIELDS:
            folder = "/".join(self._filtered(field, name) for name in self._folder(field, path).split("/"))
            # At the start it is a path from the root, even if it is the root.
            return f"/{folder}" if field is self._parts[0] else folder
        if field.name.isdecimal():
            assert match
            return self._filtered(field, match[int(field.name)] or "")  # It is part of a name already.
        if field.name == "n":
            return str(number).zfill(int(field.format or 0))
        if field.name in ("name", "note"):
            named = path if field.name == "name" else self._only_linking_note(path)
            return self._filtered(field, _bare_name(named))
        texts = [_safe(self._filtered(field, text)) for text in self._values(field, path)]
        if not all(texts):
            raise Invalid(tr("Nothing of its {field} can stand in a name.", field=field))
        return "/".join(texts)

    @staticmethod
    def _filtered(field: _Field, text: str) -> str:
        """Apply the field's filters, such as `|slug` and `|lower`, to the text in order."""
        for name in field.filters:
            text = _FILTERS[name](text)
        return text

    def _folder(self, field: _Field, path: str) -> str:
        """Give the folder that `{folder}`, `{note.folder}` or `{attachments}` means for a file."""
        if field.name == "folder":
            return folder_of(path)
        note = self._only_linking_note(path)
        if field.name == "note.folder":
            return folder_of(note)
        return self._draft.model.conventions.obsidian.folder_for_attachment(note)

    def _is_written_note(self, path: str) -> bool:
        """Tell a note from an attachment. A drawing is an attachment, and its headings are its plugin's."""
        return is_note(path) and not is_drawing_file(path, self._draft.cached_document(path))

    def _only_linking_note(self, path: str) -> str:
        """Find the one note that links to an attachment. Raise if there is none, or several."""
        draft = self._draft
        if self._is_written_note(path):
            raise Invalid(tr("It is a note, and no attachment."))
        origin = draft.origin(path)
        users = [source for source in draft.model.backlinks(origin) if source != origin and not is_hidden(source)]
        if not users:
            raise Invalid(tr("No note uses it."))
        if len(users) > 1:
            raise Invalid(tr("Several files use it: {names}.", names=some_of(users, 3)))
        return draft.current_path(users[0])

    def _values(self, field: _Field, path: str) -> list[str]:
        """Give the text of a title, date or property, split into folders by any slash in a date's format."""
        draft = self._draft
        if field.name == "title":
            headings = draft.cached_document(path).headings if self._is_written_note(path) else []
            if not headings:
                raise Invalid(tr("It has no heading."))
            return [_shown_text(headings[0].text).replace("`", "")]
        if field.name == "modified":
            entry = draft.model.entry(draft.origin(path))
            if entry is None:
                raise Invalid(tr("{name} is gone", name=path))
            moment = datetime.fromtimestamp(max(0, entry.modified_ns) / 1e9)
        elif field.format:
            moment = _parse_datetime(self._property(field.name[1:], path))
        else:
            return [self._property(field.name[1:], path)]
        try:
            return [moment.strftime(level) for level in (field.format or "%Y-%m-%d").split("/") if level]
        except ValueError as error:
            raise Invalid(tr("{field} cannot have the format {format}.", field=field, format=field.format)) from error

    def _property(self, key: str, path: str) -> str:
        """Give the one value of a file's property as text, or raise."""
        document = self._draft.cached_document(path)
        if document.yaml_error:
            raise Invalid(tr("Its frontmatter is not valid YAML."))
        value = value_of(document.properties, key)
        if is_empty(value):
            raise Invalid(tr("It has no value for {key}.", key=key))
        if not all(isinstance(item, str) for item in as_list(value)):  # The model has 7 for `007`.
            value = spelled_properties(self._draft.bytes_of(path)).get(key_of(document.properties, key))
        items = [item for item in as_list(value) if not is_blank(item)]
        if len(items) != 1 or isinstance(items[0], list | dict):
            raise Invalid(tr("It has several values for {key}.", key=key))
        (item,) = items
        if isinstance(item, SpelledValue):
            item = item.value if isinstance(item.value, str) else item.text
        return _shown_text(item_text(item))


def _parse_datetime(text: str) -> datetime:
    """Parse a date with an optional time. Raise unless it has exactly one reading."""
    readings = possible_dates(text)
    if day := parse_date(text):
        readings = [day]
    if len(readings) > 1:
        raise Invalid(tr('"{text}" could be {one} or {other}.', text=text, one=readings[0], other=readings[1]))
    if not readings:
        raise Invalid(tr('"{text}" is not clearly a date.', text=text))
    hours = minutes = seconds = 0
    if time := _TIME.search(text):
        hours, minutes, seconds = (int(part or 0) for part in time.groups())
    return datetime.combine(readings[0], datetime.min.time()) + timedelta(hours=hours, minutes=minutes, seconds=seconds)
