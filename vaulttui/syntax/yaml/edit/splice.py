"""Change a YAML text into one with other values, keeping the bytes of all that stays the same."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import decode, encode
from vaulttui.common.translation import tr
from vaulttui.syntax.lines import next_line_start
from vaulttui.syntax.yaml.edit.nodes import YamlEntry, YamlNode
from vaulttui.syntax.yaml.edit.render import SpelledValue, needs_escapes, needs_quotes, quoted, render_value
from vaulttui.syntax.yaml.frontmatter import YamlError, load_yaml

# For each item of a new list, the index of the old item that it continues, if any.
Origins = Sequence[int | None]
# A collection's entries to be: the index of the old entry, if any, and the text.
Pieces = list[tuple[int | None, bytes]]

# A comment, with all the space before it.
_COMMENT = re.compile(rb"(?:(?<!\s)\s+)?#[^\r\n]*")
_INDENT = re.compile(rb"(?m)^ +(?=\S)")


def has_spelling(value: object) -> bool:
    """Tell whether any part of a value must be written in a certain way, even over an equal value."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(map(has_spelling, value))
    return isinstance(value, SpelledValue)


def same(one: object, other: object) -> bool:
    """Compare two values strictly: `true` is not `1`, and `.nan` equals itself."""
    if isinstance(other, SpelledValue):
        return same(one, other.value)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(other, int) and isinstance(one, str) and other.bit_length() >= 64:
        return one == str(other)  # The reader gives a huge integer as text.
    both_are_nan = one != one and other != other
    return type(one) is type(other) and (one == other or both_are_nan)


class Splicer:
    """Build new text for parts of the YAML in `source`. The caller checks that the result reads as it should."""

    def __init__(self, source: bytes, line_end: bytes) -> None:
        self.source = source
        self.line_end = line_end

    def key_name(self, entry: YamlEntry) -> str | None:
        """Decode the key of a mapping's entry. Return None if it is an alias."""
        assert entry.key
        try:
            mapping = load_yaml("? " + self.source[entry.key.start : entry.key.end].decode("utf-8", "replace"))
        except YamlError:  # An alias.
            return None
        if not isinstance(mapping, dict):
            return None
        return next(iter(mapping), None)

    def span(self, entry: YamlEntry, flow: bool) -> tuple[int, int]:
        """Find an entry's own text: in block style, its whole lines."""
        if flow:
            return entry.start, entry.value.end
        last = entry.start + len(self.source[entry.start : entry.value.end].rstrip())
        return self._line_start(entry.start), self._next_line(last)

    def text(self, entry: YamlEntry, flow: bool) -> bytes:
        """Return the YAML of a list's item or a mapping's pair as it is written: whole lines, unless `flow`."""
        start, end = self.span(entry, flow)
        return self.source[start:end]

    def with_key(self, entry: YamlEntry, old: str, new: str, flow: bool) -> bytes:
        """Return the entry's text with its key renamed."""
        assert entry.key
        start, end = self.span(entry, flow)
        name = self._render_scalar(entry.key, old, new, flow)
        return self.source[start : entry.key.opening] + name + self.source[entry.key.end : end]

    def with_value(
        self, entry: YamlEntry, old: object, new: object, flow: bool, origins: Origins | None = None
    ) -> bytes:
        """Return the entry's text, holding `new` where it held `old`."""
        if same(old, new) and not has_spelling(new):
            return self.text(entry, flow)
        node = entry.value
        if node.kind == "list" and isinstance(old, list) and isinstance(new, list) and new:
            pieces = self._item_pieces(node, old, new, origins)
        elif node.kind == "mapping" and isinstance(old, dict) and isinstance(new, dict) and new:
            pieces = self._pair_pieces(node, old, new)
        elif node.kind == "block scalar" and isinstance(new, str) and _fits_block(new):
            return self._with_block_scalar(entry, new)
        else:
            return self.with_text(entry, self._render_scalar(node, old, new, flow), flow)
        first_origin, _ = pieces[0]
        keeps_first_entry = first_origin == 0
        if not node.flow and not keeps_first_entry and node.entries[0].start < self._next_line(entry.lead):
            # In `- a: 1`, the first entry shares its line with a dash, which must not leave with it.
            return self.with_text(entry, encode(render_value(new)), flow)
        if origins is not None and not node.flow:
            pieces = self._with_comments_of_dropped(node, pieces)
        return self.rebuilt(node, pieces, *self.span(entry, flow))

    def with_text(self, entry: YamlEntry, value: bytes, flow: bool) -> bytes:
        """Return the entry's text with one line of YAML for its value."""
        source, node = self.source, entry.value
        start, end = self.span(entry, flow)
        if node.kind == "empty" and node.start == entry.lead:
            head, rest = source[start : entry.lead], source[entry.lead : end]
            if entry.key and entry.key.end == entry.lead:  # A key alone, as in `{a, b}`.
                head += b":"
            if not rest.strip():
                rest = rest.lstrip(b" \t")
            return head + b" " + value + rest
        if node.kind == "block scalar":
            return source[start : node.start] + value + self._after_header(node)
        if node.entries and not node.flow:
            line = source[entry.lead : min(self._next_line(entry.lead), node.opening)]
            if comment := _COMMENT.search(line):
                value += comment[0]
            return source[start : entry.lead] + b" " + value + self.line_end
        if entry.key and node.start == entry.lead:  # JSON needs no space after a colon, but the new value may.
            value = b" " + value
        return source[start : node.start] + value + source[node.end : end]

    def added(self, node: YamlNode, text: str) -> tuple[None, bytes]:
        """Write a new entry for a list or mapping, indented like its others, for `rebuilt`.

        The None beside its text says that it continues no old entry.
        """
        if node.flow:
            return None, encode(text)
        first = node.entries[0]
        lead = b" " * (first.start - self._line_start(first.start))
        if node.kind == "list":
            padding = self.source[first.lead : first.value.start]
            if not padding or padding.strip(b" "):
                padding = b" "
            lead += b"-" + padding
        return None, lead + encode(text) + self.line_end

    def rebuilt(self, node: YamlNode, pieces: Pieces, start: int, end: int) -> bytes:
        """Return `source[start:end]` with the entries of the list or mapping `node` replaced by `pieces`.

        Each piece is the index of the old entry that it continues, or None, and its text.
        """
        if node.flow:
            return (
                self.source[start : node.opening + 1]
                + self._join_flow_entries(node, pieces)
                + self.source[node.end - 1 : end]
            )
        spans = [self.span(entry, flow=False) for entry in node.entries]
        (first_start, _), (_, last_end) = spans[0], spans[-1]
        parts = [self.source[start:first_start]]
        # The comments and blank lines above each entry stay, even if the entry goes.
        above = [b""] + [self.source[gap_start:gap_end] for (_, gap_start), (gap_end, _) in pairwise(spans)]
        passed = 0
        for index, text in pieces:
            if index is not None and index >= passed:
                parts += above[passed : index + 1]
                passed = index + 1
            parts.append(text)
        return b"".join([*parts, *above[passed:], self.source[last_end:end]])

    def _join_flow_entries(self, node: YamlNode, pieces: Pieces) -> bytes:
        """Join the pieces into the text between the brackets or braces, spaced as it was."""
        source, entries = self.source, node.entries
        if not entries:
            return b", ".join(text for _, text in pieces) + source[node.opening + 1 : node.end - 1].lstrip(b" ")
        next_starts = [entry.start for entry in entries[1:]] + [node.end - 1]
        gaps = [source[entry.value.end : start] for entry, start in zip(entries, next_starts, strict=True)]
        opening = source[node.opening + 1 : entries[0].start]
        closing = _COMMENT.sub(b"", gaps[-1])
        if len(entries) > 1:
            between = _COMMENT.sub(b"", gaps[0])
        elif b"\n" in opening:
            _, _, indent = opening.rpartition(b"\n")
            between = b"," + self.line_end + indent
        else:
            between = b", "
        parts = [opening]
        for position, (index, text) in enumerate(pieces, 1):
            is_last, was_last = position == len(pieces), index == len(entries) - 1
            usual_gap = closing if is_last else between
            if index is None:
                gap = usual_gap
            elif is_last == was_last:
                gap = gaps[index]
            else:
                gap = self._with_comments(usual_gap, gaps[index])
            parts += text, gap
        return b"".join(parts)

    def _with_comments(self, gap: bytes, old_gap: bytes) -> bytes:
        """Add to `gap` any comments that followed the entry in its old place."""
        comments = b"".join(_COMMENT.findall(old_gap))
        if not comments:
            return gap
        comma = b"," if b"," in gap else b""
        indented = gap if b"\n" in gap else old_gap
        _, _, last_line = indented.rpartition(b"\n")
        return comma + comments + self.line_end + last_line.replace(b",", b"")

    def _item_pieces(self, node: YamlNode, old: list[object], new: list[object], origins: Origins | None) -> Pieces:
        """Write each new item of a list, paired with the index of the old item whose text it reuses, or None."""
        if origins is None:
            origins = _match_items(old, new)
        pieces: Pieces = []
        for index, item in zip(origins, new, strict=True):
            if index is None:
                pieces.append(self.added(node, render_value(item, node.flow)))
            else:
                pieces.append((index, self.with_value(node.entries[index], old[index], item, node.flow)))
        return pieces

    def _with_comments_of_dropped(self, node: YamlNode, pieces: Pieces) -> Pieces:
        """Add to a block list's new entries the end-of-line comment of each dropped item, where the item stood."""
        kept = {index for index, _ in pieces}
        comments: Pieces = []
        for index, entry in enumerate(node.entries):
            start, end = self.span(entry, flow=False)
            if index not in kept and (comment := self.source[entry.value.end : end].strip()).startswith(b"#"):
                comments.append((index, self.source[start : entry.start] + comment + self.line_end))
        if not comments or None in kept:
            return pieces
        return sorted(pieces + comments)

    def _pair_pieces(self, node: YamlNode, old: dict[str, object], new: dict[str, object]) -> Pieces:
        """Write each new pair of a mapping, with its old index or None: the kept keys in order, then the new."""
        names = [self.key_name(entry) for entry in node.entries]
        pieces: Pieces = [
            (index, self.with_value(node.entries[index], old[name], new[name], node.flow))
            for index, name in enumerate(names)
            if name in old and name in new
        ]
        kept = old.keys() & names
        return pieces + [self.added(node, pair(key, item, node.flow)) for key, item in new.items() if key not in kept]

    def _render_scalar(self, node: YamlNode, old: object, new: object, flow: bool) -> bytes:
        """Write a value in the place of another. Quotes that the writer chose stay, and needed ones keep their kind."""
        written = self.source[node.opening : node.end]
        if "\ufffd" in str(new) and decode(written) != written.decode("utf-8", "replace"):
            raise CannotEdit(tr("The value holds bytes that are not UTF-8, which this edit would lose."))
        if written.startswith((b"'", b'"')) and isinstance(old, str) and isinstance(new, str):
            were_chosen = not needs_quotes(old, flow)
            if were_chosen or needs_quotes(new, flow):
                return encode(quoted(new, quote=chr(written[0])))
        return encode(render_value(new, flow))

    def _with_block_scalar(self, entry: YamlEntry, text: str) -> bytes:
        """Return the entry's text with new lines for its `|` or `>` block."""
        node = entry.value
        start, end = self.span(entry, flow=False)
        if old_indent := _INDENT.search(self.source[self._next_line(node.opening) : end]):
            indent = old_indent[0]
        else:
            indent = b" " * (entry.start - start + 2)
        lines = encode(text).rstrip(b"\n").split(b"\n")
        header = self.source[node.opening : node.opening + 1]
        if len(lines) > 1:  # A `>` would fold them into one.
            header = b"|"
        if not text.endswith("\n"):
            header += b"-"
        parts = [self.source[start : node.opening], header, self._after_header(node)]
        for line in lines:
            if line:
                parts += indent, line
            parts.append(self.line_end)
        return b"".join(parts)

    def _after_header(self, node: YamlNode) -> bytes:
        """Return the rest of the line after a block's `|` or `>` header: any comment, and the line end."""
        return self.source[node.opening : self._next_line(node.opening)].lstrip(b"|>+-0123456789")

    def _line_start(self, offset: int) -> int:
        return self.source.rfind(b"\n", 0, offset) + 1

    def _next_line(self, offset: int) -> int:
        """Find where the line after the one that holds this offset starts."""
        return next_line_start(self.source, offset)


def pair(key: str, value: object, flow: bool = False) -> str:
    """Write `key: value` as one line of YAML."""
    return f"{render_value(key, flow)}: {render_value(value, flow)}"


def _fits_block(text: str) -> bool:
    """Tell whether a `|` block can hold this text exactly."""
    lines = text.removesuffix("\n").split("\n")
    return bool(lines[0][:1].strip() and lines[-1].strip()) and not any(map(needs_escapes, lines))


def _match_items(old: list[object], new: list[object]) -> Origins:
    """Match each new item to the old one that it continues: an equal one, or else the one whose place it takes."""
    places: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, item in enumerate(old):
        places[repr(item)].append(index)
    origins: list[int | None] = [None] * len(new)
    for position, item in enumerate(new):
        if equal := places[repr(item)]:
            origins[position] = equal.popleft()
    unclaimed = set(range(len(old))).difference(origins)
    following = 0
    for position, origin in enumerate(origins):
        if origin is None and following in unclaimed:
            unclaimed.remove(following)
            origins[position] = origin = following
        if origin is not None:
            following = origin + 1
    return origins
