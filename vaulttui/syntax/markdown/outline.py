"""Build a note's outline: its headings, and the text that lies under each."""

import re

import msgspec

from vaulttui.syntax.document import Heading
from vaulttui.syntax.lines import line_start, next_line_start, with_line_feeds
from vaulttui.syntax.markdown.structure import Structure
from vaulttui.syntax.spans import span_at
from vaulttui.syntax.yaml.frontmatter import body_start

_OPENING_MARKS = re.compile(rb"\s*+#++[ \t]*+")
# Most headings: one line, with no padding or closing marks. Group 1 is the words.
_PLAIN_HEADING = re.compile(rb"#++ (?!\s)(.++)(?<![\s#])\n")
_CLOSING_MARKS = re.compile(rb"(?:^|[ \t])#++$")


class Section(msgspec.Struct):
    """Describe a heading and the text under it."""

    level: int
    title: str
    parent: "Section | None"
    start: int  # Of the heading's line.
    text_start: int  # Just under the heading.
    text_end: int  # Where the next heading starts.
    end: int  # Past its subsections.

    @property
    def chain(self) -> tuple[str, ...]:
        """List the titles of its ancestors, and then its own."""
        if self.parent is None:
            return (self.title,)
        return (*self.parent.chain, self.title)


def title_span(heading: bytes) -> tuple[int, int]:
    """Find the title within a whole heading, apart from its `#` marks or its underline."""
    heading = with_line_feeds(heading).rstrip()
    marks = _OPENING_MARKS.match(heading)
    if b"\n" in heading or not marks:
        words, _, _ = heading.rpartition(b"\n")
        return len(words) - len(words.lstrip()), len(words.rstrip())
    words = heading[marks.end() :]
    if words.endswith(b"#"):
        words = _CLOSING_MARKS.sub(b"", words).rstrip()
    return marks.end(), marks.end() + len(words)


def read_heading(data: bytes, level: int, start: int, end: int) -> Heading:
    """Make the `Heading` for `data[start:end]`, whose text is the title without its `#` marks or underline."""
    if plain := _PLAIN_HEADING.fullmatch(data, start, end):
        return Heading(level, plain[1].decode("utf-8", "replace"), start, end)
    heading = data[start:end]
    first, last = title_span(heading)
    return Heading(level, heading[first:last].decode("utf-8", "replace"), start, end)


def outline(data: bytes, hidden: list[int] | None = None) -> list[Section]:
    """List a note's sections in order. A heading within a quote, a list or the bounds of `hidden` opens none."""
    data = with_line_feeds(data)
    sections: list[Section] = []
    for level, heading_start, heading_end in Structure(data, body_start(data)).headings:
        start = line_start(data, heading_start)
        if data[start:heading_start].strip() or span_at(hidden or [], heading_start) >= 0:
            continue
        parent = None
        if sections:
            parent = sections[-1]
            parent.text_end = start
        while parent and parent.level >= level:
            parent.end = start
            parent = parent.parent
        title = read_heading(data, level, heading_start, heading_end).text
        under = next_line_start(data, heading_end - 1)
        sections.append(Section(level, title, parent, start, under, text_end=len(data), end=len(data)))
    return sections


def preamble(data: bytes, sections: list[Section]) -> bytes:
    """Return the text between the frontmatter and the first heading."""
    end = sections[0].start if sections else len(data)
    return data[body_start(data) : end]
