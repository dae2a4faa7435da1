"""Rename and remove tags in one file's properties and text."""

import re
from collections.abc import Callable, Iterator

from vaulttui.common.errors import CannotEdit, Invalid
from vaulttui.common.paths import fold
from vaulttui.common.text import encode
from vaulttui.common.translation import tr
from vaulttui.edit.draft import Draft, Rewrite
from vaulttui.edit.replace_text import rewrite_spanning
from vaulttui.syntax.document import Tag
from vaulttui.syntax.file_kinds import is_note
from vaulttui.syntax.lines import line_start
from vaulttui.syntax.markdown.block_counts import count_blocks
from vaulttui.syntax.markdown.body import tag_prefix
from vaulttui.syntax.markdown.line_starts import MARGIN, LineStartEscaper
from vaulttui.syntax.spans import Splice, changed_lines, text_start
from vaulttui.syntax.yaml.edit.properties import map_items
from vaulttui.syntax.yaml.frontmatter import body_start
from vaulttui.syntax.yaml.values import split_tags

_SEPARATOR_AND_TAG = re.compile(r"([,\s]*+)([^,\s]++)")
REMOVED = ""
# Gives a tag's new name, `REMOVED`, or None for one that is not concerned.
Retagging = Callable[[str], str | None]


def bare_tag(tag: str) -> str:
    """Strip the spaces and the `#` that a user may have typed."""
    return tag.strip().removeprefix("#")


def checked_tag(typed: str) -> str:
    """Return the typed tag without its `#`. Raise `Invalid` if it cannot be a tag."""
    tag = bare_tag(typed)
    if tag_prefix(tag) != tag or tag.isdigit() or not all(tag.split("/")):
        hint = tr("Use letters, digits, _ and -, with / to nest, and not digits alone.")
        raise Invalid(tr("{text} cannot be a tag.", text=repr(typed)), hint)
    return tag


def retag(draft: Draft, path: str, retagging: Retagging) -> None:
    """Rename or remove each tag of one file as `retagging` says, in its text and its `tags` property."""
    data, document = draft.bytes_of(path), draft.document(path)
    rewrites = _keeping_blocks(path, data, list(_in_text(data, document.tags, retagging)))
    removes_text = any(retagging(tag.name) == REMOVED for tag in document.tags)
    edited = data
    for key, value in document.properties.items():
        if key.lower() == "tags":
            edited = _in_property(edited, key, value, retagging)
    if edited != data:
        splice = changed_lines(data, edited)
        rewrites.append(Rewrite("property", splice.start, splice.end, [splice]))
    draft.edit(path, rewrites, keeps_links=True)
    if removes_text and is_note(path):
        _refuse_new_blocks(data, draft.bytes_of(path))


def _refuse_new_blocks(before: bytes, after: bytes) -> None:
    """Raise `CannotEdit` if removing a tag turned some of the note's text into a heading, a list or another block."""
    old, new = (count_blocks(data[body_start(data) :]) for data in (before, after))
    if new - old:
        message = tr("Without the tag, some of its text would become a heading, a list or another block.")
        raise CannotEdit(message, tr("Edit it by hand."))


def _in_text(data: bytes, tags: list[Tag], retagging: Retagging) -> Iterator[Rewrite]:
    """Yield the rewrite of each inline tag that changes."""
    removed_to = text_start(data)
    for tag in tags:
        name = retagging(tag.name)
        if name == REMOVED:
            start, removed_to = _with_one_space(data, tag.start - 1, tag.end, removed_to)
            yield Rewrite("tag", start, removed_to, [Splice(start, removed_to, b"")])
        elif name:
            yield Rewrite("tag", tag.start - 1, tag.end, [Splice(tag.start, tag.end, encode(name))])


def _keeping_blocks(path: str, data: bytes, rewrites: list[Rewrite]) -> list[Rewrite]:
    """Extend each removal of a tag so that the rest of its line does not become a heading, a list or another block."""
    removals = [splice for rewrite in rewrites for splice in rewrite.splices if not splice.text]
    if not removals:
        return rewrites
    repairs = LineStartEscaper(data, in_json=not is_note(path)).repairs(removals)
    kept = []
    for rewrite in rewrites:
        (splice,) = rewrite.splices
        kept.append(rewrite_spanning("tag", [splice, *repairs[splice]]) if splice in repairs else rewrite)
    return kept


def _with_one_space(data: bytes, start: int, end: int, removed_to: int) -> tuple[int, int]:
    """Widen the span of a tag to remove by one space: the one before it if that can go, or else the one after.

    The space before stays if it is indentation or a list mark's, or if the last removal, up to `removed_to`, took it.
    """
    has_space_before = start > removed_to and data.endswith(b" ", 0, start)
    if has_space_before and not _is_in_margin(data, start, end):
        return start - 1, end
    if data.startswith(b" ", end):
        return start, end + 1
    return start, end


def _is_in_margin(data: bytes, start: int, end: int) -> bool:
    """Tell whether the space before a tag is indentation, or is what a list's mark needs before the text that stays."""
    before = data[line_start(data, start) : start]
    return not before.strip(b" \t>") or (bool(MARGIN.fullmatch(before)) and bool(data[end : end + 1].strip(b"\r\n")))


def _in_property(data: bytes, key: str, value: object, retagging: Retagging) -> bytes:
    """Return the note with its `tags` property changed, be that a list or one string."""
    if isinstance(value, str) and split_tags(value):
        pieces = _SEPARATOR_AND_TAG.findall(value)
        tags = _items([tag for _, tag in pieces], retagging)
        kept = [separator + tag for (separator, _), tag in zip(pieces, tags, strict=True) if tag is not None]
        if not kept:
            return map_items(data, key, lambda _: None)
        lead, _ = pieces[0]
        tail = value[len(value.rstrip(", \t")) :]
        return map_items(data, key, lambda _: lead + "".join(kept).lstrip(", \t") + tail)
    if isinstance(value, list):
        changed = iter(_items([item for item in value if isinstance(item, str)], retagging))
        return map_items(data, key, lambda _: next(changed))
    return data


def _items(items: list[str], retagging: Retagging) -> list[str | None]:
    """Give each tag of a list its new name, or None if it is removed or the list has that name already."""
    present = {fold(bare_tag(item)) for item in items if retagging(bare_tag(item)) is None}
    result: list[str | None] = []
    for item in items:
        name = retagging(bare_tag(item))
        if name is None:
            result.append(item)
        elif name == REMOVED or fold(name) in present:
            result.append(None)
        else:
            present.add(fold(name))
            result.append(item.replace(bare_tag(item), name, 1))
    return result
