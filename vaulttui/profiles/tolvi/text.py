"""Read a Tolvi document's title, summary and session blocks from its body."""

import re
from collections.abc import Iterator

import pyromark

from vaulttui.syntax.lines import line_start, next_line_start
from vaulttui.syntax.markdown.outline import Section, outline
from vaulttui.syntax.yaml.frontmatter import body_start

SUMMARY_CHARACTERS = 120

_SESSION = r"(?i)\[\d{1,2}:\d\d\]\s*Session\b[\s—–:-]*(.*)"


def title_of(data: bytes) -> str:
    """Return the text of a document's first level-1 heading, or "" if it has none."""
    return next((_unwrapped(section.title) for section in outline(data) if section.level == 1), "")


def summary_of(data: bytes) -> str:
    """Take the first line of text under `## TL;DR`, else under `## Why`, else anywhere."""
    sections = outline(data)
    texts = [*_texts_under(data, sections, "tl;dr"), *_texts_under(data, sections, "why"), data[body_start(data) :]]
    line = next(filter(None, map(_first_line_of_text, texts)), "")
    if len(line) <= SUMMARY_CHARACTERS:
        return line
    return line[: SUMMARY_CHARACTERS - 3].rstrip() + "..."


def block_titles(data: bytes) -> list[str]:
    """List the titles of a session file's blocks, which are headed like `## [14:05] Session — TITLE`."""
    headings = (_unwrapped(section.title) for section in outline(data) if section.level == 2)
    matches = (re.fullmatch(_SESSION, heading) for heading in headings)
    return [match[1] for match in matches if match]


def has_block(session: bytes) -> bool:
    """Tell whether a session records enough for a commit. Any `## ` heading will do, but no underlined one."""
    is_marked = (section.level == 2 and session.startswith(b"## ", section.start) for section in outline(session))
    return any(is_marked) or bool(block_titles(session))


def _unwrapped(title: str) -> str:
    """Join the lines of a heading into one."""
    return " ".join(line.strip() for line in title.split("\n"))


def _texts_under(data: bytes, sections: list[Section], title: str) -> Iterator[bytes]:
    """Yield the Markdown under each level-2 heading with this lower-case title. A final `:` or `?` is ignored."""
    for section in sections:
        if section.level == 2 and section.title.lower().rstrip(":?") == title:
            yield data[section.text_start : section.end]


def _first_line_of_text(markdown: bytes) -> str:
    """Find the first line of a paragraph, a list or a quote, passing over headings and code."""
    text = markdown.decode("utf-8", "replace")
    source = text.encode()
    depth, is_prose = 0, False
    for event, span in pyromark.events_with_range(text):
        match event:
            case {"Start": "Paragraph" | {"List": _} | {"BlockQuote": _}} if not depth:
                depth, is_prose = 1, True
            case {"Start": _}:
                is_prose = is_prose and depth > 0
                depth += 1
            case {"End": _}:
                depth -= 1
            case {"Text": _} | {"Code": _} if is_prose:
                line = source[line_start(source, span["start"]) : next_line_start(source, span["start"])]
                return line.decode().strip()
    return ""
