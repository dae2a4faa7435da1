"""Add to, or replace, the text under a heading or in a block. No other byte changes."""

import re
from collections.abc import Sequence
from typing import Literal
from unicodedata import normalize

from vaulttui.common.errors import CannotEdit
from vaulttui.common.text import encode
from vaulttui.common.translation import phrase, tr
from vaulttui.syntax.document import DEEPEST_HEADING, BlockId
from vaulttui.syntax.lines import appended, line_end_of, line_start, next_line_start, with_line_ends, with_line_feeds
from vaulttui.syntax.markdown.body import read_markdown
from vaulttui.syntax.markdown.outline import Section, outline
from vaulttui.syntax.markdown.structure import Structure
from vaulttui.syntax.spans import Lines
from vaulttui.syntax.yaml.frontmatter import body_start

PatchOperation = Literal["append", "prepend", "replace"]

_BLANK_LINES = re.compile(rb"(?:[ \t]*(?:\r\n?|\n))*")
_LIST_ITEM = re.compile(rb"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]")
_MARGIN = re.compile(rb"[ \t>]*")
_BLANKED_IN_MARGIN = re.compile(rb"[^>\t]")  # Quote marks and tabs carry on to the next line; a list's marker does not.
_HOW_TO_CREATE = phrase("Set createTargetIfMissing to add it.")


def _as_lines(content: bytes, line_end: bytes) -> bytes:
    """Give content this line end, on its last line too."""
    if not content:
        return b""
    return with_line_ends(content, line_end).removesuffix(line_end) + line_end


def _replace_with_lines(data: bytes, start: int, end: int, lines: bytes, *, blank_line: bool = False) -> bytes:
    """Replace a span by whole lines, starting a new line for them if need be."""
    if not lines:
        return data[:start] + data[end:]
    return appended(data[:start], lines, blank_line=blank_line) + data[end:]


def _chain_of(section: Section) -> tuple[str, ...]:
    """List the titles from the top of the outline down to this section, in one Unicode form."""
    return tuple(normalize("NFC", title) for title in section.chain)


def _find_section(data: bytes, sections: list[Section], chain: tuple[str, ...]) -> Section | None:
    """Find a section by its whole chain of headings, or else by the end of it. Raise `CannotEdit` if several fit."""
    found = [section for section in sections if _chain_of(section) == chain]
    found = found or [section for section in sections if _chain_of(section)[-len(chain) :] == chain]
    if len(found) > 1:
        lines = Lines(data)
        places = ", ".join(_describe_section(section, lines) for section in found[:5])
        raise CannotEdit(
            tr("{count} headings fit: {places}.", count=len(found), places=places),
            tr("Name one by its ancestors, or rename one."),
        )
    return found[0] if found else None


def _describe_section(section: Section, lines: Lines) -> str:
    """Name a section and its line, for an error message."""
    line, _ = lines.place(section.text_start - 1)
    return tr("{heading} (line {line})", heading="::".join(section.chain), line=line)


def _add_missing_headings(data: bytes, sections: list[Section], chain: tuple[str, ...]) -> bytes:
    """Add the headings of the chain that are missing, at the end of the deepest one that is there."""
    missing, at, level = chain, len(data), 0
    for known in reversed(range(1, len(chain))):
        if above := _find_section(data, sections, chain[:known]):
            missing, at, level = chain[known:], above.end, above.level
            break
    if level + len(missing) > DEEPEST_HEADING:
        raise CannotEdit(tr("Markdown has only six levels of headings."), tr("Use a shorter chain."))
    marks = "".join(f"{'#' * depth} {text}\n" for depth, text in enumerate(missing, level + 1))
    return _replace_with_lines(data, at, at, encode(marks), blank_line=True)


def patch_heading(
    data: bytes,
    headings: Sequence[str],
    operation: PatchOperation,
    content: bytes,
    *,
    create: bool = False,
    trim: bool = False,
    skip_if_present: bool = False,
) -> bytes:
    """Append to, prepend to or replace the section that `headings` leads to, and return the note.

    `create` adds missing headings, `trim` drops the blank lines beside added text, and `skip_if_present` changes
    nothing if the section has the content already.
    """
    chain = tuple(normalize("NFC", text.strip()) for text in headings)
    sections = outline(data)
    section = _find_section(data, sections, chain)
    if section is None and create:
        data = _add_missing_headings(data, sections, chain)
        section = _find_section(data, outline(data), chain)
        if section is None:
            raise CannotEdit(
                tr("{heading} would not read as a heading there.", heading="::".join(chain)),
                tr("Is a code block left open?"),
            )
    if section is None:
        known = ", ".join("::".join(section.chain) for section in sections[:8]) or tr("none")
        raise CannotEdit(
            tr("There is no heading {heading} (the note has: {known}).", heading="::".join(chain), known=known),
            tr(_HOW_TO_CREATE),
        )
    text = data[section.text_start : section.end]
    wanted = content.replace(b"\r\n", b"\n").strip()
    if skip_if_present and wanted and wanted in with_line_feeds(text).replace(b"\r\n", b"\n"):
        return data
    start, end = _span_to_replace(data, section, operation, trim)
    return _replace_with_lines(data, start, end, _as_lines(content, line_end_of(data)))


def _span_to_replace(data: bytes, section: Section, operation: PatchOperation, trim: bool) -> tuple[int, int]:
    """Find the span that the content goes in. With `trim`, it covers the blank lines on its side of the section."""
    start, end = section.text_start, section.end
    if operation == "prepend":
        if trim and (blank_lines := _BLANK_LINES.match(data, start, end)):
            return start, blank_lines.end()
        return start, start
    if operation == "append":
        if not trim:
            return end, end
        if text := data[start:end].rstrip():
            return next_line_start(data, start + len(text)), end
    return start, end


def patch_block(
    data: bytes, block_id: str, operation: PatchOperation, content: bytes, *, create: bool = False
) -> bytes:
    """Append to, prepend to or replace the block with this id, and return the note. The id stays at its end."""
    blocks = read_markdown(data, body_start(data)).blocks
    found = [block for block in blocks if block.id == block_id]
    found = found or [block for block in blocks if block.id.lower() == block_id.lower()]
    line_end = line_end_of(data)
    text = _as_lines(content, line_end).rstrip(b"\r\n")
    if len(found) > 1:
        raise CannotEdit(
            tr("{count} blocks have the id ^{id}.", count=len(found), id=block_id), tr("Give each its own.")
        )
    if found:
        if not text and operation != "replace":
            return data
        patched = _patched_block(data, found[0], operation, text, line_end)
    elif create:
        patched = appended(data, text + b" ^" + encode(block_id) + line_end, blank_line=True)
    else:
        raise CannotEdit(tr("There is no block ^{id}.", id=block_id), tr(_HOW_TO_CREATE))
    if block_id.lower() not in (block.id.lower() for block in read_markdown(patched, body_start(patched)).blocks):
        raise CannotEdit(
            tr("^{id} would not be a block's id after this edit.", id=block_id), tr("End the content with plain text.")
        )
    return patched


def _block_start(data: bytes, block: BlockId) -> int:
    """Find where the text that an id names begins. An id on its own names the block before it."""
    data = with_line_feeds(data)
    runs = Structure(data, body_start(data)).text_runs()
    line_end = block.end + len(data[block.end : next_line_start(data, block.end)].rstrip(b"\n"))
    if not (place := runs.get(block.end) or runs.get(line_end)):
        raise CannotEdit(tr("^{id} does not end a paragraph or a list item.", id=block.id))
    start, previous_block = place
    if start == block.start and previous_block >= 0:
        return previous_block
    return start


def _patched_block(data: bytes, block: BlockId, operation: PatchOperation, text: bytes, line_end: bytes) -> bytes:
    """Put text in a block, keeping the indentation and marks of its list or quote."""
    start = _block_start(data, block)
    first_line = line_start(data, start)
    prefix = data[first_line:start]  # A list's marker, or a quote's.
    text_end = start + len(data[start : block.start].rstrip())
    stands_alone = b"\n" in with_line_feeds(data[text_end : block.start])
    margin = _MARGIN.match(prefix)
    assert margin
    if not stands_alone and _LIST_ITEM.match(prefix, margin.end()) and _LIST_ITEM.match(text):
        items = margin[0] + text.replace(line_end, line_end + margin[0])  # Items go beside an item, at its depth.
        if operation == "replace":
            return data[:first_line] + items + data[text_end:]
        at = first_line if operation == "prepend" else next_line_start(data, block.end)
        return _replace_with_lines(data, at, at, items + line_end)
    next_line = line_end + _BLANKED_IN_MARGIN.sub(b" ", prefix)
    text = text.replace(line_end, next_line)
    if operation == "prepend":
        return data[:start] + text + next_line + data[start:]
    if operation == "append":
        return data[:text_end] + next_line + text + data[text_end:]
    return data[:start] + text + data[text_end:]
