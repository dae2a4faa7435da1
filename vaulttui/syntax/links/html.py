"""Find the files that HTML tags name in their attributes, and the anchors that they make."""

import re
from collections.abc import Iterator

from vaulttui.syntax.document import Reference, ReferenceKind
from vaulttui.syntax.links.patterns import url_reference

# No pattern here looks past the next `<`, so that none is quadratic.
_TAG_WITH_ATTRIBUTES = re.compile(rb"""<[A-Za-z][\w:-]*+\s(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+>?""")
# The name (group 1), and the value in either quotes or none.
_ATTRIBUTE = re.compile(rb"""(?<![^\s"'/])([^\s"'<>=/]++)\s*+=\s*+(?:"([^"<]*+)"|'([^'<]*+)'|([^\s"'<>]++))""")
# One picture of a `srcset` (group 1), with any size after it.
_CANDIDATE = re.compile(rb"([^\s,](?:\S*[^\s,])?)(?:,|[^,]*+)")
_FILE_ATTRIBUTES = (b"src", b"href", b"poster", b"data")
# The `=` of an attribute that may be one of those, or a `srcset`. Most tags have none, and `re` skips ahead to it.
MAY_NAME_A_FILE = re.compile(rb"=(?<=(?is:src|ref|ter|ata|set|..\s)=)")
MAY_GIVE_AN_ID = re.compile(rb"=(?<=(?is:.id|ame|..\s)=)")
_Span = tuple[int, int]


def _attributes(data: bytes, tag: re.Match[bytes]) -> Iterator[tuple[bytes, _Span]]:
    """Yield the name, in lower case, and the span of the value of each of a tag's attributes."""
    for attribute in _ATTRIBUTE.finditer(data, *tag.span()):
        yield attribute[1].lower(), attribute.span(attribute.lastindex or 0)


def _addresses(data: bytes, tag: re.Match[bytes]) -> Iterator[_Span]:
    """Yield the span of each URL in a tag's attributes."""
    for name, value in _attributes(data, tag):
        if name in _FILE_ATTRIBUTES:
            yield value
        elif name == b"srcset":
            yield from (candidate.span(1) for candidate in _CANDIDATE.finditer(data, *value))


def html_references(data: bytes, start: int, end: int, kind: ReferenceKind) -> Iterator[Reference]:
    """Yield a reference for each local file that the HTML tags in a span name, as by `src` or `href`.

    A tag's first reference spans the whole tag, and any other only its address.
    """
    for tag in _TAG_WITH_ATTRIBUTES.finditer(data, start, end):
        whole: _Span | None = tag.span()
        for first, last in _addresses(data, tag):
            if found := url_reference(kind, "html", data[first:last], first, whole or (first, last), ("attribute",)):
                whole = None
                yield found


def html_ids(data: bytes, start: int, end: int) -> Iterator[str]:
    """Yield each `id` and `name` of the HTML tags in a span."""
    for tag in _TAG_WITH_ATTRIBUTES.finditer(data, start, end):
        for name, (first, last) in _attributes(data, tag):
            if name in (b"id", b"name"):
                yield data[first:last].decode("utf-8", "replace")
