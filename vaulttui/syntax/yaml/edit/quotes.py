"""Give an unquoted YAML value the quotes that an edit inside it makes necessary."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from vaulttui.syntax.document import Reference, Use
from vaulttui.syntax.spans import Splice, spliced

Changes = Sequence[tuple[Reference, list[Splice]]]
_Changed = TypeVar("_Changed", bound=Reference | Use)

# What YAML reads as syntax in a value without quotes: a mark at its start, a `: ` or a ` #`.
_SPECIAL = rb"""\A[@`%&*!|>'"#,\[\]{}]|\A[-?](?!\S)|:(?!\S)|\s#"""
# What it reads as no text at all.
_NOT_TEXT = re.compile(rb"(?i)true|false|null|~|[-+]?\.?\d[\d.a-fox+-]*+|[-+]?\.(?:inf|nan)")
_SPECIAL_IN_BLOCK = re.compile(_SPECIAL)
_SPECIAL_IN_FLOW = re.compile(_SPECIAL + rb"|\A\?|[,\[\]{}]")
_ENDS_FLOW_ITEM = re.compile(rb"\s*+[,\]}]")


def _is_bare_link(text: bytes) -> bool:
    """Tell whether a YAML value is a `[[wikilink]]` with no quotes around it."""
    return text.startswith(b"[[") and text.endswith(b"]]")


def _special_marks(text: bytes, in_flow: bool) -> set[bytes]:
    """Collect the marks in an unquoted value that YAML would read as syntax."""
    if _is_bare_link(text):  # To YAML, `key: [[Note]]` is a list in a list.
        text, in_flow = text[2:-2].strip(), True
    special = _SPECIAL_IN_FLOW if in_flow else _SPECIAL_IN_BLOCK
    return set(special.findall(text))


def _comes_to_need_quotes(before: bytes, after: bytes, in_flow: bool) -> bool:
    """Tell whether an edit makes an unquoted value need quotes."""
    marks = _special_marks(after, in_flow)
    if _is_bare_link(before) == _is_bare_link(after):
        # What the value already held, as the comma in `[[Note|a, b]]`, is no reason to change more of it.
        marks -= _special_marks(before, in_flow)
    return bool(marks or _NOT_TEXT.fullmatch(after))


def _quote_for(text: bytes, reference: Reference | Use) -> bytes:
    """Choose the quote for a value: double, as Obsidian writes it, unless that would need escapes."""
    is_nested = reference.wrappers[-1] != "plain"
    if is_nested or b'"' in text or b"\\" in text:
        return b"'"
    return b'"'


def with_quotes(
    data: bytes, changes: Sequence[tuple[_Changed, list[Splice]]]
) -> list[tuple[_Changed, list[Splice], Sequence[Splice]]]:
    """Add quotes around each unquoted YAML value that these edits would turn into something other than text.

    Each change comes back as its reference, its own splices with any quotes, and the splices that double the quote
    marks already in the value, which all changes to that value share.
    """
    by_scalar: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for index, (reference, _) in enumerate(changes):
        if reference.scalar:
            by_scalar[reference.scalar].append(index)
    quoted: list[tuple[_Changed, list[Splice], Sequence[Splice]]] = [(*change, ()) for change in changes]
    for (start, end), indexes in by_scalar.items():
        in_this_value = [changes[index] for index in indexes]
        splices = [splice for _, own in in_this_value for splice in own]
        before = data[start:end]
        after = spliced(before, [Splice(first - start, last - start, text) for first, last, text in splices])
        if not _comes_to_need_quotes(before, after, in_flow=bool(_ENDS_FLOW_ITEM.match(data, end))):
            continue
        first_reference, _ = changes[indexes[0]]
        quote = _quote_for(before + after, first_reference)
        around = Splice(start, start, quote), Splice(end, end, quote)
        # A quote within the value is escaped by doubling it.
        replaced = {at for first, last, _ in splices for at in range(first, last)}
        shared = [Splice(at, at, quote) for at in range(start, end) if data[at] == ord(quote) and at not in replaced]
        for index in indexes:
            reference, own = changes[index]
            escaped = (Splice(first, last, text.replace(quote, quote * 2)) for first, last, text in own)
            quoted[index] = reference, [*around, *escaped], shared
    return quoted
