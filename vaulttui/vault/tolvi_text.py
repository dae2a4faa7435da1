"""What a Tolvi document's body says about itself: its title, its summary and its session blocks."""

import re

import msgspec
import pyromark

from vaulttui.syntax.frontmatter import body_start

SUMMARY_CHARACTERS = 120

_SESSION = r"(?i)\[\d{1,2}:\d\d\]\s*Session\b[\s—–:-]*(.*)"


class Section(msgspec.Struct):
    """A heading and the first line of text under it. Level 0 is what comes before any heading."""

    level: int
    heading: str
    opening: str = ""


def outline(data: bytes) -> list[Section]:
    markdown = data[body_start(data) :].decode("utf-8", "replace")
    source = markdown.encode()
    sections, depth, in_text = [Section(0, "")], 0, False
    for event, span in pyromark.events_with_range(markdown):
        match event:
            case {"Start": tag}:
                depth += 1
                if depth > 1:
                    continue
                name = next(iter(tag)) if isinstance(tag, dict) else tag
                in_text = name in ("Paragraph", "List", "BlockQuote")
                if name == "Heading":
                    sections.append(_section(source[span["start"] : span["end"]].decode()))
            case {"End": _}:
                depth -= 1
            case {"Text": _} | {"Code": _} if in_text and not sections[-1].opening:
                start, end = source.rfind(b"\n", 0, span["start"]) + 1, source.find(b"\n", span["start"])
                sections[-1].opening = source[start : end if end >= 0 else None].decode().strip()
    return sections


def _section(heading: str) -> Section:
    *lines, last = heading.strip().split("\n")
    if lines:
        return Section(1 if "=" in last else 2, " ".join(line.strip() for line in lines))
    text = last.lstrip("#")
    unclosed = text.rstrip("#")
    return Section(len(last) - len(text), (unclosed if unclosed[-1:].isspace() else text).strip())


def title_of(sections: list[Section]) -> str:
    return next((section.heading for section in sections if section.level == 1), "")


def summary_of(sections: list[Section]) -> str:
    line = _opening_under(sections, "tl;dr") or _opening_under(sections, "why")
    line = line or next((section.opening for section in sections if section.opening), "")
    return line if len(line) <= SUMMARY_CHARACTERS else line[: SUMMARY_CHARACTERS - 3].rstrip() + "..."


def _opening_under(sections: list[Section], heading: str) -> str:
    inside = False
    for section in sections:
        if section.level <= 2:
            inside = section.level == 2 and section.heading.lower().rstrip(":?") == heading
        if inside and section.opening:
            return section.opening
    return ""


def block_title(section: Section) -> str | None:
    """The title of the session block that this section opens, if it opens one."""
    match = re.fullmatch(_SESSION, section.heading) if section.level == 2 else None
    return match[1] if match else None


def block_titles(data: bytes) -> list[str]:
    return [title for title in map(block_title, outline(data)) if title is not None]
