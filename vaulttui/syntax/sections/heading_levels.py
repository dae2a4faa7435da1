"""Change the levels of a note's headings, and put its text under a new one."""

from vaulttui.common.text import encode
from vaulttui.syntax.document import DEEPEST_HEADING, Heading
from vaulttui.syntax.lines import line_end_of, with_line_feeds
from vaulttui.syntax.markdown.outline import title_span
from vaulttui.syntax.spans import Splice, spliced
from vaulttui.syntax.yaml.frontmatter import body_start


def demote_headings(headings: list[Heading], top: int) -> list[Heading]:
    """Demote all headings alike, so that none is above the level `top`. None goes below the sixth."""
    drop = max(0, top - min((heading.level for heading in headings), default=top))
    return [Heading(min(each.level + drop, DEEPEST_HEADING), each.text, each.start, each.end) for each in headings]


def set_heading_levels(data: bytes, headings: list[Heading], levels: list[int]) -> bytes:
    """Rewrite each heading at its new level. An underlined one that changes gets `#` marks."""
    splices = []
    for heading, level in zip(headings, levels, strict=True):
        if level == heading.level:
            continue
        written = with_line_feeds(data[heading.start : heading.end]).rstrip()
        start, end = title_span(written)
        if b"\n" in written:  # An underline can say only the first two levels.
            title = b" ".join(line.strip(b" \t\r>") for line in written[start:end].split(b"\n"))
            splices.append(Splice(heading.start, heading.start + len(written), b"#" * level + b" " + title))
        else:
            marks = heading.start + written.index(b"#")
            splices.append(Splice(marks, marks + heading.level, b"#" * level))
    return spliced(data, splices)


def insert_top_heading(data: bytes, heading: Heading) -> bytes:
    """Insert a heading at the top of a note's body."""
    start, line_end = body_start(data), line_end_of(data)
    line = b"#" * heading.level + b" " + encode(heading.text) + line_end
    if text := data[start:].lstrip(b"\r\n"):
        line += line_end
    if data[:start].endswith(b"---"):
        line = line_end + line
    return data[:start] + line + text
