"""Edit a note's properties: bytes in, bytes out, and only the lines of the key concerned change.

Every edit is read back before it is returned. One that would change anything else raises `CannotEdit`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.syntax.lines import line_end_of, with_line_ends
from vaulttui.syntax.spans import text_start
from vaulttui.syntax.wide_text import refuse_wide_text
from vaulttui.syntax.yaml.edit.nodes import YamlEntry, top_node
from vaulttui.syntax.yaml.edit.source_values import comments_in, spelled_properties
from vaulttui.syntax.yaml.edit.splice import Origins, Pieces, Splicer, has_spelling, pair, same
from vaulttui.syntax.yaml.errors import describe_yaml_error
from vaulttui.syntax.yaml.frontmatter import YamlError, locate, read_properties
from vaulttui.syntax.yaml.misplaced import misplacement
from vaulttui.syntax.yaml.values import is_blank, key_of, split_tags

# The indentation and the first byte of a line that is neither blank nor a comment.
_FIRST_CONTENT = re.compile(rb"^( *)([^\s#])", re.MULTILINE)
_ALIAS = re.compile(rb"[\s\[{,]\*\S")

# Gives the new text of an entry, which is in flow style or not.
EntryRewrite = Callable[[Splicer, YamlEntry, bool], bytes]
_Item = TypeVar("_Item")
DROPPED = object()


def editable_properties(data: bytes) -> dict[str, object]:
    """Read a note's properties for an edit. Raise `CannotEdit` if they are invalid or misplaced."""
    refuse_wide_text(data)
    if not locate(data) and misplacement(data):
        message = tr(
            "Its properties start late, are never closed or have CR line ends, so Obsidian takes them for text."
        )
        raise CannotEdit(message, tr("Mend that first: it is the finding V14."))
    try:
        return read_properties(data)
    except YamlError as error:
        message = tr(
            "The frontmatter is not valid YAML (line {line}: {cause}).",
            line=error.line,
            cause=describe_yaml_error(error.cause),
        )
        raise CannotEdit(message, tr("Correct it first.")) from error


def set_property(data: bytes, key: str, value: object) -> bytes:
    """Set a property. A new key goes last, in a new block if the note has none."""
    properties = editable_properties(data)
    return _set_value(data, properties, key_of(properties, key), value)


def remove_property(data: bytes, key: str) -> bytes:
    """Remove a property, under every spelling of its key."""
    properties = editable_properties(data)
    while (own := key_of(properties, key)) in properties:
        del properties[own]
        data = _verify_edit(_rewrite_entry(data, own, None), properties, own)
    return data


def rename_property(data: bytes, old: str, new: str) -> bytes:
    """Rename a key, in any letter case. Raise `CannotEdit` if the note has the new one, or the old one twice."""
    properties = editable_properties(data)
    spellings = [key for key in properties if key.lower() == old.lower()]
    if not spellings or spellings == [new]:
        return data
    old, *other_spellings = spellings
    if rivals := other_spellings or [key for key in properties if key.lower() == new.lower() and key != old]:
        raise CannotEdit(
            tr("The note has both {old} and {other}.", old=old, other=rivals[0]), tr("Remove one of them first.")
        )
    properties[new] = properties.pop(old)
    edited = _rewrite_entry(data, old, lambda splicer, entry, flow: splicer.with_key(entry, old, new, flow))
    return _verify_edit(edited, properties, old)


def extend_property(data: bytes, key: str, items: Sequence[object], prepend: bool = False) -> bytes:
    """Add items to a list, in its own style. A missing or blank value, or a single one, becomes a list."""
    properties = editable_properties(data)
    key = key_of(properties, key)
    old = properties.get(key)
    if isinstance(old, dict):
        raise CannotEdit(tr("The property {key} is a mapping, so it takes no list items.", key=key))
    if not items:
        return data

    def joined(present: Sequence[_Item], added: Sequence[_Item]) -> list[_Item]:
        if prepend:
            return [*added, *present]
        return [*present, *added]

    added = list(items)
    if isinstance(old, list):
        origins: Origins = joined(range(len(old)), [None] * len(added))
        return _set_value(data, properties, key, joined(old, added), origins)
    if is_blank(old):
        return _set_value(data, properties, key, added)
    present = [spelled_properties(data)[key]]
    if isinstance(old, str) and key.lower() == "tags":  # A string of tags is read as several, and a list's item as one.
        present = list(split_tags(old))
    return _set_value(data, properties, key, joined(present, added))


def map_items(data: bytes, key: str, change: Callable[[str], str | None]) -> bytes:
    """Replace each string of a list, or a lone string, by `change` of it, in order. None drops it."""

    def revised(item: object) -> object:
        if not isinstance(item, str):
            return item
        new = change(item)
        return DROPPED if new is None else new

    return revise_items(data, key, revised)


def revise_items(data: bytes, key: str, change: Callable[[object], object]) -> bytes:
    """Replace each item of a list, or a lone value, by `change` of it, in order. `DROPPED` drops it."""
    properties = editable_properties(data)
    key = key_of(properties, key)
    old = properties.get(key)
    if old is None or isinstance(old, dict):
        return data
    if not isinstance(old, list):
        new = change(old)
        return _set_value(data, properties, key, [] if new is DROPPED else new)
    kept = [(index, new) for index, item in enumerate(old) if (new := change(item)) is not DROPPED]
    edited = _set_value(data, properties, key, [new for _, new in kept], [index for index, _ in kept])
    return with_lost_comments(data, edited, key) if len(kept) < len(old) else edited


def with_lost_comments(before: bytes, edited: bytes, key: str) -> bytes:
    """Put back the YAML comments that `before` has and `edited` lost, each on a line under the property."""
    lost = Counter(comments_in(before)) - Counter(comments_in(edited))
    if not lost:
        return edited
    block = locate(edited)
    assert block
    source = edited[block.start : block.end]
    splicer, top = Splicer(source, _line_end_for_properties(edited)), top_node(source)
    entry = next(entry for entry in top.entries if splicer.key_name(entry) == key)
    _, entry_end = splicer.span(entry, flow=False)
    at = block.end if top.flow else block.start + entry_end
    lines = b"".join(comment + splicer.line_end for comment in lost.elements())
    return _verify_edit(edited[:at] + lines + edited[at:], read_properties(edited), key)


def copy_property(data: bytes, key: str, source: bytes) -> bytes:
    """Copy a property from the note `source` with its own lines, comments included, or else with its value's text."""
    properties, value = editable_properties(data), spelled_properties(source)[key]
    as_value = _set_value(data, properties, key, value)
    lines = _own_lines(source, key)
    if lines is None or _own_lines(as_value, key) is None:
        return as_value
    as_lines = _rewrite_entry(as_value, key, lambda splicer, *_: with_line_ends(lines, splicer.line_end))
    try:
        return _verify_edit(as_lines, {**properties, key: value}, key)
    except CannotEdit:  # It rests on an anchor of the other note.
        return as_value


def _own_lines(data: bytes, key: str) -> bytes | None:
    """Return a property's lines, with the comments just above. Return None if the layout is unusual."""
    block = locate(data)
    assert block
    source = data[block.start : block.end]
    splicer, top = Splicer(source, _line_end_for_properties(data)), top_node(source)
    above = 0
    for entry in top.entries:
        start, end = splicer.span(entry, top.flow)
        if splicer.key_name(entry) == key and not top.flow and start == entry.start:
            comments = [line for line in source[above:start].splitlines(keepends=True) if line.startswith(b"#")]
            return b"".join(comments) + source[start:end]
        above = end
    return None


def with_comments(data: bytes, comments: Sequence[bytes]) -> bytes:
    """Add those of the comments that the frontmatter lacks, at its end."""
    present = set(comments_in(data))
    lines = b"".join(comment + _line_end_for_properties(data) for comment in comments if comment not in present)
    if not lines:
        return data
    if block := locate(data):
        return data[: block.end] + lines + data[block.end :]
    start, rule = text_start(data), b"---" + _line_end_for_properties(data)
    return data[:start] + rule + lines + rule + data[start:]


def _line_end_for_properties(data: bytes) -> bytes:
    """Choose the note's own line end, unless that is a CR alone, with which Obsidian would see no properties."""
    line_end = line_end_of(data)
    return b"\n" if line_end == b"\r" else line_end


def _set_value(
    data: bytes, properties: dict[str, object], key: str, value: object, origins: Origins | None = None
) -> bytes:
    """Set a key, spelled as the note spells it, and verify the result."""
    if key not in properties:
        edited = _append_property(data, key, value)
    elif same(old := properties[key], value) and not has_spelling(value):
        return data
    else:
        edited = _rewrite_entry(
            data, key, lambda splicer, entry, flow: splicer.with_value(entry, old, value, flow, origins)
        )
    return _verify_edit(edited, {**properties, key: value}, key)


def _append_property(data: bytes, key: str, value: object) -> bytes:
    """Add a new property at the end of the frontmatter, making the block if there is none."""
    block, line_end = locate(data), _line_end_for_properties(data)
    if not block:
        start = text_start(data)
        return data[:start] + line_end.join([b"---", encode(pair(key, value)), b"---", data[start:]])
    source = data[block.start : block.end]
    first = _FIRST_CONTENT.search(source)
    indent = b""
    if first:
        indent, opening = first.groups()
        # With braces, an anchor, a tag or an end marker, one more line at the end may fall outside the mapping.
        if opening in b"{&!" or b"\n..." in source:
            return _rewrite_entry(data, key, None, new_pair=(key, value))
    return data[: block.end] + indent + encode(pair(key, value)) + line_end + data[block.end :]


def _rewrite_entry(
    data: bytes, key: str, rewrite: EntryRewrite | None, *, new_pair: tuple[str, object] | None = None
) -> bytes:
    """Rewrite the entry of `key` or, with no `rewrite`, drop it. Any `new_pair` goes last."""
    block = locate(data)
    assert block
    source = data[block.start : block.end]
    splicer, top = Splicer(source, _line_end_for_properties(data)), top_node(source)
    names = [splicer.key_name(entry) for entry in top.entries]
    if top.kind != "mapping" or not (new_pair or key in names):
        raise CannotEdit(
            tr("The property {key} has no line of its own in the frontmatter.", key=key), tr("Edit it by hand.")
        )
    pieces: Pieces = []
    for index, (name, entry) in enumerate(zip(names, top.entries, strict=True)):
        if name != key:
            pieces.append((index, splicer.text(entry, top.flow)))
        elif rewrite:
            pieces.append((index, rewrite(splicer, entry, top.flow)))
    if new_pair:
        pieces.append(splicer.added(top, pair(*new_pair, top.flow)))
    return data[: block.start] + splicer.rebuilt(top, pieces, 0, len(source)) + data[block.end :]


def _verify_edit(data: bytes, expected: dict[str, object], key: str) -> bytes:
    """Return the edited note if its properties read back as expected, else raise `CannotEdit`."""
    try:
        if same(read_properties(data), expected):
            return data
        cause = tr("the frontmatter would not read back as intended")
    except YamlError as error:
        cause = tr("the frontmatter would be invalid ({cause})", cause=describe_yaml_error(error.cause))
    block = locate(data)
    if block and _ALIAS.search(data, block.start, block.end):
        cause += "; " + tr("another property may be an alias (*name) of its anchor")
    raise CannotEdit(
        tr("The property {key} cannot be edited safely: {cause}.", key=key, cause=cause), tr("Edit it by hand.")
    )
