"""The references in a note's properties."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaulttui.common.text import decode, encode
from vaulttui.syntax.document import Reference, Wrapper
from vaulttui.syntax.lines import after_first_line, line_start
from vaulttui.syntax.links.markers import LOCAL_TAIL, WIKILINK
from vaulttui.syntax.links.patterns import links_in_text, wikilink, wikilinks_in_text
from vaulttui.syntax.quoted_text import Wrapped
from vaulttui.syntax.spans import span_at
from vaulttui.syntax.yaml.filenames import NOT_FILES, evident_values, filename_reference, filenames_in
from vaulttui.syntax.yaml.frontmatter import Block, as_ascii, spaces_for_separating_tabs

_STYLES: dict[str | None, Wrapper] = {None: "plain", "'": "single", '"': "double", "|": "block", ">": "folded"}
_QUOTES: dict[bytes, Wrapper] = {b"'": "single", b'"': "double"}
_END_OF_KEY = re.compile(rb"""["']?[ \t]*+:(?!\S)""")
_END_OF_QUOTED_KEY = re.compile(rb"""["'][ \t]*+:""")


class _Scalar(NamedTuple):
    """The span is its text, without its quotes or a block's header."""

    start: int
    end: int
    wrapper: Wrapper


class _YamlLayout(NamedTuple):
    scalars: list[_Scalar]
    list_starts: set[int]  # Each `[` that opens a list.


def _layout(data: bytes, start: int, end: int) -> _YamlLayout | None:
    """None if the YAML cannot be scanned."""
    # Importing ruamel.yaml takes 25 ms, and most runs never need it.
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError
    from ruamel.yaml.tokens import FlowSequenceStartToken, ScalarToken

    text = spaces_for_separating_tabs(as_ascii(data[start:end]))
    layout = _YamlLayout([], set())
    try:
        for token in YAML(typ="safe", pure=True).scan(text):
            if isinstance(token, ScalarToken):
                first, last = start + token.start_mark.index, start + token.end_mark.index
                layout.scalars.append(_scalar(data, first, last, _STYLES[token.style or None]))
            elif isinstance(token, FlowSequenceStartToken):
                layout.list_starts.add(start + token.start_mark.index)
    except (YAMLError, ValueError, OverflowError):
        return None
    return layout


def _scalar(data: bytes, start: int, end: int, wrapper: Wrapper) -> _Scalar:
    if wrapper in ("single", "double"):
        return _Scalar(start + 1, end - 1, wrapper)
    if wrapper in ("block", "folded"):
        return _Scalar(after_first_line(data, start, end), end, wrapper)
    return _Scalar(start, end, wrapper)


def scanned_scalars(data: bytes, start: int, end: int) -> list[Wrapped]:
    """Every key and value of a YAML text or, if it cannot be scanned, all of it as one."""
    layout = _layout(data, start, end)
    if layout is None:
        return [Wrapped(data, start, end, "block")]
    return [Wrapped(data, *scalar) for scalar in layout.scalars]


def property_references(data: bytes, block: Block, properties: dict[str, object] | None) -> list[Reference]:
    """`properties` is None if the block is invalid."""
    found = _links(data, block, properties)
    if properties and (names := filenames_in(data, block, properties)):
        for value in evident_values(data, block, names) or _scanned_values(data, block, names):
            found += filename_reference(value)
    for link in found:
        link.in_properties = True
    return found


def _links(data: bytes, block: Block, properties: dict[str, object] | None) -> list[Reference]:
    if data.find(b"[[", block.start, block.end) < 0 and not LOCAL_TAIL.search(data, block.start, block.end):
        return []
    found = None
    if properties is not None:
        found = _evident_links(data, block, properties) or _scanned_links(data, block)
    return _guessed_links(data, block) if found is None else found


def _scanned_values(data: bytes, block: Block, texts: list[str]) -> Iterator[Wrapped]:
    """The values that read as one of `texts`, apart from those of tags and aliases."""
    layout, wanted = _layout(data, block.start, block.end), set(map(encode, texts))
    top_key = ""
    for scalar in layout.scalars if layout else ():
        value = Wrapped(data, *scalar)
        if _END_OF_KEY.match(data, scalar.end):
            if scalar.start - line_start(data, scalar.start) <= len(b'"'):
                top_key = decode(value.text).lower()
        elif value.text in wanted and top_key not in NOT_FILES:
            yield value


def _evident_links(data: bytes, block: Block, properties: dict[str, object]) -> list[Reference] | None:
    """The usual block, in which the links as written are exactly the values as read, needs no slow scanner."""
    if LOCAL_TAIL.search(data, block.start, block.end):
        return None
    found = wikilinks_in_text(data, block.start, block.end, "link")
    written = []
    for link in found:
        text = data[link.start : link.end].decode("utf-8", "replace")
        if quotes := _quotes_around(data, link):
            link.wrappers = (quotes,)
            written.append(text)
        else:
            _make_bare(link)
            written.append(f"bare {text}")
    if written != list(_linking_values(properties)):
        return None
    return found


def _linking_values(value: object) -> Iterator[str]:
    """Each string with a wikilink in it, and each list in a list that was meant as one."""
    if isinstance(value, str):
        if "[[" in value:
            yield value
    elif isinstance(value, dict):
        for item in value.values():
            yield from _linking_values(item)
    elif isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], list) and len(value[0]) == 1:
            yield f"bare [[{value[0][0]}]]"
        else:
            for item in value:
                yield from _linking_values(item)


def _quotes_around(data: bytes, link: Reference) -> Wrapper | None:
    before, after = data[link.start - 1 : link.start], data[link.end : link.end + 1]
    if before != after:
        return None
    return _QUOTES.get(before)


def _make_bare(link: Reference) -> None:
    """`key: [[Note]]` is a nested list to YAML, and so no link to Obsidian."""
    link.kind = "soft"
    link.wrappers = ("plain",)
    link.scalar = link.start, link.end


def _scanned_links(data: bytes, block: Block) -> list[Reference] | None:
    layout = _layout(data, block.start, block.end)
    if layout is None:
        return None
    found = []
    for scalar in layout.scalars:
        found += _links_in_scalar(data, scalar)
    scalar_bounds = [bound for scalar in layout.scalars for bound in (scalar.start, scalar.end)]
    for match in WIKILINK.finditer(data, block.start, block.end):
        is_nested_list = match[1].startswith((b'"', b"'"))
        if is_nested_list or span_at(scalar_bounds, match.start()) >= 0:
            continue
        if link := wikilink(data, match, "mention"):
            if match.start() in layout.list_starts:
                _make_bare(link)
            found.append(link)
    return found


def _links_in_scalar(data: bytes, scalar: _Scalar) -> list[Reference]:
    """To Obsidian, only a link that is a whole value is one."""
    value = Wrapped(data, *scalar)
    links = links_in_text(value.text, 0, len(value.text), "soft")
    is_whole = len(links) == 1 and links[0].end - links[0].start == len(value.text.strip())
    if is_whole and not _END_OF_QUOTED_KEY.match(data, scalar.end):
        links[0].kind = "link"
    return value.lift(links)


def _guessed_links(data: bytes, block: Block) -> list[Reference]:
    """The links of a block that cannot be read. Even there, `'[[Jo''s]]'` means Jo's."""
    found = []
    for link in links_in_text(data, block.start, block.end, "soft"):
        if quotes := _quotes_around(data, link):
            value = Wrapped(data, link.start, link.end, quotes)
            found += value.lift(links_in_text(value.text, 0, len(value.text), "soft"))
        else:
            found.append(link)
    return found
