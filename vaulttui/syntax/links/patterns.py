"""Parse wikilinks and Markdown destinations into references, wherever they stand."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from urllib.parse import unquote

from vaulttui.common.text import decode, encode
from vaulttui.syntax.document import Form, Reference, ReferenceKind, Wrapper
from vaulttui.syntax.links.markers import LOCAL_TAIL, WIKILINK
from vaulttui.syntax.spans import span_at

_BACKSLASH, _EXCLAMATION_MARK, _CLOSING_BRACKET = b"\\!]"

# No pattern here looks past the next opening of its own kind, so that none is quadratic.

# What most wikilinks hold: printable ASCII, unpadded, with no subpath.
_is_simple_name = re.compile(rb"[!\"$-~][ !\"$-~]*+(?<![ \\])").fullmatch

_URL_TEXT = rb"[^\s()\\]++|\\."
# `<a b.md>` (group 1), or `a.md` with parentheses up to three deep (group 2).
_DESTINATION = rb"(?:<([^<>\n]*+)>|((?:%b|\((?:%b|\((?:%b|\((?:%b)*+\))*+\))*+\))*+))" % ((_URL_TEXT,) * 4)
# An optional `"title"`, `'title'` or `(title)`.
_TITLE = rb"""(?:\s[\s>]*+(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\)))?"""
# The `](destination "title")` that ends a Markdown link.
LINK_TAIL = re.compile(rb"\]\([ \t]*+(?:\r?\n[\s>]*+)?" + _DESTINATION + _TITLE + rb"\s*+\)")
# `[label]: destination`
DEFINITION = re.compile(rb"\[(?:[^\]\\]|\\.)*+\]:[\s>]*+" + _DESTINATION)


# From `://` to the end of the search, with nothing that would end a URL.
_URL_SO_FAR = re.compile(rb"""://[^\s<>()\[\]|"'`*]*+\Z""")
_URL_SEPARATORS = frozenset(b"/=?&#+")
_URL_REACH = 400
# A scheme, or the `//` before a host.
EXTERNAL = re.compile(rb"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
# Punctuation after a backslash (group 1), or an entity such as `&amp;`.
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};")
_NUMERIC_ENTITY_START = re.compile(rb"&#(?=\w+;)")
# The `%` in the code for one of `#$&+,/:;=?@`, which stays encoded in a target.
_RESERVED_PERCENT = re.compile("%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)
# A template's `{{…}}` or `<%…%>`.
PLACEHOLDER = re.compile(r"\{\{[^{}]*+\}\}|<%(?:[^%<]|%(?!>)|<(?!%))*+%>")


def is_escaped(data: bytes, offset: int) -> bool:
    """Tell whether an odd number of backslashes stands just before this offset."""
    start = offset
    while start and data[start - 1] == _BACKSLASH:
        start -= 1
    return (offset - start) % 2 == 1


def _continues_url(data: bytes, offset: int) -> bool:
    """Tell whether this offset is inside a URL that starts shortly before it."""
    scheme_end = data.rfind(b"://", max(0, offset - _URL_REACH), offset)
    return scheme_end >= 0 and bool(_URL_SO_FAR.match(data, scheme_end, offset))


def wikilink(data: bytes, match: re.Match[bytes], kind: ReferenceKind) -> Reference | None:
    """Make the reference for a match of `WIKILINK`. Return None if it is escaped, empty or part of a URL."""
    start, end = match.span()
    before = data[start - 1] if start else 0
    if before == _BACKSLASH and is_escaped(data, start):
        return None
    if before in _URL_SEPARATORS and _continues_url(data, start):
        return None
    address, pipe, _ = match[1].partition(b"|")
    if before != _EXCLAMATION_MARK and _is_simple_name(address):
        return Reference(kind, "wikilink", address.decode(), start, end, start + 2, start + 2 + len(address))
    if pipe:
        address = address.removesuffix(b"\\")  # In a table, the pipe is written `\|`.
    if before == _EXCLAMATION_MARK and not is_escaped(data, start - 1):
        return reference_from_address(kind, "embed", address, start + 2, start - 1, end)
    return reference_from_address(kind, "wikilink", address, start + 2, start, end)


def reference_from_address(
    kind: ReferenceKind, form: Form, address: bytes, offset: int, start: int, end: int
) -> Reference | None:
    """Make a reference by splitting the `target#subpath` that stands at `offset`. Return None if it is empty."""
    padded, sign, subpath = address.partition(b"#")
    target, target_start = padded, offset
    text = target.decode("utf-8", "replace")
    if text != text.strip():  # A no-break or an ideographic space pads too.
        target = encode(decode(padded).strip())
        target_start += padded.find(target)
        text = text.strip()
    if not target and not sign:
        return None
    found = Reference(kind, form, text, start, end, target_start, target_start + len(target))
    if subpath := subpath.rstrip():
        found.subpath = subpath.decode("utf-8", "replace")
        found.subpath_start = offset + len(padded) + 1
        found.subpath_end = found.subpath_start + len(subpath)
    return found


def _decode_escape(escape: re.Match[str]) -> str:
    """Decode one backslash escape or HTML entity."""
    from html import entities, unescape  # Few links hold an escape, and the table takes 3 ms to load.

    written, punctuation = escape[0], escape[1]
    if punctuation:
        return punctuation
    if written.startswith("&#"):
        return unescape(written)
    return entities.html5.get(written[1:], written)  # `unescape` would also read the `&copy` in `&copying;`.


def _unescape(text: str) -> str:
    """Decode the backslash escapes and HTML entities in a link's target or subpath.

    `url_reference` hides the `#` of a numeric entity as a NUL, which is undone first.
    """
    return _ESCAPE.sub(_decode_escape, text.replace("&\0", "&#"))


def url_reference(
    kind: ReferenceKind, form: Form, url: bytes, offset: int, span: tuple[int, int], wrappers: tuple[Wrapper, ...]
) -> Reference | None:
    """Make the reference for the URL that stands at `offset`, with its escapes decoded.

    Return None if it is external.
    """
    if EXTERNAL.match(url.lstrip()):
        return None
    # `&#39;` is a character and opens no subpath, so hide its `#` while the address is split.
    found = reference_from_address(kind, form, _NUMERIC_ENTITY_START.sub(b"&\0", url), offset, *span)
    if found:
        written = _unescape(found.target)
        found.target = unquote(_RESERVED_PERCENT.sub("%25", written))
        without_query, _, _ = written.partition("?")
        if (as_on_github := unquote(without_query)) != found.target:
            found.fallback = as_on_github
        found.subpath = unquote(_unescape(found.subpath))
        found.wrappers = wrappers
    return found


def destination(kind: ReferenceKind, form: Form, match: re.Match[bytes], start: int) -> Reference | None:
    """Make the reference for a match of `LINK_TAIL` or `DEFINITION`. Return None if it is external."""
    group = match.lastindex or 0
    wrappers: tuple[Wrapper, ...] = ("angle",) if group == 1 else ()
    return url_reference(kind, form, match[group], match.start(group), (start, match.end()), wrappers)


def markdown_links_in_text(data: bytes, start: int, end: int, kind: ReferenceKind) -> Iterator[Reference]:
    """Find the Markdown links in text that no Markdown parser reads, such as code or a property."""
    for candidate in LOCAL_TAIL.finditer(data, start, end):
        opening = data.rfind(b"[", start, candidate.start())
        start = max(start, candidate.end())
        if opening < 0:
            continue
        tail = LINK_TAIL.match(data, candidate.start(), end)
        if not tail or data[tail.start() - 1] == _CLOSING_BRACKET or is_escaped(data, opening):
            continue
        start = tail.end()
        if data.endswith(b"!", 0, opening):
            found = destination(kind, "image", tail, opening - 1)
        else:
            found = destination(kind, "markdown", tail, opening)
        if found:
            yield found


def wikilinks_in_text(data: bytes, start: int, end: int, kind: ReferenceKind) -> list[Reference]:
    """List the wikilinks and embeds in `data[start:end]` as references of this kind, even those in code."""
    links = (wikilink(data, match, kind) for match in WIKILINK.finditer(data, start, end))
    return [link for link in links if link]


def links_in_text(data: bytes, start: int, end: int, kind: ReferenceKind) -> list[Reference]:
    """Find the wikilinks and the Markdown links in text that no Markdown parser reads."""
    wikilinks = wikilinks_in_text(data, start, end, kind)
    return without_overlaps(wikilinks, list(markdown_links_in_text(data, start, end, kind)))


def without_overlaps(wikilinks: list[Reference], others: list[Reference]) -> list[Reference]:
    """Join both lists, dropping what only seems a link, as `(b)` in `[[a]](b)`: Obsidian reads wikilinks first."""
    if not (wikilinks and others):
        return wikilinks or others
    bounds = [bound for link in wikilinks for bound in (link.start, link.end)]
    return wikilinks + [other for other in others if not _overlaps(other, bounds)]


def _overlaps(link: Reference, wikilink_bounds: list[int]) -> bool:
    """Tell whether a Markdown or HTML link clashes with a wikilink, and so is no link to Obsidian.

    It does if a wikilink covers part of its address, or if both brackets around its text lie in wikilinks.
    """
    if span_at(wikilink_bounds, link.target_start) >= 0:
        return True
    address_end = max(link.target_end, link.subpath_end)
    if bisect_right(wikilink_bounds, link.target_start) < bisect_left(wikilink_bounds, address_end):
        return True
    closing_bracket = link.target_start - len(b"](") - len(link.wrappers)  # A wrapper opens with one byte, as `<`.
    return span_at(wikilink_bounds, link.start) >= 0 and span_at(wikilink_bounds, closing_bracket) >= 0
