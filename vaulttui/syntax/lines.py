"""Find where a file's lines start and end, and add text on lines of its own."""

import re

from vaulttui.syntax.spans import BOM, text_start

_LONE_CR = re.compile(rb"\r(?!\n)")
_LINE_END = re.compile(rb"\r\n?|\n")


def with_line_feeds(data: bytes) -> bytes:
    """Turn each CR that ends a line by itself into a line feed, for reading. Every offset stays as it was."""
    if b"\r" not in data:
        return data
    return _LONE_CR.sub(b"\n", data)


def line_end_of(data: bytes | bytearray) -> bytes:
    """Return the line end that this file uses: LF, CRLF or CR."""
    first = data.find(b"\n")
    if first > 0 and data[first - 1] == ord("\r"):
        return b"\r\n"
    if first < 0 and b"\r" in data:
        return b"\r"
    return b"\n"


def with_line_ends(text: bytes, line_end: bytes) -> bytes:
    """Convert each LF and CRLF of the text to this line end."""
    return text.replace(b"\r\n", b"\n").replace(b"\n", line_end)


def line_start(data: bytes, offset: int) -> int:
    """Find the start of the line that holds this offset. The first line starts after any BOM."""
    line_break = data.rfind(b"\n", 0, offset)
    if data.startswith(b"\r\n", max(offset - 1, 0)):  # That CR is half of the break which ends this line.
        offset = max(offset - 1, 0)
    line_break = max(line_break, data.rfind(b"\r", line_break + 1, offset))
    if line_break < 0:
        return text_start(data)
    return line_break + 1


def next_line_start(data: bytes, offset: int) -> int:
    """Find the offset just past the next line break, or the end of the data if there is none."""
    line_break = _LINE_END.search(data, offset)
    return line_break.end() if line_break else len(data)


def after_first_line(data: bytes, start: int, end: int) -> int:
    """Find where the second line of `data[start:end]` starts, or return `end` if it has only one."""
    return min(next_line_start(data, start), end)


def last_line(data: bytes) -> bytes:
    """Return the last line of the data, with its line end if it has one."""
    return data[line_start(data, max(len(data) - 1, 0)) :]


def missing_line_end(data: bytes | bytearray) -> bytes:
    """Return the line end, if any, that must follow `data` for more text to start on a line of its own."""
    if data in (b"", BOM) or data.endswith((b"\n", b"\r")):
        return b""
    return line_end_of(data)


def appended(data: bytes, text: bytes, *, blank_line: bool = False) -> bytes:
    """Append text on a new line, with the file's line ends. With `blank_line`, leave one after any text above."""
    line_end = line_end_of(data)
    gap = missing_line_end(data)
    if blank_line and last_line(data).strip():
        gap += line_end
    if line_end != b"\n":
        text = with_line_ends(text, line_end)
    return data + gap + text
