"""Adding to, and replacing, the text under a heading or in a block. No other byte changes."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple
from unicodedata import normalize

from vaulttui.errors import CannotEdit
from vaulttui.syntax.facts import BlockId, Heading
from vaulttui.syntax.frontmatter import BOM, body_start
from vaulttui.syntax.markdown import read_markdown
from vaulttui.syntax.spans import Lines, line_end_of
from vaulttui.syntax.structure import Structure
from vaulttui.text import encode

Operation = Literal["append", "prepend", "replace"]

_BLANK_LINES = re.compile(rb"(?:[ \t]*\r?\n)*")
_ITEM = re.compile(rb"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]")
_MARGIN = re.compile(rb"[ \t>]*")
_CREATE = "Set createTargetIfMissing to add it."


class Section(NamedTuple):
    """`start` to `end` is what lies under the heading, subsections included."""

    chain: tuple[str, ...]
    level: int
    start: int
    end: int


def _line_start(data: bytes, offset: int) -> int:
    return data.rfind(b"\n", 0, offset) + 1 or len(BOM) * data.startswith(BOM)


def _line_after(data: bytes, offset: int) -> int:
    return data.find(b"\n", offset) + 1 or len(data)


def _as_lines(content: bytes, line_end: bytes) -> bytes:
    lines = content.replace(b"\r\n", b"\n").removesuffix(b"\n").replace(b"\n", line_end)
    return lines + line_end if content else b""


def _ends_mid_line(data: bytes) -> bool:
    return data not in (b"", BOM) and not data.endswith(b"\n")


def _insert(data: bytes, start: int, end: int, lines: bytes) -> bytes:
    head = data[:start]
    return head + (line_end_of(data) if lines and _ends_mid_line(head) else b"") + lines + data[end:]


def _sections(data: bytes) -> list[Section]:
    def outside_quotes_and_lists(headings: list[Heading]) -> Iterator[tuple[int, Heading]]:
        for heading in headings:
            if not data[(start := _line_start(data, heading.start)) : heading.start].strip():
                yield start, heading

    sections: list[Section] = []
    around: list[int] = []
    for start, heading in outside_quotes_and_lists(read_markdown(data, body_start(data)).headings):
        while around and sections[around[-1]].level >= heading.level:
            closed = around.pop()
            sections[closed] = sections[closed]._replace(end=start)
        chain = (*(sections[around[-1]].chain if around else ()), normalize("NFC", heading.text))
        around.append(len(sections))
        sections.append(Section(chain, heading.level, _line_after(data, heading.end - 1), len(data)))
    return sections


def _find(data: bytes, sections: list[Section], chain: tuple[str, ...]) -> Section | None:
    """By its whole chain of ancestors, or else by the end of that chain, if only one fits."""
    found = [section for section in sections if section.chain == chain]
    found = found or [section for section in sections if section.chain[-len(chain) :] == chain]
    if len(found) > 1:
        lines = Lines(data)
        places = ", ".join(f"{'::'.join(s.chain)} (line {lines.place(s.start - 1)[0]})" for s in found[:5])
        raise CannotEdit(f"{len(found)} headings fit: {places}.", "Name one by its ancestors, or rename one.")
    return found[0] if found else None


def _with_headings(data: bytes, sections: list[Section], chain: tuple[str, ...]) -> bytes:
    """Adds the part of the chain that is missing, at the end of the part that is there."""
    known = next((n for n in range(len(chain) - 1, 0, -1) if _find(data, sections, chain[:n])), 0)
    above = _find(data, sections, chain[:known]) if known else None
    at, level = (above.end, above.level) if above else (len(data), 0)
    if level + len(chain) - known > 6:
        raise CannotEdit("Markdown has only six levels of headings.", "Use a shorter chain.")
    marks = "".join(f"{'#' * depth} {text}\n" for depth, text in enumerate(chain[known:], level + 1))
    follows_text = data[_line_start(data, max(at - 1, 0)) : at].strip()
    return _insert(data, at, at, _as_lines(encode("\n" * bool(follows_text) + marks), line_end_of(data)))


def patch_heading(
    data: bytes,
    headings: Sequence[str],
    operation: Operation,
    content: bytes,
    *,
    create: bool = False,
    trim: bool = False,
    skip_if_present: bool = False,
) -> bytes:
    chain = tuple(normalize("NFC", text.strip()) for text in headings)
    sections = _sections(data)
    section = _find(data, sections, chain)
    if section is None and create:
        data = _with_headings(data, sections, chain)
        section = _find(data, _sections(data), chain)
        if section is None:
            raise CannotEdit(f"{'::'.join(chain)} would not read as a heading there.", "Is a code block left open?")
    if section is None:
        known = ", ".join("::".join(section.chain) for section in sections[:8]) or "none"
        raise CannotEdit(f"There is no heading {'::'.join(chain)} (the note has: {known}).", _CREATE)
    start, end = section.start, section.end
    text = data[start:end]
    wanted = content.replace(b"\r\n", b"\n").strip()
    if skip_if_present and wanted and wanted in text.replace(b"\r\n", b"\n"):
        return data
    if operation == "prepend":
        blank = _BLANK_LINES.match(text) if trim else None
        end = start + (blank.end() if blank else 0)
    elif operation == "append":
        written = len(text.rstrip())
        start = end if not trim else _line_after(data, start + written) if written else start
    return _insert(data, start, end, _as_lines(content, line_end_of(data)))


def patch_block(data: bytes, block_id: str, operation: Operation, content: bytes, *, create: bool = False) -> bytes:
    """The id stays at the end of the text that it names."""
    blocks = read_markdown(data, body_start(data)).blocks
    found = [block for block in blocks if block.id == block_id]
    found = found or [block for block in blocks if block.id.lower() == block_id.lower()]
    line_end = line_end_of(data)
    text = _as_lines(content, line_end).rstrip(b"\r\n")
    if len(found) > 1:
        raise CannotEdit(f"{len(found)} blocks have the id ^{block_id}.", "Give each its own.")
    if found:
        patched = _patched_block(data, found[0], operation, text, line_end) if text or operation == "replace" else data
    elif create:
        gap = line_end if data[_line_start(data, max(len(data) - 1, 0)) :].strip() else b""
        patched = _insert(data, len(data), len(data), gap + text + b" ^" + encode(block_id) + line_end)
    else:
        raise CannotEdit(f"There is no block ^{block_id}.", _CREATE)
    if block_id.lower() not in (block.id.lower() for block in read_markdown(patched, body_start(patched)).blocks):
        raise CannotEdit(f"^{block_id} would not be a block's id after this edit.", "End the content with plain text.")
    return patched


def _block_start(data: bytes, block: BlockId) -> int:
    """Where the text that an id names begins. An id on its own names the block before it."""
    runs = Structure(data, body_start(data)).last_lines()
    line_end = block.end + len(data[block.end : _line_after(data, block.end)].rstrip(b"\n"))
    if not (place := runs.get(block.end) or runs.get(line_end)):
        raise CannotEdit(f"^{block.id} does not end a paragraph or a list item.")
    start, previous = place
    return previous if start == block.start and previous >= 0 else start


def _patched_block(data: bytes, block: BlockId, operation: Operation, text: bytes, line_end: bytes) -> bytes:
    start = _block_start(data, block)
    first_line = _line_start(data, start)
    prefix = data[first_line:start]  # A list's marker, or a quote's.
    text_end = start + len(data[start : block.start].rstrip())
    stands_alone = b"\n" in data[text_end : block.start]
    margin = _MARGIN.match(prefix)
    assert margin
    if not stands_alone and _ITEM.match(prefix, margin.end()) and _ITEM.match(text):
        items = margin[0] + text.replace(line_end, line_end + margin[0])  # Items go beside an item, at its depth.
        if operation == "replace":
            return data[:first_line] + items + data[text_end:]
        at = first_line if operation == "prepend" else _line_after(data, block.end)
        return _insert(data, at, at, items + line_end)
    next_line = line_end + re.sub(rb"[^>\t]", b" ", prefix)
    text = text.replace(line_end, next_line)
    if operation == "prepend":
        return data[:start] + text + next_line + data[start:]
    if operation == "append":
        return data[:text_end] + next_line + text + data[text_end:]
    return data[:start] + text + data[text_end:]
