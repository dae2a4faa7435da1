"""Find the references in a note's properties."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaulttui.common.text import decode, encode
from vaulttui.syntax.document import Reference, Wrapper
from vaulttui.syntax.lines import after_first_line, line_start
from vaulttui.syntax.links.markers import LOCAL_TAIL, WIKILINK
from vaulttui.syntax.links.patterns import links_in_text, wikilink, wikilinks_in_text
from vaulttui.syntax.quoted_text import QuotedText
from vaulttui.syntax.spans import span_at
from vaulttui.syntax.yaml.filenames import NOT_FILES, filename_reference, filenames_in, locate_values_quickly
from vaulttui.syntax.yaml.frontmatter import FrontmatterBlock, as_ascii, spaces_for_separating_tabs

_STYLES: dict[str | None, Wrapper] = {None: "plain", "'": "single", '"': "double", "|": "block", ">": "folded"}
_QUOTES: dict[bytes, Wrapper] = {b"'": "single", b'"': "double"}
_END_OF_KEY = re.compile(rb"""["']?[ \t]*+:(?!\S)""")
_END_OF_QUOTED_KEY = re.compile(rb"""["'][ \t]*+:""")


class _Scalar(NamedTuple):
    """Locate a scalar. The span is its text, without its quotes or a block's header."""

    start: int
    end: int
    wrapper: Wrapper


class _YamlLayout(NamedTuple):
    scalars: list[_Scalar]
    list_starts: set[int]  # Each `[` that opens a list.


def _scan_layout(data: bytes, start: int, end: int) -> _YamlLayout | None:
    """Scan YAML for where its scalars and bracketed lists are. Return None if it cannot be scanned."""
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
    """Narrow a scalar token's span to its text."""
    if wrapper in ("single", "double"):
        return _Scalar(start + 1, end - 1, wrapper)
    if wrapper in ("block", "folded"):
        return _Scalar(after_first_line(data, start, end), end, wrapper)
    return _Scalar(start, end, wrapper)


def scanned_scalars(data: bytes, start: int, end: int) -> list[QuotedText]:
    """List every key and value of a YAML text or, if it cannot be scanned, all of it as one."""
    layout = _scan_layout(data, start, end)
    if layout is None:
        return [QuotedText(data, start, end, "block")]
    return [QuotedText(data, *scalar) for scalar in layout.scalars]


def property_references(data: bytes, block: FrontmatterBlock, properties: dict[str, object] | None) -> list[Reference]:
    """List the links and file names in the frontmatter. `properties` is None if the block is invalid."""
    found = _find_links(data, block, properties)
    if properties and (names := filenames_in(data, block, properties)):
        for value in locate_values_quickly(data, block, names) or _scanned_values(data, block, names):
            found += filename_reference(value)
    for link in found:
        link.in_properties = True
    return found


def _find_links(data: bytes, block: FrontmatterBlock, properties: dict[str, object] | None) -> list[Reference]:
    """Find the frontmatter's links by the quickest way that is sure: directly, with the scanner, or else by a guess."""
    if data.find(b"[[", block.start, block.end) < 0 and not LOCAL_TAIL.search(data, block.start, block.end):
        return []
    found = None
    if properties is not None:
        found = _find_links_quickly(data, block, properties) or _scan_links(data, block)
    return _guess_links(data, block) if found is None else found


def _scanned_values(data: bytes, block: FrontmatterBlock, texts: list[str]) -> Iterator[QuotedText]:
    """Yield the values that read as one of `texts`, apart from those of tags and aliases."""
    layout, wanted = _scan_layout(data, block.start, block.end), set(map(encode, texts))
    top_key = ""
    for scalar in layout.scalars if layout else ():
        value = QuotedText(data, *scalar)
        if _END_OF_KEY.match(data, scalar.end):
            if scalar.start - line_start(data, scalar.start) <= len(b'"'):
                top_key = decode(value.text).lower()
        elif value.text in wanted and top_key not in NOT_FILES:
            yield value


def _find_links_quickly(data: bytes, block: FrontmatterBlock, properties: dict[str, object]) -> list[Reference] | None:
    """Find the links without the slow scanner. Return None unless those written are exactly the values read."""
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
            _mark_unquoted(link)
            written.append(f"bare {text}")
    if written != list(_linking_values(properties)):
        return None
    return found


def _linking_values(value: object) -> Iterator[str]:
    """Yield each string with a wikilink in it, and each list in a list that was meant as one."""
    if isinstance(value, str):
        if "[[" in value:
            yield value
    elif isinstance(value, dict):
        for item in value.values():
            yield from _linking_values(item)
    elif isinstance(value, list):
        if len(value) == 1 and isinstance(value[0], list) and len(value[0]) == 1:
            [[name]] = value
            yield f"bare [[{name}]]"
        else:
            for item in value:
                yield from _linking_values(item)


def _quotes_around(data: bytes, link: Reference) -> Wrapper | None:
    """Tell which kind of YAML quote stands directly on both sides of a link, or return None if none does."""
    before, after = data[link.start - 1 : link.start], data[link.end : link.end + 1]
    if before != after:
        return None
    return _QUOTES.get(before)


def _mark_unquoted(link: Reference) -> None:
    """Mark a link as unquoted. `key: [[Note]]` is a nested list to YAML, and so no link to Obsidian."""
    link.kind = "soft"
    link.wrappers = ("plain",)
    link.scalar = link.start, link.end


def _scan_links(data: bytes, block: FrontmatterBlock) -> list[Reference] | None:
    """Find the links with the slow scanner. Return None if the block cannot be scanned."""
    layout = _scan_layout(data, block.start, block.end)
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
                _mark_unquoted(link)
            found.append(link)
    return found


def _links_in_scalar(data: bytes, scalar: _Scalar) -> list[Reference]:
    """Find the links in one scalar. To Obsidian, only one that is the whole value is a link: others are soft."""
    value = QuotedText(data, *scalar)
    links = links_in_text(value.text, 0, len(value.text), "soft")
    is_whole = len(links) == 1 and links[0].end - links[0].start == len(value.text.strip())
    if is_whole and not _END_OF_QUOTED_KEY.match(data, scalar.end):
        links[0].kind = "link"
    return value.map_to_source(links)


def _guess_links(data: bytes, block: FrontmatterBlock) -> list[Reference]:
    """Guess the links of a block that cannot be read. Even there, `'[[Jo''s]]'` means Jo's."""
    found = []
    for link in links_in_text(data, block.start, block.end, "soft"):
        if quotes := _quotes_around(data, link):
            value = QuotedText(data, link.start, link.end, quotes)
            found += value.map_to_source(links_in_text(value.text, 0, len(value.text), "soft"))
        else:
            found.append(link)
    return found
