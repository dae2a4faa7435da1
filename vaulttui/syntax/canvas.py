"""References in JSON: a canvas's nodes, and Obsidian's bookmarks."""

import re
from collections.abc import Iterator

from vaulttui.syntax.document import Document, Form, Reference, ReferenceKind, Tag
from vaulttui.syntax.markdown.body import read_markdown
from vaulttui.syntax.quoted_text import Wrapped

_STRING = rb'"(?<!\\")((?:[^"\\\n]++|\\.)*+)"'
# A string (group 1) with any string that it is the key of (group 2), or a brace.
_TOKEN = re.compile(rb"%b(?:\s*+:\s*+%b)?|[{}]" % (_STRING, _STRING))
_STRING_OR_KEY = re.compile(_STRING + rb"(\s*+:)?")

Members = dict[bytes, Wrapped]


def _objects(data: bytes) -> Iterator[tuple[bytes | None, Members]]:
    """Each object's string members and, just below the top, the key that it stands under.

    It reads a file that is cut short as far as it goes."""
    open_objects: list[Members] = []
    section = b""
    for token in _TOKEN.finditer(data):
        if token[0] == b"{":
            open_objects.append({})
        elif open_objects and token[0] == b"}":
            members = open_objects.pop()
            is_just_below_top = len(open_objects) == 1
            yield (section if is_just_below_top else None), members
        elif len(open_objects) == 1:
            section = token[1]
        elif open_objects and token[2] is not None:
            open_objects[-1][token[1]] = Wrapped(data, *token.span(2), "json")


def _whole_path(kind: ReferenceKind, form: Form, path: Wrapped | None, subpath: Wrapped | None) -> list[Reference]:
    if not path or not path.text:
        return []
    size = len(path.text)
    (found,) = path.lift([Reference(kind, form, path.text.decode("utf-8", "replace"), 0, size, 0, size)])
    if subpath and subpath.text.startswith(b"#"):
        found.subpath = subpath.text[1:].decode("utf-8", "replace")
        found.subpath_start, found.subpath_end = subpath.offset(1), subpath.offset(len(subpath.text))
    return [found]


def json_strings(data: bytes) -> Iterator[tuple[Wrapped, bool]]:
    """Each string, and whether it is a key."""
    for string in _STRING_OR_KEY.finditer(data):
        yield Wrapped(data, *string.span(1), "json"), bool(string[2])


def canvas_cards(data: bytes) -> list[Wrapped]:
    return [node[b"text"] for section, node in _objects(data) if section == b"nodes" and b"text" in node]


def read_canvas(data: bytes) -> Document:
    document = Document()
    for section, node in _objects(data):
        if section != b"nodes":
            continue
        document.references += _whole_path("link", "path", node.get(b"file"), node.get(b"subpath"))
        document.references += _whole_path("link", "path", node.get(b"background"), None)
        for text in filter(None, (node.get(b"text"), node.get(b"url"))):
            card = read_markdown(text.text, 0)
            document.references += text.lift(card.references)
            document.has_queries |= card.has_queries
            document.uses += text.lift(card.uses)
            document.tags += (Tag(tag.name, text.offset(tag.start), text.offset(tag.end)) for tag in card.tags)
    return document


def bookmark_references(data: bytes) -> list[Reference]:
    found = []
    for _, item in _objects(data):
        form: Form = "path"
        if b"type" in item and item[b"type"].text == b"folder":
            form = "folder"
        found += _whole_path("soft", form, item.get(b"path"), item.get(b"subpath"))
    for link in found:
        link.language, link.role = "settings", "optional"
    return found
